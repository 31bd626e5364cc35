; expect: incorrect
; A plain result may be an older pointer.
declare noalias ptr @fresh()
declare ptr @any()

define i8 @src(ptr %q) {
  %p = call ptr @any()
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %q) {
  %p = call ptr @any()
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 1
}
