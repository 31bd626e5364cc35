; expect: correct
; Undef refines the poison of an index past the end.
define i32 @src(<4 x i32> %v, i32 noundef %i) {
  %r = extractelement <4 x i32> %v, i32 %i
  ret i32 %r
}

define i32 @tgt(<4 x i32> %v, i32 noundef %i) {
  %is0 = icmp eq i32 %i, 0
  %e0 = extractelement <4 x i32> %v, i64 0
  %s0 = select i1 %is0, i32 %e0, i32 undef
  %is1 = icmp eq i32 %i, 1
  %e1 = extractelement <4 x i32> %v, i64 1
  %s1 = select i1 %is1, i32 %e1, i32 %s0
  %is2 = icmp eq i32 %i, 2
  %e2 = extractelement <4 x i32> %v, i64 2
  %s2 = select i1 %is2, i32 %e2, i32 %s1
  %is3 = icmp eq i32 %i, 3
  %e3 = extractelement <4 x i32> %v, i64 3
  %s3 = select i1 %is3, i32 %e3, i32 %s2
  ret i32 %s3
}
