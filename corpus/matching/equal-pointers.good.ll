; expect: correct
; An equal pointer has the same address.

define void @src(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %same, label %end
same:
  %r = getelementptr i8, ptr %p, i64 1
  %v = ptrtoint ptr %r to i8
  store i8 %v, ptr %p
  br label %end
end:
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %same, label %end
same:
  %r = getelementptr i8, ptr %q, i64 1
  %v = ptrtoint ptr %r to i8
  store i8 %v, ptr %p
  br label %end
end:
  ret void
}
