; expect: incorrect
; LangRef "writable": the first N dereferenceable bytes are stored back on entry. The target raises N from 1 to 8, and
; bytes 1 to 7 may be read-only or another thread's. So the pair is wrong.
declare void @f(ptr)

define void @src(ptr dereferenceable(8) %p) {
  call void @f(ptr writable dereferenceable(1) %p)
  ret void
}

define void @tgt(ptr dereferenceable(8) %p) {
  call void @f(ptr writable dereferenceable(8) %p)
  ret void
}
