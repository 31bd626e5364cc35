; expect: unknown
; LangRef "llvm.invariant.start": the memory does not change until the end. The target changes it, and changes it back.
; So the pair is wrong.
declare ptr @llvm.invariant.start.p0(i64 immarg, ptr captures(none)) nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.invariant.end.p0(ptr, i64 immarg, ptr captures(none)) nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)

define void @src(ptr %p) {
  store i8 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  store i8 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  %v = load i8, ptr %p
  store i8 2, ptr %p
  store i8 %v, ptr %p
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  ret void
}
