; expect: correct
; Right: the wide store shrinks to the byte that is not overwritten, and the order is kept.
target datalayout = "e"

define void @src(ptr %word, ptr %any) {
  store i16 4386, ptr %word, align 1
  store i8 0, ptr %any, align 1
  store i8 119, ptr %word, align 1
  ret void
}

define void @tgt(ptr %word, ptr %any) {
  %high = getelementptr inbounds i8, ptr %word, i64 1
  store i8 17, ptr %high, align 1
  store i8 0, ptr %any, align 1
  store i8 119, ptr %word, align 1
  ret void
}
