; expect: incorrect
; @g may read or write its copy, which belongs to the caller, and memory(none) rules that out.
declare i32 @g(ptr byval(i32)) memory(argmem: readwrite)

define i32 @src(ptr %p) {
  %r = call i32 @g(ptr byval(i32) %p)
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  %r = call i32 @g(ptr byval(i32) %p) memory(none)
  ret i32 %r
}
