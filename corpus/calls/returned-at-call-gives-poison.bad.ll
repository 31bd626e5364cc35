; expect: incorrect unknown bounded
; The callee returns poison, and not the argument that the call marks `returned`.
define i8 @f(i8 %x) {
  ret i8 poison
}

define i8 @src() {
  ret i8 0
}

define i8 @tgt() {
  %r = call i8 @f(i8 returned 0)
  ret i8 %r
}
