; expect: incorrect
; The target reads the dynamic local after the stack has been restored.
define i32 @src(i32 noundef %n) {
  %slot = alloca ptr
  br label %b
b:
  %s = call ptr @llvm.stacksave.p0()
  store ptr %s, ptr %slot
  %a = alloca i32, i32 %n
  store i32 6, ptr %a
  %r = load ptr, ptr %slot
  %v = load i32, ptr %a
  call void @llvm.stackrestore.p0(ptr %r)
  ret i32 %v
}
define i32 @tgt(i32 noundef %n) {
  %slot = alloca ptr
  br label %b
b:
  %s = call ptr @llvm.stacksave.p0()
  store ptr %s, ptr %slot
  %a = alloca i32, i32 %n
  store i32 6, ptr %a
  %r = load ptr, ptr %slot
  call void @llvm.stackrestore.p0(ptr %r)
  %v = load i32, ptr %a
  ret i32 %v
}
