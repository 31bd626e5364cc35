; expect: incorrect
@wide = global i8 0, align 8
@fixed = constant i8 3
@patched = externally_initialized constant i8 3
@first = private unnamed_addr constant i8 1
@other = private unnamed_addr constant i8 2

; The variable need have no more than it is given.
; row: symbol property align
define i8 @src_align() {
  %v = load i8, ptr @wide, align 1
  ret i8 %v
}

define i8 @tgt_align() {
  %v = load i8, ptr @wide, align 16
  ret i8 %v
}

; A constant may not be written, even with the value that it holds.
; row: symbol property constant
define void @src_constant() {
  ret void
}

define void @tgt_constant() {
  store i8 3, ptr @fixed
  ret void
}

; It need not hold its initializer.
; row: symbol property externally_initialized
define i8 @src_externally_initialized() {
  %v = load i8, ptr @patched
  ret i8 %v
}

define i8 @tgt_externally_initialized() {
  ret i8 3
}

; Those with other contents may not.
; row: symbol property unnamed_addr
define ptr @src_unnamed_addr() {
  ret ptr @first
}

define ptr @tgt_unnamed_addr() {
  ret ptr @other
}
