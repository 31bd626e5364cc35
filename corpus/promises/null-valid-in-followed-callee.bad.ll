; expect: incorrect
; LangRef "null_pointer_is_valid": null is a valid address in the function that has the attribute. The store is in @set,
; so the source is defined where there is memory at address 0.
define void @set(ptr %to) null_pointer_is_valid {
  store i32 2, ptr %to, align 4
  ret void
}
define void @src(ptr %p) {
  call void @set(ptr null)
  ret void
}
define void @tgt(ptr %p) {
  call void @set(ptr %p)
  ret void
}
