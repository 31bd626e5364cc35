; llrefine passes range-of-select.ll --passes=correlated-propagation --opt opt-22
;
; CVP gives the result `range(i8 0, -128)`, so that a negative one is poison. LangRef "Undefined Values": the comparison
; may see an undef %v as 0 while the `select` sees it as -128, which the source then returns.
define i8 @clamp(i8 %v) {
  %negative = icmp slt i8 %v, 0
  %r = select i1 %negative, i8 0, i8 %v
  ret i8 %r
}
