; expect: incorrect
; The block is read after it is freed.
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
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %some
some:
  call void @free(ptr %p)
  %v = load i8, ptr %p
  br label %done
done:
  ret void
}
