; expect: incorrect unknown
; A `nofree` function may free a block that did not exist when it was called, so its second callee need not be `nofree`.
declare void @acquire()
declare void @release()
define void @src() nofree {
  call void @acquire()
  call void @release()
  ret void
}
define void @tgt() nofree {
  call void @acquire()
  call void @release() nofree
  ret void
}
