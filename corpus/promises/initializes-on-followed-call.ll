; expect: incorrect
; LangRef "initializes": "if the function returns normally, write an undef value to all bytes that are part of the range
; and have not been marked as initialized". The call site's attribute holds of a callee with a body too. So the pair is
; wrong.
define ptr @same(ptr %it) speculatable memory(none) nounwind willreturn {
  ret ptr %it
}
define void @src(ptr %q) {
  %r = call ptr @same(ptr %q)
  ret void
}
define void @tgt(ptr %q) {
  %r = call ptr @same(ptr initializes((0, 4)) %q)
  ret void
}
