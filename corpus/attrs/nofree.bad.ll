; expect: incorrect
; The function frees memory of its caller.
; row: attribute nofree
declare void @free(ptr)

define void @src(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @tgt(ptr %p) nofree {
  call void @free(ptr %p)
  ret void
}
