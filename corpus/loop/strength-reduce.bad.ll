; expect: incorrect
; Wrong only from the 17th iteration, where the i8 offset wraps: for n=17 src returns 2176 and tgt 1920.
define i32 @src(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %t = mul i32 %i, 16
  %acc.next = add i32 %acc, %t
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i32 %acc
}

define i32 @tgt(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %off = phi i8 [ 0, %entry ], [ %off.next, %body ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %t = zext i8 %off to i32
  %acc.next = add i32 %acc, %t
  %off.next = add i8 %off, 16
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i32 %acc
}
