; expect: correct
; Every block that the first callee of a `nofree` function can free was there before.
declare void @acquire()
declare void @release()
define void @src() nofree {
  call void @acquire()
  call void @release()
  ret void
}
define void @tgt() nofree {
  call void @acquire() nofree
  call void @release()
  ret void
}
