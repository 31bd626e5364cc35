; expect: incorrect
; An alloca ends with the restore.
; row: intrinsic stacksave
; row: intrinsic stackrestore

define void @src(i32 %n) {
  %saved = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  store i8 1, ptr %a
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}

define void @tgt(i32 %n) {
  %saved = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  call void @llvm.stackrestore.p0(ptr %saved)
  store i8 1, ptr %a
  ret void
}
