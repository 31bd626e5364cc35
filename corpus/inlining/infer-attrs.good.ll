; expect: correct
; Right: @get.inferred has the body of @get plus attributes that hold: it reads its argument and the global @scale.
@scale = global i32 2, align 4

define internal i32 @get(ptr %q) {
  %v = load i32, ptr %q, align 4
  %s = load i32, ptr @scale, align 4
  %r = mul i32 %v, %s
  ret i32 %r
}

define internal i32 @get.inferred(ptr readonly captures(none) %q) nofree norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none) {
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
