; expect: incorrect unknown bounded
; The first call keeps `readonly` since @on is false, and the second breaks it.
@on = global i1 false

define void @f(ptr %p) {
  %c = load i1, ptr @on
  br i1 %c, label %yes, label %no
yes:
  store i8 0, ptr %p
  ret void
no:
  ret void
}

define void @src(ptr %p) {
  store i1 false, ptr @on
  call void @f(ptr readonly %p)
  store i1 true, ptr @on
  store i8 0, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  store i1 false, ptr @on
  call void @f(ptr readonly %p)
  store i1 true, ptr @on
  call void @f(ptr readonly %p)
  ret void
}
