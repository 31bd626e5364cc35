; expect: incorrect
; Wrong: against a thread doing seq_cst {store @theirs=1; load @mine}, both loads can read 0 with tgt's release store, which src forbids.
@mine = global i32 0, align 4
@theirs = global i32 0, align 4

define i1 @src() {
  store atomic i32 1, ptr @mine seq_cst, align 4
  %o = load atomic i32, ptr @theirs seq_cst, align 4
  %busy = icmp ne i32 %o, 0
  %enter = xor i1 %busy, true
  ret i1 %enter
}

define i1 @tgt() {
  store atomic i32 1, ptr @mine release, align 4
  %o = load atomic i32, ptr @theirs seq_cst, align 4
  %enter = icmp eq i32 %o, 0
  ret i1 %enter
}
