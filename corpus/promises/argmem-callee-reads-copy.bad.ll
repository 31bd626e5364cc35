; expect: incorrect unknown
; @g may read through the copy of %p, which is argument memory of the caller but not of @g.
declare i32 @g(ptr) memory(read)

define i32 @src(ptr %p, ptr %q) memory(argmem: readwrite) {
  store ptr %p, ptr %q
  %r = call i32 @g(ptr %q)
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) memory(argmem: readwrite) {
  store ptr %p, ptr %q
  %r = call i32 @g(ptr %q) memory(argmem: read)
  ret i32 %r
}
