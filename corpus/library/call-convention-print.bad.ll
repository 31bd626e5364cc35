; expect: incorrect unknown
; The target calls `putchar` with a convention that is not its own.
target triple = "x86_64-unknown-linux-gnu"
@a = constant [2 x i8] c"a\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

define void @src() {
  call i32 (ptr,...) @printf(ptr @a)
  ret void
}

define void @tgt() {
  call win64cc i32 @putchar(i32 97)
  ret void
}
