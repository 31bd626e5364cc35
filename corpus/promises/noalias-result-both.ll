; expect: unknown
; LangRef "noalias" on a result: it is disjoint from all that the caller can reach. The source returns undef, which may
; be null; the target returns a global. So the pair is wrong.
@g = global i8 0

define noalias ptr @src() {
  ret ptr undef
}

define noalias ptr @tgt() {
  ret ptr @g
}
