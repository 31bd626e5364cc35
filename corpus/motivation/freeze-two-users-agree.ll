; expect: correct
; Both users see the frozen value chosen as %x.
define void @src(i1 noundef %c, i1 noundef %d, i32 noundef %x, i32 noundef %y, ptr %a, ptr %b) {
  %any = freeze i32 poison
  %v = select i1 %c, i32 %x, i32 %any
  %w = select i1 %d, i32 %y, i32 %any
  store i32 %v, ptr %a
  store i32 %w, ptr %b
  ret void
}

define void @tgt(i1 noundef %c, i1 noundef %d, i32 noundef %x, i32 noundef %y, ptr %a, ptr %b) {
  store i32 %x, ptr %a
  %w = select i1 %d, i32 %y, i32 %x
  store i32 %w, ptr %b
  ret void
}
