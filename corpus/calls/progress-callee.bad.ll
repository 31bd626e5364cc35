; expect: incorrect
; A mustprogress function may call a function that never returns, so the call cannot be deleted.
declare void @spin(i32) nounwind memory(none)
define void @src(i32 %x) mustprogress {
  call void @spin(i32 %x)
  ret void
}
define void @tgt(i32 %x) mustprogress {
  ret void
}
