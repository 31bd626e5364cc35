; expect: correct
target datalayout = "E-p:32:32-Fi16-ni:1"
declare void @function() align 8

; The high byte comes first.
; row: layout field e
define i8 @src_e(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_e(ptr %p) {
  store i16 258, ptr %p
  ret i8 1
}

; A pointer takes four bytes.
; row: layout field p
define ptr @src_p(ptr %p) {
  %q = getelementptr ptr, ptr %p, i32 1
  ret ptr %q
}

define ptr @tgt_p(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  ret ptr %q
}

; A function pointer is a multiple of two.
; row: layout field F
define i32 @src_F() {
  %a = ptrtoint ptr @function to i32
  %r = and i32 %a, 1
  ret i32 %r
}

define i32 @tgt_F() {
  ret i32 0
}

; Two casts of an unstable pointer may give the same number, so one may serve for both.
; row: layout field ni
define i32 @src_ni(ptr addrspace(1) noundef %p) {
  %a = ptrtoint ptr addrspace(1) %p to i32
  %b = ptrtoint ptr addrspace(1) %p to i32
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @tgt_ni(ptr addrspace(1) noundef %p) {
  ret i32 0
}
