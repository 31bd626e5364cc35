; expect: incorrect
; Wrong: with %again = false and %slot at an odd address, src stores 11 but the align 4 store in tgt is UB.
define void @src(ptr %slot, i1 %again) {
entry:
  store i32 11, ptr %slot, align 1
  br i1 %again, label %redo, label %out
redo:
  store i32 22, ptr %slot, align 4
  br label %out
out:
  ret void
}

define void @tgt(ptr %slot, i1 %again) {
entry:
  %v = select i1 %again, i32 22, i32 11
  store i32 %v, ptr %slot, align 4
  ret void
}
