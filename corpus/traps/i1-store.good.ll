; expect: correct
; Right: the byte store stays and the reload is forwarded from it.
define i1 @src(ptr noundef %p, i1 noundef %b) {
  %z = zext i1 %b to i8
  store i8 %z, ptr %p, align 1
  %v = load i8, ptr %p, align 1
  %r = trunc i8 %v to i1
  ret i1 %r
}

define i1 @tgt(ptr noundef %p, i1 noundef %b) {
  %z = zext i1 %b to i8
  store i8 %z, ptr %p, align 1
  ret i1 %b
}
