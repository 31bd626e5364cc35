; expect: correct
; The call's noalias list is put only on the access that came from the callee.
define internal i32 @bump(i32 %v, ptr %count) {
  %w = add i32 %v, 0
  store i8 1, ptr %count
  ret i32 %w
}

define i32 @src(ptr %a, ptr %b, ptr %count) {
  store i32 11, ptr %a, align 4, !alias.scope !2
  %v = load i32, ptr %b, align 4
  %r = call i32 @bump(i32 %v, ptr %count), !noalias !2
  ret i32 %r
}

define i32 @tgt(ptr %a, ptr %b, ptr %count) {
  store i32 11, ptr %a, align 4, !alias.scope !2
  %v = load i32, ptr %b, align 4
  store i8 1, ptr %count, !noalias !2
  ret i32 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
