; expect: correct
; The address is never that of %third, so it can leave the list of destinations.
define i8 @src(i1 noundef %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@src, %first), ptr blockaddress(@src, %second)
  indirectbr ptr %to, [label %first, label %second, label %third]
first:
  ret i8 1
second:
  ret i8 2
third:
  ret i8 3
}

define i8 @tgt(i1 noundef %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@tgt, %first), ptr blockaddress(@tgt, %second)
  indirectbr ptr %to, [label %first, label %second]
first:
  ret i8 1
second:
  ret i8 2
third:
  ret i8 3
}
