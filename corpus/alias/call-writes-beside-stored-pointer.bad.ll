; expect: incorrect unknown
; The callee may write beside the pointer that its scope keeps it from, which `readnone` rules out.
declare void @use(ptr) memory(write)
define ptr @src(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  store ptr %q, ptr %q, align 8, !noalias !14
  call void @use(ptr %q), !alias.scope !14
  ret ptr null
}
define ptr @tgt(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  store ptr %q, ptr %q, align 8, !noalias !14
  call void @use(ptr readnone %q), !alias.scope !14
  ret ptr null
}
!14 = !{!13}
!13 = distinct !{!13, !10}
!10 = distinct !{!10}
