; expect: incorrect unknown bounded
; With %k = 0 the load of the pointer as a number exposes %a, so @f may write it.
declare void @f(i64)
define i8 @src(i64 noundef %k) {
  %a = alloca i8
  %slots = alloca [2 x ptr]
  store i8 1, ptr %a
  store ptr %a, ptr %slots
  %slot = getelementptr ptr, ptr %slots, i64 %k
  %n = load i64, ptr %slot
  call void @f(i64 %n)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt(i64 noundef %k) {
  %a = alloca i8
  %slots = alloca [2 x ptr]
  store i8 1, ptr %a
  store ptr %a, ptr %slots
  %slot = getelementptr ptr, ptr %slots, i64 %k
  %n = load i64, ptr %slot
  call void @f(i64 %n)
  ret i8 1
}
