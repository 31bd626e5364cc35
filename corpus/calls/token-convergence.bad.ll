; expect: unknown
; The convergent call moves under a branch, so threads that do not take it no longer add to the sum.
declare i32 @wave_sum(i32) convergent nounwind willreturn memory(none)

define i32 @src(i32 noundef %x, i1 noundef %c) convergent {
entry:
  %t = call token @llvm.experimental.convergence.entry()
  %s = call i32 @wave_sum(i32 %x) [ "convergencectrl"(token %t) ]
  %r = add i32 %s, 1
  br i1 %c, label %use, label %skip
use:
  ret i32 %r
skip:
  ret i32 0
}

define i32 @tgt(i32 noundef %x, i1 noundef %c) convergent {
entry:
  %t = call token @llvm.experimental.convergence.entry()
  br i1 %c, label %use, label %skip
use:
  %s = call i32 @wave_sum(i32 %x) [ "convergencectrl"(token %t) ]
  %r = add i32 %s, 1
  ret i32 %r
skip:
  ret i32 0
}

declare token @llvm.experimental.convergence.entry()
