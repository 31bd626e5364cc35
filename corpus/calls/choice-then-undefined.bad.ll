; expect: unknown
; Wrong: if @report returns only when it is given 6, no choice of the source reaches the false assumption.
declare void @report(i8)

define void @src() {
  %pick = freeze i8 poison
  call void @report(i8 %pick)
  %is_six = icmp eq i8 %pick, 6
  call void @llvm.assume(i1 %is_six)
  ret void
}

define void @tgt() {
  call void @report(i8 6)
  unreachable
}
