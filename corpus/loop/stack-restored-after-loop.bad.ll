; expect: incorrect unknown bounded
; The target frees the objects of the loop before it allocates %z, which may then have the address of one of them.
declare void @see(ptr readnone captures(address))
declare i1 @more()

define void @src() {
e: br label %l
l:
  %c = call i1 @more()
  br i1 %c, label %b, label %x
b:
  %a = alloca i8
  call void @see(ptr %a)
  br label %l
x:
  %z = alloca i8
  call void @see(ptr %z)
  ret void
}

define void @tgt() {
e: %s = call ptr @llvm.stacksave()
 br label %l
l:
  %c = call i1 @more()
  br i1 %c, label %b, label %x
b:
  %a = alloca i8
  call void @see(ptr %a)
  br label %l
x:
  call void @llvm.stackrestore(ptr %s)
  %z = alloca i8
  call void @see(ptr %z)
  ret void
}
