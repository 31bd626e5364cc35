; expect: correct unknown
; A deopt bundle does not capture its operands.
declare void @g()

define void @src(ptr %p) {
  call void @g() [ "deopt"(ptr %p) ]
  ret void
}

define void @tgt(ptr captures(none) %p) {
  call void @g() [ "deopt"(ptr %p) ]
  ret void
}
