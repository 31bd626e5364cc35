; expect: incorrect unknown
; The target calls `strlen` with a convention that is not its own.
target triple = "x86_64-unknown-linux-gnu"
declare i64 @strlen(ptr)

define i64 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

define i64 @tgt(ptr %p) {
  %n = call win64cc i64 @strlen(ptr %p)
  ret i64 %n
}
