; expect: incorrect
; The target branches on the condition without the freeze, which is undefined when it is poison.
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
  br i1 %c, label %yes, label %no
yes:
  ret i32 11
no:
  ret i32 22
}
