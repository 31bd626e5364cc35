; expect: incorrect
; The load is defined even if the allocation fails, so the test for null must stay.
declare noalias ptr @get()
define i1 @src() null_pointer_is_valid {
  %p = call ptr @get()
  %v = load i8, ptr %p
  %failed = icmp eq ptr %p, null
  ret i1 %failed
}

define i1 @tgt() null_pointer_is_valid {
  %p = call ptr @get()
  %v = load i8, ptr %p
  %failed = icmp eq ptr %p, null
  ret i1 false
}
