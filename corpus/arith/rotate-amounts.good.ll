; expect: correct
; Rotating both sides back by b keeps an equality.
define i1 @src(i32 noundef %x, i32 noundef %y, i32 noundef %a, i32 noundef %b) {
  %p = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %a)
  %q = call i32 @llvm.fshl.i32(i32 %y, i32 %y, i32 %b)
  %r = icmp eq i32 %p, %q
  ret i1 %r
}
define i1 @tgt(i32 noundef %x, i32 noundef %y, i32 noundef %a, i32 noundef %b) {
  %d = sub i32 %a, %b
  %p = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %d)
  %r = icmp eq i32 %p, %y
  ret i1 %r
}
