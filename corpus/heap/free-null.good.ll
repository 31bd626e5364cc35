; expect: correct
; Freeing null does nothing, so the test can go.
declare void @free(ptr)

define void @src(ptr noundef %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %some
some:
  %v = load i8, ptr %p
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @tgt(ptr noundef %p) {
  call void @free(ptr %p)
  ret void
}
