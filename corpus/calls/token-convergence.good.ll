; expect: correct
; Only the addition moves under the branch, and the convergent call stays where all threads make it.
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
  %s = call i32 @wave_sum(i32 %x) [ "convergencectrl"(token %t) ]
  br i1 %c, label %use, label %skip
use:
  %r = add i32 %s, 1
  ret i32 %r
skip:
  ret i32 0
}

declare token @llvm.experimental.convergence.entry()
