; expect: correct
; Letting null be accessed does not put a local of address space 0 there, so its address is still nonnull.
declare void @fill(ptr)

define i16 @src() null_pointer_is_valid {
  %cell = alloca i16
  call void @fill(ptr noundef %cell)
  %v = load i16, ptr %cell
  ret i16 %v
}

define i16 @tgt() null_pointer_is_valid {
  %cell = alloca i16
  call void @fill(ptr noundef nonnull %cell)
  %v = load i16, ptr %cell
  ret i16 %v
}
