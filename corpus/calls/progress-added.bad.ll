; expect: incorrect
; The endless loop has no observable effect, so mustprogress makes the target undefined.
define void @nop() {
  ret void
}
define void @src() {
  br label %l
l:
  call void @nop()
  br label %l
}
define void @tgt() mustprogress {
  br label %l
l:
  call void @nop()
  br label %l
}
