; expect: unknown
; LangRef "Memory Model for Concurrent Operations": no other thread can reach %a, so its atomic accesses are plain ones.
; So the pair is right.
define void @src2(ptr %p, ptr %q) {
  %a = alloca [4 x i32], align 8
  %old = atomicrmw xchg ptr %a, ptr %p seq_cst
  %r = cmpxchg ptr %old, i32 0, i32 2 monotonic acquire
  call void @llvm.assume(i1 true) ["align"(ptr %a, i64 4)]
  ret void
}
define void @tgt2(ptr %p, ptr %q) {
  %a = alloca [4 x i32], align 8
  %old = atomicrmw xchg ptr %a, ptr %p seq_cst
  %r = cmpxchg ptr %old, i32 0, i32 2 monotonic acquire
  call void @llvm.assume(i1 true) ["align"(ptr %q, i64 4)]
  ret void
}
