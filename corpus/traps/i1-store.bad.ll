; expect: incorrect
; Wrong: a store of i1 leaves the other 7 bits of the byte unspecified: for b=true src leaves *p=1, while tgt may leave 255.
define i1 @src(ptr noundef %p, i1 noundef %b) {
  %z = zext i1 %b to i8
  store i8 %z, ptr %p, align 1
  %v = load i8, ptr %p, align 1
  %r = trunc i8 %v to i1
  ret i1 %r
}

define i1 @tgt(ptr noundef %p, i1 noundef %b) {
  store i1 %b, ptr %p, align 1
  ret i1 %b
}
