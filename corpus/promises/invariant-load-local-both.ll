; expect: unknown
; LangRef "invariant.load": the place holds the same value wherever it is dereferenceable. The target's second load is
; tagged, after a store of another value. So the pair is wrong.
declare ptr @malloc(i64)

define i8 @src(i8 %x) {
  %m = alloca i8
  store i8 1, ptr %m
  %a = load i8, ptr %m, !invariant.load !0
  ret i8 %a
}

define i8 @tgt(i8 %x) {
  %m = alloca i8
  store i8 2, ptr %m
  %b = load i8, ptr %m, !invariant.load !0
  store i8 1, ptr %m
  %a = load i8, ptr %m, !invariant.load !0
  ret i8 %a
}

!0 = !{}
