; expect: correct
; The function touches only its arguments.
; row: attribute memory

define void @src(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %q
  ret void
}

define void @tgt(ptr readonly %p, ptr writeonly %q) nofree nosync nounwind willreturn memory(argmem: readwrite) {
  %v = load i8, ptr %p
  store i8 %v, ptr %q
  ret void
}
