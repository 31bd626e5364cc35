; expect: incorrect unknown
; Another thread that was given the block may store to it atomically, and the plain load then gives undef.
declare noalias ptr @malloc(i64)
declare void @share(ptr)

define i32 @src() {
  %p = call ptr @malloc(i64 4)
  call void @share(ptr %p)
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

define i32 @tgt() {
  %p = call ptr @malloc(i64 4)
  call void @share(ptr %p)
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
