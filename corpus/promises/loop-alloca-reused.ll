; expect: bounded
; LangRef "alloca": each iteration makes a new object that lives until the return, so @use sees different addresses in
; the source, and equal ones in the target. So the pair is wrong.
declare void @use(ptr)

define void @src(i1 noundef %c) {
  br label %h
h:
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr captures(address) %a)
  br i1 %c, label %h, label %e
e:
  ret void
}

define void @tgt(i1 noundef %c) {
  %a = alloca i8
  br label %h
h:
  store i8 1, ptr %a
  call void @use(ptr captures(address) %a)
  br i1 %c, label %h, label %e
e:
  ret void
}
