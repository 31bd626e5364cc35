; expect: correct
declare void @tick()
declare void @halt() noreturn
declare void @peek() nounwind memory(read)
declare void @keeps(ptr) nofree nosync
declare void @leaf() nocallback
declare i8 @vote() convergent nounwind willreturn memory(none)

; A callee that neither frees nor synchronises leaves the byte there to be read.
; row: attribute nofree
define void @src_nofree(ptr %p) {
  %v = load i8, ptr %p
  call void @keeps(ptr %p)
  ret void
}

define void @tgt_nofree(ptr %p) {
  call void @keeps(ptr %p)
  %v = load i8, ptr %p
  ret void
}

; A monotonic load does not synchronise.
; row: attribute nosync
define i8 @src_nosync(ptr %p) {
  %v = load atomic i8, ptr %p monotonic, align 1
  ret i8 %v
}

define i8 @tgt_nosync(ptr %p) nosync {
  %v = load atomic i8, ptr %p monotonic, align 1
  ret i8 %v
}

; The function cannot unwind, since its only call cannot.
; row: attribute nounwind
define void @src_nounwind() {
  call void @tick() nounwind
  ret void
}

define void @tgt_nounwind() nounwind {
  call void @tick() nounwind
  ret void
}

; Nothing after the call is reached.
; row: attribute noreturn
define i8 @src_noreturn() {
  call void @halt()
  ret i8 1
}

define i8 @tgt_noreturn() {
  call void @halt()
  unreachable
}

; A call that writes nothing and is sure to return can go.
; row: attribute willreturn
define void @src_willreturn() {
  call void @peek() willreturn
  ret void
}

define void @tgt_willreturn() {
  ret void
}

; An endless loop with no effect is undefined, so it can go.
; row: attribute mustprogress
define void @src_mustprogress(i1 noundef %c) mustprogress {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @tgt_mustprogress(i1 noundef %c) mustprogress {
  ret void
}

; A function that calls nothing is in no cycle.
; row: attribute norecurse
define i8 @src_norecurse(i8 %x) {
  ret i8 %x
}

define i8 @tgt_norecurse(i8 %x) norecurse {
  ret i8 %x
}

; A callee that never calls into this module cannot call this function again.
; row: attribute nocallback
define void @src_nocallback() {
  call void @leaf()
  ret void
}

define void @tgt_nocallback() norecurse {
  call void @leaf()
  ret void
}

; Arithmetic may move across a convergent call, which the same threads still make together.
; row: attribute convergent
define i8 @src_convergent(i8 %x) convergent {
  %y = add i8 %x, 1
  %v = call i8 @vote()
  %r = xor i8 %v, %y
  ret i8 %r
}

define i8 @tgt_convergent(i8 %x) convergent {
  %v = call i8 @vote()
  %y = add i8 %x, 1
  %r = xor i8 %v, %y
  ret i8 %r
}
