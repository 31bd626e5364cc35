; expect: incorrect unknown bounded
; @g may write the escaped local of @tgt, which is no argument memory of @f.
declare void @g()
declare void @keep(ptr) memory(inaccessiblemem: write)

define void @f() memory(inaccessiblemem: readwrite) {
  call void @g()
  ret void
}

define void @src() memory(inaccessiblemem: readwrite) {
  %a = alloca i8
  call void @keep(ptr %a)
  call void @g()
  ret void
}

define void @tgt() memory(inaccessiblemem: readwrite) {
  %a = alloca i8
  call void @keep(ptr %a)
  call void @f()
  ret void
}
