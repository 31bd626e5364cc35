; expect: incorrect
; realloc may return the old address, so the target may return true.
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @use(ptr, i1)

define void @src() {
  %p = call ptr @malloc(i64 16)
  %ok = icmp ne ptr %p, null
  br i1 %ok, label %grow, label %done
grow:
  %q = call ptr @realloc(ptr %p, i64 8)
  call void @use(ptr %q, i1 false)
  br label %done
done:
  ret void
}

define void @tgt() {
  %p = call ptr @malloc(i64 16)
  %ok = icmp ne ptr %p, null
  br i1 %ok, label %grow, label %done
grow:
  %q = call ptr @realloc(ptr %p, i64 8)
  %same = icmp eq ptr %p, %q
  call void @use(ptr %q, i1 %same)
  br label %done
done:
  ret void
}
