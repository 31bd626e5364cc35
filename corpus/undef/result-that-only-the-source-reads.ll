; expect: correct
; Both calls may give the same set, and the source may read the same member of it twice.
declare i8 @f(i8) memory(none) willreturn nounwind

define i1 @src() {
  %a = call i8 @f(i8 3)
  %b = call i8 @f(i8 3)
  %r = icmp eq i8 %a, %b
  ret i1 %r
}
define i1 @tgt() {
  ret i1 true
}
