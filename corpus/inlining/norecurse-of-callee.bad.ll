; expect: incorrect unknown bounded
; @g may call @src(false), which does not enter @f again.
declare void @g()

define void @f() norecurse {
  call void @g()
  ret void
}

define void @src(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  call void @f()
  ret void
no:
  ret void
}

define void @tgt(i1 %c) norecurse {
  br i1 %c, label %yes, label %no
yes:
  call void @g()
  ret void
no:
  ret void
}
