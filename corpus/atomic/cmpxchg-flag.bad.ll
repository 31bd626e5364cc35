; expect: incorrect
; Wrong: a weak cmpxchg may fail spuriously: with *p=0, want=0, new=1 tgt can return false, while src always returns true.
define i1 @src(ptr noundef %p, i32 noundef %want, i32 noundef %new) {
  %pair = cmpxchg weak ptr %p, i32 %want, i32 %new seq_cst seq_cst, align 4
  %old = extractvalue { i32, i1 } %pair, 0
  %ok = icmp eq i32 %old, %want
  ret i1 %ok
}

define i1 @tgt(ptr noundef %p, i32 noundef %want, i32 noundef %new) {
  %pair = cmpxchg weak ptr %p, i32 %want, i32 %new seq_cst seq_cst, align 4
  %ok = extractvalue { i32, i1 } %pair, 1
  ret i1 %ok
}
