; llrefine passes select-to-branch.ll --passes=sroa --opt opt-22
;
; SROA turns the `select` into a branch, and does not freeze its condition. LangRef "br": a branch on undef is undefined
; behaviour. In the source the condition does not matter.
define i8 @either() {
  %a = alloca i8
  %q = select i1 undef, ptr %a, ptr %a
  %p = select i1 undef, ptr %a, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
