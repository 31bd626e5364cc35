; expect: unknown
; LLVM 22 has no `!nofpclass`, so the source's promises nothing that a proof could use.
define i1 @src(ptr %p) {
  %x = load half, ptr %p, !nofpclass !0
  %r = fcmp ord half %x, 0.0
  ret i1 %r
}

define i1 @tgt(ptr %p) {
  %x = load half, ptr %p, !nofpclass !0
  %r = fcmp ord half %x, 0.0
  ret i1 true
}

!0 = !{i32 3}
