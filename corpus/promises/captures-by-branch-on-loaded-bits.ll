; expect: unknown
; LangRef "Pointer Capture", rule 3: the call's behaviour depends on a bit of %p, which it reads back from a private
; slot as an integer. So the pair is wrong.
declare void @f()

define void @src(ptr %p) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %v = load i8, ptr %h
  %c = icmp eq i8 %v, 0
  br i1 %c, label %a, label %b
a:
  call void @f()
  ret void
b:
  ret void
}

define void @tgt(ptr captures(none) %p) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %v = load i8, ptr %h
  %c = icmp eq i8 %v, 0
  br i1 %c, label %a, label %b
a:
  call void @f()
  ret void
b:
  ret void
}
