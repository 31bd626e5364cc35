; expect: incorrect unknown bounded
; A pointer at address 0 can be moved back into its block, so the source must not go on from the target's null.
define i8 @src(ptr noundef %p, i64 noundef %n) {
entry:
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  br i1 %c, label %then, label %else
then:
  %z = getelementptr i8, ptr %p, i64 %n
  %m = sub i64 0, %n
  %r = getelementptr i8, ptr %z, i64 %m
  %v = load i8, ptr %r
  ret i8 %v
else:
  ret i8 0
}

define i8 @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  br i1 %c, label %then, label %else
then:
  %z = getelementptr i8, ptr null, i64 0
  ret i8 42
else:
  ret i8 0
}
