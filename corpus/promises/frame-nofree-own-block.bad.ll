; expect: incorrect
; LangRef "nofree": "explicitly allowed to free memory which it allocated". @f may free %m, so the added load is a use
; after free.
declare ptr @malloc(i64)
declare void @f(ptr) nosync

define void @src() nofree {
  %m = call ptr @malloc(i64 4)
  store i8 0, ptr %m
  call void @f(ptr %m)
  ret void
}

define void @tgt() nofree {
  %m = call ptr @malloc(i64 4)
  store i8 0, ptr %m
  call void @f(ptr %m)
  %v = load i8, ptr %m
  ret void
}
