; expect: incorrect
declare void @tick()
declare i8 @vote() convergent nounwind willreturn memory(none)
declare i8 @safe(i8) speculatable nounwind willreturn memory(none)

; An acquiring load may synchronise.
; row: attribute nosync
define i8 @src_nosync(ptr %p) {
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
}

define i8 @tgt_nosync(ptr %p) nosync {
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
}

; The callee may unwind.
; row: attribute nounwind
define void @src_nounwind() {
  call void @tick()
  ret void
}

define void @tgt_nounwind() nounwind {
  call void @tick()
  ret void
}

; The callee may return.
; row: attribute noreturn
define void @src_noreturn() {
  call void @tick()
  ret void
}

define void @tgt_noreturn() {
  call void @tick() noreturn
  ret void
}

; The callee may run for ever.
; row: attribute willreturn
define void @src_willreturn() {
  call void @tick()
  ret void
}

define void @tgt_willreturn() willreturn {
  call void @tick()
  ret void
}

; The source may run for ever, which the target makes undefined.
; row: attribute mustprogress
define void @src_mustprogress(i1 noundef %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @tgt_mustprogress(i1 noundef %c) mustprogress {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

; The callee may call this function again.
; row: attribute norecurse
define void @src_norecurse() {
  call void @tick()
  ret void
}

define void @tgt_norecurse() norecurse {
  call void @tick()
  ret void
}

; The callee may call into this module.
; row: attribute nocallback
define void @src_nocallback() {
  call void @tick()
  ret void
}

define void @tgt_nocallback() {
  call void @tick() nocallback
  ret void
}

; Sunk into a branch, the call is made by fewer threads together.
; row: attribute convergent
define i8 @src_convergent(i1 noundef %c) convergent {
  %v = call i8 @vote()
  br i1 %c, label %yes, label %no
yes:
  ret i8 %v
no:
  ret i8 0
}

define i8 @tgt_convergent(i1 noundef %c) convergent {
  br i1 %c, label %yes, label %no
yes:
  %v = call i8 @vote()
  ret i8 %v
no:
  ret i8 0
}

; The call may be hoisted, but its result counts only where the source makes it.
; row: attribute speculatable
define i8 @src_speculatable(i1 noundef %c, i8 %x) {
  br i1 %c, label %yes, label %no
yes:
  %v = call i8 @safe(i8 %x)
  ret i8 %v
no:
  ret i8 0
}

define i8 @tgt_speculatable(i1 noundef %c, i8 %x) {
  %v = call i8 @safe(i8 %x)
  ret i8 %v
}
