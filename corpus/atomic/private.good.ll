; expect: correct
; No other thread can reach the local, so its atomic accesses are plain ones.
define i32 @src(i32 %x) {
  %a = alloca i32
  store atomic i32 %x, ptr %a release, align 4
  %v = load atomic i32, ptr %a acquire, align 4
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  ret i32 %x
}
