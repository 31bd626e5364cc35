; expect: correct
; Where null may be read, a load through a pointer that equals it may be a load from null.
; row: attribute null_pointer_is_valid
define i8 @src(ptr noundef %p) null_pointer_is_valid {
  %null = icmp eq ptr %p, null
  br i1 %null, label %yes, label %no
yes:
  %v = load i8, ptr %p
  ret i8 %v
no:
  ret i8 0
}

define i8 @tgt(ptr noundef %p) null_pointer_is_valid {
  %null = icmp eq ptr %p, null
  br i1 %null, label %yes, label %no
yes:
  %v = load i8, ptr null
  ret i8 %v
no:
  ret i8 0
}
