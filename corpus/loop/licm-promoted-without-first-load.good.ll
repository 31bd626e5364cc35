; expect: correct
; The promoted value starts as what memory held, and the local is all that is written.
declare i1 @more(i32) memory(none) nounwind willreturn

define i16 @src(i16 %first, i32 noundef %n) {
entry:
  %cell = alloca i16
  store i16 %first, ptr %cell
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = call i1 @more(i32 %i)
  br i1 %go, label %body, label %exit
body:
  %t = trunc i32 %i to i16
  store i16 %t, ptr %cell
  %next = add i32 %i, 1
  %end = icmp eq i32 %next, %n
  br i1 %end, label %exit, label %head
exit:
  %r = load i16, ptr %cell
  ret i16 %r
}

define i16 @tgt(i16 %first, i32 noundef %n) {
entry:
  %cell = alloca i16
  store i16 %first, ptr %cell
  %held = load i16, ptr %cell
  br label %head
head:
  %cur = phi i16 [ %held, %entry ], [ %t, %body ]
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = call i1 @more(i32 %i)
  br i1 %go, label %body, label %exit
body:
  %t = trunc i32 %i to i16
  %next = add i32 %i, 1
  %end = icmp eq i32 %next, %n
  br i1 %end, label %exit, label %head
exit:
  %out = phi i16 [ %cur, %head ], [ %t, %body ]
  store i16 %out, ptr %cell
  %r = load i16, ptr %cell
  ret i16 %r
}
