; expect: incorrect
; LangRef "nocreateundeforpoison": abs of INT_MIN gives poison from well-defined arguments, which is then undefined
; behaviour.

define i8 @src(i8 %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 true) nocreateundeforpoison
  ret i8 %r
}
