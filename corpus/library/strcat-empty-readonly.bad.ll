; expect: incorrect
; `strcat` writes the terminator through %p, which `readonly` rules out.
@e = constant [1 x i8] zeroinitializer
declare ptr @strcat(ptr, ptr)

define void @src(ptr %p) {
  call ptr @strcat(ptr %p, ptr @e)
  ret void
}

define void @tgt(ptr readonly %p) {
  call ptr @strcat(ptr %p, ptr @e)
  ret void
}
