; expect: correct
declare void @use(ptr)

; The pointer is dereferenceable for the size of the type.
; row: attribute byref
define void @src_byref(ptr byref(i16) %p) {
  ret void
}

define void @tgt_byref(ptr byref(i16) %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

; The pointer is dereferenceable for the size of the type.
; row: attribute inalloca
define void @src_inalloca(ptr inalloca(i16) %p) {
  ret void
}

define void @tgt_inalloca(ptr inalloca(i16) %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

; The structure can be loaded, and is aligned.
; row: attribute sret
define void @src_sret(ptr sret(i32) %p) {
  ret void
}

define void @tgt_sret(ptr sret(i32) %p) {
  %v = load i32, ptr %p, align 4
  ret void
}

; The function only passes the pointer back.
; row: attribute readnone
define ptr @src_readnone(ptr %p) {
  ret ptr %p
}

define ptr @tgt_readnone(ptr readnone %p) {
  ret ptr %p
}

; The callee does not write through its argument, so the local keeps its value.
; row: attribute readonly
define i8 @src_readonly() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr readonly %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_readonly() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr readonly %a)
  ret i8 1
}

; The function only writes through the pointer.
; row: attribute writeonly
define void @src_writeonly(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt_writeonly(ptr writeonly %p) {
  store i8 1, ptr %p
  ret void
}

; The store through the other pointer cannot reach the byte.
; row: attribute noalias
define i8 @src_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}
