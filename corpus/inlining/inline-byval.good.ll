; expect: correct
; Right: the callee writes only its private byval copy, so after inlining and SROA no store is left.
; row: attribute byval
define internal i32 @bump(ptr byval(i32) align 4 %c) {
  %v = load i32, ptr %c, align 4
  %n = add i32 %v, 1
  store i32 %n, ptr %c, align 4
  ret i32 %n
}

define i32 @src(ptr noundef align 4 %p) {
  %r = call i32 @bump(ptr byval(i32) align 4 %p)
  ret i32 %r
}

define i32 @tgt(ptr noundef align 4 %p) {
  %v = load i32, ptr %p, align 4
  %n = add i32 %v, 1
  ret i32 %n
}
