; expect: incorrect
; LangRef "returns_twice": @jump goes back to the setjmp, and the load then sees the volatile 2. The target stores it to
; another slot.
declare i32 @setjmp(ptr) returns_twice
declare void @jump(ptr) noreturn

define i8 @src(ptr %env) {
  %a = alloca i8
  %b = alloca i8
  store volatile i8 1, ptr %a
  %r = call i32 @setjmp(ptr %env)
  %c = icmp eq i32 %r, 0
  br i1 %c, label %x, label %y
x:
  store volatile i8 2, ptr %a
  call void @jump(ptr %env)
  unreachable
y:
  %v = load volatile i8, ptr %a
  ret i8 %v
}

define i8 @tgt(ptr %env) {
  %a = alloca i8
  %b = alloca i8
  store volatile i8 1, ptr %a
  %r = call i32 @setjmp(ptr %env)
  %c = icmp eq i32 %r, 0
  br i1 %c, label %x, label %y
x:
  store volatile i8 2, ptr %b
  call void @jump(ptr %env)
  unreachable
y:
  %v = load volatile i8, ptr %a
  ret i8 %v
}
