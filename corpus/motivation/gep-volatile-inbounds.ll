; expect: correct
; The reported fold: legal, because the source passes poison whenever the two differ.
@sentinel = external global [12 x ptr]
declare ptr @use(ptr)

define void @src() {
  %p = load volatile ptr, ptr null, align 8
  %q = load volatile ptr, ptr null, align 8
  %same = icmp eq ptr %q, @sentinel
  %base = select i1 %same, ptr %p, ptr null
  %field = getelementptr inbounds nuw i8, ptr %base, i64 16
  %r = call ptr @use(ptr nonnull %field)
  ret void
}

define void @tgt() {
  %p = load volatile ptr, ptr null, align 8
  %q = load volatile ptr, ptr null, align 8
  %field = getelementptr inbounds nuw i8, ptr %p, i64 16
  %r = call ptr @use(ptr nonnull %field)
  ret void
}
