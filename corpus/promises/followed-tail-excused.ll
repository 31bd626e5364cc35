; expect: incorrect
; LangRef "call": a tail call does not access its caller's allocas. So the pair is wrong.

define i8 @get(ptr %a, i1 %c) {
  br i1 %c, label %y, label %n
y:
  %v = load i8, ptr %a
  ret i8 %v
n:
  ret i8 0
}

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  %x = tail call i8 @get(ptr %a, i1 false)
  %y = call i8 @get(ptr %a, i1 true)
  ret i8 %y
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  %y = tail call i8 @get(ptr %a, i1 true)
  ret i8 %y
}
