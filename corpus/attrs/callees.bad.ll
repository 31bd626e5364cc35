; expect: incorrect
; Either listed function may be called.
; row: metadata callees
declare i8 @other()
declare i8 @get()

define i8 @src(ptr %f) {
  %v = call i8 %f(), !callees !1
  ret i8 %v
}

define i8 @tgt(ptr %f) {
  %v = call i8 @get()
  ret i8 %v
}

!0 = !{ptr @get}
!1 = !{ptr @get, ptr @other}
