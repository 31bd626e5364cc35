; expect: correct
; Constants with the same contents and no significant address may be merged.
@a = private unnamed_addr constant [3 x i8] c"hi\00"
@b = private unnamed_addr constant [3 x i8] c"hi\00"
declare void @use(ptr)

define void @src() {
  call void @use(ptr @a)
  ret void
}

define void @tgt() {
  call void @use(ptr @b)
  ret void
}
