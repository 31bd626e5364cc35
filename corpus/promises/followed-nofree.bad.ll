; expect: incorrect
; LangRef "nofree": @drop frees what existed before its call.
declare void @free(ptr)

define void @drop(ptr %a) nofree {
  call void @free(ptr %a)
  ret void
}

define void @src(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @drop(ptr %p)
  ret void
}
