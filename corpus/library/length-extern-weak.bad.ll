; expect: incorrect unknown bounded
; An `extern_weak` strlen may be null, and only the target calls it.
declare extern_weak i64 @strlen(ptr)

define i64 @src(ptr noundef %text) {
entry:
  br label %next
next:
  %place = phi ptr [ %text, %entry ], [ %after, %next ]
  %byte = load i8, ptr %place
  %ends = icmp eq i8 %byte, 0
  %after = getelementptr inbounds i8, ptr %place, i64 1
  br i1 %ends, label %done, label %next
done:
  %end = ptrtoint ptr %place to i64
  %start = ptrtoint ptr %text to i64
  %length = sub i64 %end, %start
  ret i64 %length
}

define i64 @tgt(ptr noundef %text) {
  %length = call i64 @strlen(ptr %text) 
  ret i64 %length
}
