; expect: correct
; An indirect branch on a choice of two labels is a branch on the same frozen condition.
define i32 @src(i1 %c) {
entry:
  %f = freeze i1 %c
  %to = select i1 %f, ptr blockaddress(@src, %yes), ptr blockaddress(@src, %no)
  indirectbr ptr %to, [label %no, label %yes]
yes:
  ret i32 11
no:
  ret i32 22
}

define i32 @tgt(i1 %c) {
entry:
  %f = freeze i1 %c
  br i1 %f, label %yes, label %no
yes:
  ret i32 11
no:
  ret i32 22
}
