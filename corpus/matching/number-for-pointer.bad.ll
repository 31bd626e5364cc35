; expect: incorrect
; The target's %n has the bits of the source's %back, but no load can go through it. A misaligned %p is poison.
define i32 @src(ptr %p) {
  %n = ptrtoint ptr %p to i64
  %back = inttoptr i64 %n to ptr
  %v = load i32, ptr %back, align 1
  ret i32 1
}

define i32 @tgt(ptr align 16 %p) {
  %n = ptrtoint ptr %p to i64
  %back = inttoptr i64 %n to ptr
  %v = load i32, ptr %back, align 1
  ret i32 1
}
