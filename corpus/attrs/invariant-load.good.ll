; expect: correct
; An invariant place is the same before a call.
; row: metadata invariant.load
declare void @tick()

define i8 @src(ptr %p) {
  %a = load i8, ptr %p
  call void @tick()
  %b = load i8, ptr %p, !invariant.load !0, !noundef !0
  ret i8 %b
}

define i8 @tgt(ptr %p) {
  %a = load i8, ptr %p
  call void @tick()
  ret i8 %a
}

!0 = !{}
