; expect: incorrect

; The load shows an alignment of 4, and not of 8.
; row: bundle align
define i8 @src_align(ptr %p) {
  %v = load i8, ptr %p, align 4
  ret i8 %v
}

define i8 @tgt_align(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  %v = load i8, ptr %p, align 4
  ret i8 %v
}

; The load shows that one byte is there, and not two.
; row: bundle dereferenceable
define void @src_dereferenceable(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @tgt_dereferenceable(ptr %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 2)]
  ret void
}

; The pointer may be null.
; row: bundle nonnull
define void @src_nonnull(ptr noundef %p) {
  ret void
}

define void @tgt_nonnull(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  ret void
}

; The argument may be poison.
; row: bundle noundef
define i8 @src_noundef(i8 %x) {
  ret i8 %x
}

define i8 @tgt_noundef(i8 %x) {
  call void @llvm.assume(i1 true) ["noundef"(i8 %x)]
  ret i8 %x
}

; Two bytes of one allocation are not separate storage.
; row: bundle separate_storage
define void @src_separate_storage(ptr dereferenceable(2) %p) {
  ret void
}

define void @tgt_separate_storage(ptr dereferenceable(2) %p) {
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  ret void
}

@table = constant i32 1

; The caller may pass the address of a constant.
define void @src_separate_from_constant(ptr %p) {
  call void @llvm.assume(i1 true) ["noundef"(ptr %p)]
  ret void
}

define void @tgt_separate_from_constant(ptr %p) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr @table)]
  ret void
}
