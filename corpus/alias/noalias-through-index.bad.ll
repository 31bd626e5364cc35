; expect: incorrect unknown bounded
; The pointer that is made from the integer is based on %p, though an index lies between them.
define void @f(ptr noalias %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %g = getelementptr i8, ptr null, i64 %i
  %j = ptrtoint ptr %g to i64
  %r = inttoptr i64 %j to ptr
  store i8 0, ptr %p
  store i8 1, ptr %r
  ret void
}

define void @src(ptr %a) {
  call void @f(ptr %a, ptr %a)
  ret void
}

define void @tgt(ptr %a) {
  unreachable
}
