; llrefine passes fpext-of-undef.ll --passes=instcombine --opt opt-22
;
; The constant folder makes the result undef, so it may be any `float`. The source gives only those that a `half` holds.
; LangRef "Undefined Values": undef stands for any bit pattern of its own type, and a fold may not add values.
define float @widen() {
  %r = fpext half undef to float
  ret float %r
}
