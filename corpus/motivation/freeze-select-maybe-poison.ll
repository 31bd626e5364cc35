; expect: incorrect
; With %c false and %x poison, the source stores a real value and the target stores poison.
define void @src(i1 noundef %c, i32 %x, ptr %out) {
  %any = freeze i32 poison
  %v = select i1 %c, i32 %x, i32 %any
  store i32 %v, ptr %out
  ret void
}

define void @tgt(i1 noundef %c, i32 %x, ptr %out) {
  store i32 %x, ptr %out
  ret void
}
