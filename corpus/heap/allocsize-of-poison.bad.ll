; expect: incorrect unknown bounded
; `allocsize` does not make a poison size undefined.
declare ptr @g(i64) allocsize(0)

define void @src() {
  %p = call ptr @g(i64 poison)
  ret void
}

define void @tgt() {
  %p = call ptr @g(i64 poison)
  unreachable
}
