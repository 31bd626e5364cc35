; expect: incorrect
; Wrong: the body also reads the mutable global @scale, so memory(argmem: read) is false: with *p=3, @scale=2 src returns 6 and tgt is undefined.
@scale = global i32 2, align 4

define internal i32 @get(ptr %q) {
  %v = load i32, ptr %q, align 4
  %s = load i32, ptr @scale, align 4
  %r = mul i32 %v, %s
  ret i32 %r
}

define internal i32 @get.inferred(ptr readonly captures(none) %q) nofree norecurse nosync nounwind willreturn memory(argmem: read) {
  %v = load i32, ptr %q, align 4
  %s = load i32, ptr @scale, align 4
  %r = mul i32 %v, %s
  ret i32 %r
}

define i32 @src(ptr noundef %p) {
  %r = call i32 @get(ptr %p)
  ret i32 %r
}

define i32 @tgt(ptr noundef %p) {
  %r = call i32 @get.inferred(ptr %p)
  ret i32 %r
}
