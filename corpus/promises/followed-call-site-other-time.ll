; expect: incorrect
; LangRef "memory(...)": @bump writes only when @on is set. So the pair is wrong.
@on = global i1 false
@n = global i8 0

define void @bump() {
  %c = load i1, ptr @on
  br i1 %c, label %y, label %x
y:
  store i8 1, ptr @n
  ret void
x:
  ret void
}

define void @src() {
  store i1 false, ptr @on
  call void @bump() memory(read)
  store i1 true, ptr @on
  call void @bump()
  ret void
}

define void @tgt() {
  store i1 true, ptr @on
  call void @bump() memory(read)
  ret void
}
