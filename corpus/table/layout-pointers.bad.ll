; expect: incorrect
target datalayout = "E-p:32:32-Fi16-ni:1"
declare void @function() align 8

; The low byte does not come first, as it does by default.
; row: layout field e
define i8 @src_e(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_e(ptr %p) {
  store i16 258, ptr %p
  ret i8 2
}

; A pointer does not take eight bytes, as it does by default.
; row: layout field p
define ptr @src_p(ptr %p) {
  %q = getelementptr ptr, ptr %p, i32 1
  ret ptr %q
}

define ptr @tgt_p(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 8
  ret ptr %q
}

; A function pointer does not have the alignment of its function.
; row: layout field F
define i32 @src_F() {
  %a = ptrtoint ptr @function to i32
  %r = and i32 %a, 7
  ret i32 %r
}

define i32 @tgt_F() {
  ret i32 0
}

; They may as well give different numbers, so a cast may not be repeated.
; row: layout field ni
define i32 @src_ni(ptr addrspace(1) noundef %p) {
  ret i32 0
}

define i32 @tgt_ni(ptr addrspace(1) noundef %p) {
  %a = ptrtoint ptr addrspace(1) %p to i32
  %b = ptrtoint ptr addrspace(1) %p to i32
  %r = sub i32 %a, %b
  ret i32 %r
}
