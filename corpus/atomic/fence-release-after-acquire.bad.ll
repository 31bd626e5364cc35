; expect: incorrect
; Only a release fence that comes after the acquire fence passes on to a reader of %y what the writer of %x released.
define i32 @src(ptr %x, ptr %y) {
  %v = load atomic i32, ptr %x monotonic, align 4
  fence release
  fence acquire
  fence release
  store atomic i32 %v, ptr %y monotonic, align 4
  ret i32 %v
}

define i32 @tgt(ptr %x, ptr %y) {
  %v = load atomic i32, ptr %x monotonic, align 4
  fence release
  fence acquire
  store atomic i32 %v, ptr %y monotonic, align 4
  ret i32 %v
}
