; expect: incorrect unknown
; Freeing a block counts as writing it, so what reads the block is not apart from that.
declare void @free(ptr)
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
define void @src(ptr %p) {
  %v = load i32, ptr %p
  call void @free(ptr %p), !noalias !0
  ret void
}
define void @tgt(ptr %p) {
  %v = load i32, ptr %p, !alias.scope !0
  call void @free(ptr %p), !noalias !0
  ret void
}
