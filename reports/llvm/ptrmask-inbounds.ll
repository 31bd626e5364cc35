; llrefine passes ptrmask-inbounds.ll --passes=instcombine --opt opt-22
;
; InstCombine folds the mask into the offset, and keeps `inbounds`. If the block starts just before %p, the result is
; poison. LangRef "llvm.ptrmask" is a `getelementptr` without flags, so it may leave the block.
define ptr @round_down(ptr align 8 %p) {
  %before = getelementptr inbounds i8, ptr %p, i64 -1
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %before, i64 -8)
  ret ptr %r
}
