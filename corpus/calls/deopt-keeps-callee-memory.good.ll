; expect: correct unknown
; A deopt bundle adds only reads to what the callee does.
declare void @g() memory(none)

define void @src() {
  call void @g() [ "deopt"(i32 1) ]
  ret void
}

define void @tgt() memory(read) {
  call void @g() [ "deopt"(i32 1) ]
  ret void
}
