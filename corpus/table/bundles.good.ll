; expect: correct

; The pointer less the offset is aligned.
; row: bundle align
define i8 @src_align(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8, i64 4)]
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_align(ptr %p) {
  %v = load i8, ptr %p, align 4
  ret i8 %v
}

; The bytes can be read at this point.
; row: bundle dereferenceable
define void @src_dereferenceable(ptr %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 2)]
  ret void
}

define void @tgt_dereferenceable(ptr %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

; The pointer is not null.
; row: bundle nonnull
define i1 @src_nonnull(ptr %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @tgt_nonnull(ptr %p) {
  ret i1 false
}

; A well-defined value needs no freeze.
; row: bundle noundef
define i8 @src_noundef(i8 %x) {
  call void @llvm.assume(i1 true) ["noundef"(i8 %x)]
  %r = freeze i8 %x
  ret i8 %r
}

define i8 @tgt_noundef(i8 %x) {
  ret i8 %x
}

; A store into another allocation does not reach the byte.
; row: bundle separate_storage
define i8 @src_separate_storage(ptr %p, ptr %q) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_separate_storage(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

@table = constant i32 1

; What the source assumes of a constant, the target may assume too.
define i8 @src_separate_from_constant(ptr %p, i8 %x) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr @table)]
  %r = add i8 %x, 0
  ret i8 %r
}

define i8 @tgt_separate_from_constant(ptr %p, i8 %x) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr @table)]
  ret i8 %x
}
