; expect: correct
@wide = global i8 0, align 8
@patched = externally_initialized constant i8 3
@first = private unnamed_addr constant i8 1
@second = private unnamed_addr constant i8 1

; A load may take the alignment of the variable.
; row: symbol property align
define i8 @src_align() {
  %v = load i8, ptr @wide, align 1
  ret i8 %v
}

define i8 @tgt_align() {
  %v = load i8, ptr @wide, align 8
  ret i8 %v
}

; Whatever was put there before the start, a constant keeps it.
; row: symbol property externally_initialized
define i8 @src_externally_initialized(ptr %p) {
  %a = load i8, ptr @patched
  store i8 0, ptr %p
  %b = load i8, ptr @patched
  ret i8 %b
}

define i8 @tgt_externally_initialized(ptr %p) {
  %a = load i8, ptr @patched
  store i8 0, ptr %p
  ret i8 %a
}

; Constants with the same contents, whose addresses are not significant, may be merged.
; row: symbol property unnamed_addr
define ptr @src_unnamed_addr() {
  ret ptr @first
}

define ptr @tgt_unnamed_addr() {
  ret ptr @second
}
