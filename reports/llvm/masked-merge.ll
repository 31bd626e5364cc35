; llrefine passes masked-merge.ll --passes=instcombine --opt opt-22
;
; InstCombine inverts the merge, and then uses %new twice. With all of %keep set, the source gives 90 for an undef %new,
; and the target anything. LangRef "Undefined Values": each use of undef may see another value.
define i8 @merge(i8 %new, i8 noundef %keep) {
  %take = xor i8 %keep, -1
  %diff = xor i8 %new, 90
  %part = and i8 %diff, %take
  %r = xor i8 %part, 90
  ret i8 %r
}
