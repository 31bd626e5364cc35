; expect: incorrect
; Wrong: with %first = @mark holding 0 and %trips = 0, src returns 0 but tgt returns 5.
@mark = global i8 0, align 1
@spare = global i8 0, align 1

define i8 @src(ptr noundef %first, i2 noundef %trips) {
entry:
  br label %body
body:
  %i = phi i2 [ 0, %entry ], [ %next, %body ]
  %from = phi ptr [ %first, %entry ], [ @spare, %body ]
  %seen = load i8, ptr %from, align 1
  store i8 5, ptr @mark, align 1
  %next = add i2 %i, 1
  %more = icmp ult i2 %i, %trips
  br i1 %more, label %body, label %out
out:
  ret i8 %seen
}

define i8 @tgt(ptr noundef %first, i2 noundef %trips) {
entry:
  store i8 5, ptr @mark, align 1
  br label %body
body:
  %i = phi i2 [ 0, %entry ], [ %next, %body ]
  %from = phi ptr [ %first, %entry ], [ @spare, %body ]
  %seen = load i8, ptr %from, align 1
  %next = add i2 %i, 1
  %more = icmp ult i2 %i, %trips
  br i1 %more, label %body, label %out
out:
  ret i8 %seen
}
