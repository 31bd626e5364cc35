; llrefine passes array-padding.ll --passes=instcombine --opt opt-22
;
; The store is split into its elements, so a poison byte between them stays poison. LangRef "store": the padding of an
; aggregate is filled with undef.
define void @clear(ptr noundef %p) {
  store [2 x i24] zeroinitializer, ptr %p, align 4
  ret void
}
