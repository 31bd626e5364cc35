; expect: incorrect
; LangRef "mustprogress": @f may spin for ever with no effect, which is defined in the source and undefined in the
; target.
declare void @f()

define void @src() {
  call void @f()
  ret void
}

define void @tgt() {
  call void @f() mustprogress
  ret void
}
