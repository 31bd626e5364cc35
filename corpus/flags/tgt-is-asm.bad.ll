; expect: incorrect
; args: --tgt-is-asm
; Machine code must still give the same bits.

define i1 @src(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

define i1 @tgt(i1 %a, i1 %b) {
  %r = or i1 %a, %b
  ret i1 %r
}
