; expect: unknown
; LangRef "Atomic Memory Ordering Constraints": each ordering has the guarantees of the weaker ones, so a stronger
; ordering or an extra fence only removes executions. No second thread sees a difference. So the pair is right.
@g = global i32 0
define void @src1(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
define void @tgt1(ptr %p) {
  store atomic i32 1, ptr %p seq_cst, align 4
  ret void
}
define void @src2() {
  ret void
}
define void @tgt2() {
  fence seq_cst
  ret void
}
define i32 @src3() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}
define i32 @tgt3() {
  %v = load atomic i32, ptr @g acquire, align 4
  ret i32 %v
}
