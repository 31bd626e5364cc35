; expect: unknown
; LangRef "invariant.group": every tagged load and store of %p has the same value. The target's last load sees 2 after a
; tagged 1. So the pair is wrong.

define i8 @src(ptr %p) {
  store i8 1, ptr %p
  %a = load i8, ptr %p, !invariant.group !0
  store i8 2, ptr %p
  %b = load i8, ptr %p
  %r = add i8 %a, %b
  ret i8 %r
}

define i8 @tgt(ptr %p) {
  store i8 1, ptr %p
  %a = load i8, ptr %p, !invariant.group !0
  store i8 2, ptr %p
  %b = load i8, ptr %p, !invariant.group !0
  %r = add i8 %a, %b
  ret i8 %r
}

!0 = !{}
