; expect: incorrect
; An unordered load reads one store's value, but two halves may come from different stores.
define i64 @src(ptr %p) {
  %v = load atomic i64, ptr %p unordered, align 8
  ret i64 %v
}

define i64 @tgt(ptr %p) {
  %lo = load atomic i32, ptr %p unordered, align 8
  %q = getelementptr i8, ptr %p, i64 4
  %hi = load atomic i32, ptr %q unordered, align 4
  %a = zext i32 %lo to i64
  %b = zext i32 %hi to i64
  %s = shl i64 %b, 32
  %v = or i64 %s, %a
  ret i64 %v
}
