; expect: incorrect
; An `i1` that is loaded after a store of another type is undef, whether or not the store is volatile.
define i1 @src(ptr %p, i1 noundef %b) {
  %x = zext i1 %b to i8
  store volatile i8 %x, ptr %p
  ret i1 %b
}
define i1 @tgt(ptr %p, i1 noundef %b) {
  %x = zext i1 %b to i8
  store volatile i8 %x, ptr %p
  %bit = load i1, ptr %p
  ret i1 %bit
}
