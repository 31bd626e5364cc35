; expect: incorrect
; An unknown function may write through its argument.
declare i32 @erase(ptr)

define i16 @src() {
  %name = alloca i16
  store i16 97, ptr %name
  %ok = call i32 @erase(ptr %name)
  %v = load i16, ptr %name
  ret i16 %v
}

define i16 @tgt() {
  %name = alloca i16
  store i16 97, ptr %name
  %ok = call i32 @erase(ptr %name)
  %v = load i16, ptr %name
  ret i16 97
}
