; expect: incorrect unknown
; `ctermid` returns its argument, so the store changes what is loaded.
declare ptr @ctermid(ptr)

define i8 @src() {
  %b = alloca [16 x i8]
  %r = call ptr @ctermid(ptr %b)
  store i8 1, ptr %r
  %v = load i8, ptr %b
  ret i8 %v
}

define i8 @tgt() {
  %b = alloca [16 x i8]
  %r = call ptr @ctermid(ptr %b)
  %v = load i8, ptr %b
  store i8 1, ptr %r
  ret i8 %v
}
