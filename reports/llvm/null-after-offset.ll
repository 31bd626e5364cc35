; llrefine passes null-after-offset.ll --passes=correlated-propagation --opt opt-22
;
; CVP and jump threading take %p not to be null, since %q was read. Without `inbounds`, %p may lie outside its block, at
; address 0. LangRef "getelementptr" allows that, and "icmp" compares the addresses alone.
define i1 @is_null(ptr %p, i64 %offset) {
  %q = getelementptr i8, ptr %p, i64 %offset
  %x = load i8, ptr %q
  br label %next
next:
  %null = icmp eq ptr %p, null
  ret i1 %null
}
