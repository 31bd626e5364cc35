; expect: unknown
; LangRef "nobuiltin": in the source @strlen is any function, and may write. In the target it is the library's, which
; does not. So the pair is wrong.
declare i64 @strlen(ptr)

define i64 @src(ptr %p) "no-builtins" {
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}

define i64 @tgt(ptr %p) {
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
