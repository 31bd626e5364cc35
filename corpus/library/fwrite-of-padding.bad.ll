; expect: incorrect unknown bounded
; Writing a structure with its padding to a file is defined.
declare i64 @fwrite(ptr, i64, i64, ptr)

define void @src(ptr %f) {
  %a = alloca { i8, i16 }
  store { i8, i16 } { i8 1, i16 2 }, ptr %a
  %r = call i64 @fwrite(ptr %a, i64 4, i64 1, ptr %f)
  ret void
}

define void @tgt(ptr %f) {
  unreachable
}
