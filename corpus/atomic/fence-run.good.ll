; expect: correct
; Each weaker fence in turn stands right beside the seq_cst one, which orders as much.
define void @src() {
  fence seq_cst
  fence acquire
  fence release
  ret void
}

define void @tgt() {
  fence seq_cst
  ret void
}
