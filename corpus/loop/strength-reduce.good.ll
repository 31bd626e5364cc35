; expect: correct
; Right: by induction the running offset equals i*16 modulo 2^32.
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
  %off = phi i32 [ 0, %entry ], [ %off.next, %body ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %acc.next = add i32 %acc, %off
  %off.next = add i32 %off, 16
  %i.next = add i32 %i, 1
  br label %head
exit:
  ret i32 %acc
}
