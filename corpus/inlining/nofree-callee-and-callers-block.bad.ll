; expect: incorrect unknown bounded
; @g may free the block, which the `nofree` @f did not allocate.
declare ptr @malloc(i64)
declare void @g(ptr)

define void @f(ptr %p) nofree {
  call void @g(ptr %p)
  ret void
}

define void @src() nofree {
  %p = call ptr @malloc(i64 1)
  call void @g(ptr %p)
  ret void
}

define void @tgt() nofree {
  %p = call ptr @malloc(i64 1)
  call void @f(ptr %p)
  ret void
}
