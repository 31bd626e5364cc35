; expect: incorrect
; Wrong: when q points to another object placed right after @a, src stores into it; tgt stores through a pointer past the end of @a.
@a = global [4 x i8] zeroinitializer, align 1

define i1 @src(ptr noundef %q, ptr noundef %limit) {
entry:
  %end = getelementptr inbounds i8, ptr @a, i64 4
  %same = icmp eq ptr %q, %end
  br i1 %same, label %hit, label %miss
hit:
  store i8 1, ptr %q, align 1
  %r = icmp ult ptr %q, %limit
  ret i1 %r
miss:
  ret i1 false
}

define i1 @tgt(ptr noundef %q, ptr noundef %limit) {
entry:
  %end = getelementptr inbounds i8, ptr @a, i64 4
  %same = icmp eq ptr %q, %end
  br i1 %same, label %hit, label %miss
hit:
  store i8 1, ptr %end, align 1
  %r = icmp ult ptr %end, %limit
  ret i1 %r
miss:
  ret i1 false
}
