; expect: incorrect
; With an undef condition the source gives one whole pair, and the target may mix the two.
define {ptr, i64} @src(i1 %c, {ptr, i64} noundef %a, {ptr, i64} noundef %b) {
  %r = select i1 %c, {ptr, i64} %a, {ptr, i64} %b
  ret {ptr, i64} %r
}
define {ptr, i64} @tgt(i1 %c, {ptr, i64} noundef %a, {ptr, i64} noundef %b) {
  %x = select i1 %c, {ptr, i64} %a, {ptr, i64} %b
  %y = select i1 %c, {ptr, i64} %a, {ptr, i64} %b
  %n = extractvalue {ptr, i64} %y, 1
  %r = insertvalue {ptr, i64} %x, i64 %n, 1
  ret {ptr, i64} %r
}
