; expect: incorrect

; The memory may be read-only, so no store may be added.
; row: attribute byref
define void @src_byref(ptr byref(i16) %p) {
  ret void
}

define void @tgt_byref(ptr byref(i16) %p) {
  %v = load i16, ptr %p, align 1
  store i16 %v, ptr %p, align 1
  ret void
}

; It need reach no further than the type.
; row: attribute inalloca
define void @src_inalloca(ptr inalloca(i16) %p) {
  ret void
}

define void @tgt_inalloca(ptr inalloca(i16) %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

; It is aligned only as its type is.
; row: attribute sret
define void @src_sret(ptr sret(i32) %p) {
  ret void
}

define void @tgt_sret(ptr sret(i32) %p) {
  %v = load i32, ptr %p, align 8
  ret void
}

; The function reads through the pointer.
; row: attribute readnone
define i8 @src_readnone(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_readnone(ptr readnone %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; The function writes through the pointer.
; row: attribute readonly
define void @src_readonly(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt_readonly(ptr readonly %p) {
  store i8 1, ptr %p
  ret void
}

; A read before any write gives poison.
; row: attribute writeonly
define i8 @src_writeonly(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_writeonly(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; The two pointers may be equal, and both are written through.
; row: attribute noalias
define void @src_noalias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define void @tgt_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; The caller may read the 1, which the target makes poison.
; row: attribute dead_on_return
define void @src_dead_on_return(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt_dead_on_return(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

; The memory is dead only on unwinding, so the last store before a return is seen.
; row: attribute dead_on_unwind
define void @src_dead_on_unwind(ptr noalias dead_on_unwind %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt_dead_on_unwind(ptr noalias dead_on_unwind %p) {
  ret void
}

; Only the dereferenceable byte may be stored back, and not the next.
; row: attribute writable
define void @src_writable(ptr writable dereferenceable(1) %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

define void @tgt_writable(ptr writable dereferenceable(1) %p) {
  %v = load i16, ptr %p, align 1
  store i16 %v, ptr %p, align 1
  ret void
}
