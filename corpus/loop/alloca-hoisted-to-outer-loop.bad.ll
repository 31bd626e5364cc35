; expect: incorrect unknown bounded
; The source shows a new address in each inner iteration, and the target shows the same one again.
declare void @see(ptr readnone captures(address))
declare i1 @more()

define void @src() {
e: br label %o
o: br label %l
l:
  %a = alloca i8
  call void @see(ptr %a)
  %c = call i1 @more()
  br i1 %c, label %l, label %ol
ol:
  %d = call i1 @more()
  br i1 %d, label %o, label %exit
exit: ret void
}

define void @tgt() {
e: br label %o
o:
  %a = alloca i8
  br label %l
l:
  call void @see(ptr %a)
  %c = call i1 @more()
  br i1 %c, label %l, label %ol
ol:
  %d = call i1 @more()
  br i1 %d, label %o, label %exit
exit: ret void
}
