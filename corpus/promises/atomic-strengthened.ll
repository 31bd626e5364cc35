; expect: unknown
; LangRef "Atomic Memory Ordering Constraints": seq_cst gives all the guarantees of acquire, so this is a refinement. So
; the pair is right.

define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %v
}
