; expect: correct
; args: --disable-undef-input
; A writable byte can be written back.
; row: attribute writable

define void @src(ptr writable dereferenceable(1) %p, i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  store i8 1, ptr %p
  br label %no
no:
  ret void
}

define void @tgt(ptr writable dereferenceable(1) %p, i1 %c) {
  %old = load i8, ptr %p
  %new = select i1 %c, i8 1, i8 %old
  store i8 %new, ptr %p
  ret void
}
