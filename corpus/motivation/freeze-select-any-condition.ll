; expect: correct
; The frozen value may be chosen as %x, which is `noundef`. Where %c is poison, so is what the source stores.
define void @src(i1 %c, i32 noundef %x, ptr %out) {
  %any = freeze i32 poison
  %v = select i1 %c, i32 %x, i32 %any
  store i32 %v, ptr %out
  ret void
}

define void @tgt(i1 %c, i32 noundef %x, ptr %out) {
  store i32 %x, ptr %out
  ret void
}
