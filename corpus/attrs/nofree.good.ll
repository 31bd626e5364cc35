; expect: correct
; free does not unwind.
declare void @free(ptr)

define void @src(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @tgt(ptr %p) nounwind {
  call void @free(ptr %p)
  ret void
}
