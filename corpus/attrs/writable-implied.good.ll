; expect: correct
; writable covers the bytes of a dereferenceable_or_null pointer that is not null.
define void @src(ptr noalias writable dereferenceable_or_null(1) %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %touch
touch:
  br label %done
done:
  ret void
}

define void @tgt(ptr noalias writable dereferenceable_or_null(1) %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %touch
touch:
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  br label %done
done:
  ret void
}
