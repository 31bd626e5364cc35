; llrefine passes cttz-of-undef.ll --passes=instcombine --opt opt-22
;
; InstCombine makes the count of zero poison, as the `select` seems to hide it. LangRef "Undefined Values": the
; comparison may see an undef %x as 1 while the count sees it as 0.
define i8 @lowest(i8 %x) {
  %none = icmp eq i8 %x, 0
  %count = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  %r = select i1 %none, i8 100, i8 %count
  ret i8 %r
}
