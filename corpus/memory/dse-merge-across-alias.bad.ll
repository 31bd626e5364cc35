; expect: incorrect
; Wrong: with %any = %word, the low byte ends as 119 in src and as 0 in tgt.
target datalayout = "e"

define void @src(ptr %word, ptr %any) {
  store i16 4386, ptr %word, align 1
  store i8 0, ptr %any, align 1
  store i8 119, ptr %word, align 1
  ret void
}

define void @tgt(ptr %word, ptr %any) {
  store i16 4471, ptr %word, align 1
  store i8 0, ptr %any, align 1
  ret void
}
