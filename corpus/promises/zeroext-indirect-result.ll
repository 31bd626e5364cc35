; expect: unknown
; LangRef "zeroext", an ABI attribute: the target's caller relies on an extension that the callee need not make. So the
; pair is wrong.

define i8 @src(ptr %f) {
  %r = call i8 %f()
  ret i8 %r
}

define i8 @tgt(ptr %f) {
  %r = call zeroext i8 %f()
  ret i8 %r
}
