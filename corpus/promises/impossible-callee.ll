; expect: unknown
; No callee can break these promises.
@g = global i8 0
declare void @use(ptr)
; A global cannot be freed.
define void @src_nofree() {
  call void @use(ptr @g)
  ret void
}

define void @tgt_nofree() {
  call void @use(ptr nofree @g)
  ret void
}

; Nothing else leads to %a.
define void @src_noalias() {
  %a = alloca i8
  call void @use(ptr %a)
  ret void
}

define void @tgt_noalias() {
  %a = alloca i8
  call void @use(ptr noalias %a)
  ret void
}

; A callee of a tail call does not access the stack.
define void @src_tail() {
  %a = alloca i8
  tail call void @use(ptr %a)
  ret void
}

define void @tgt_tail() {
  %a = alloca i8
  tail call void @use(ptr readonly %a)
  ret void
}
