; expect: incorrect unknown bounded
; %a may lie at the end of the block before that of %b, and then only the target reads out of bounds.
define i8 @src(ptr noundef %a, ptr noundef dereferenceable(4) %b) {
entry:
  %c = icmp eq ptr %a, %b
  br i1 %c, label %then, label %else
then:
  %i = ptrtoint ptr %a to i64
  %z = inttoptr i64 %i to ptr
  %r = getelementptr i8, ptr %z, i64 -1
  %v = load i8, ptr %r
  ret i8 %v
else:
  ret i8 0
}

define i8 @tgt(ptr noundef %a, ptr noundef dereferenceable(4) %b) {
entry:
  %c = icmp eq ptr %a, %b
  br i1 %c, label %then, label %else
then:
  %z = getelementptr i8, ptr %b, i64 0
  %r = getelementptr i8, ptr %z, i64 -1
  %v = load i8, ptr %r
  ret i8 %v
else:
  ret i8 0
}
