; llrefine passes store-undef.ll --passes=instcombine --opt opt-22
;
; InstCombine deletes a store of undef. If the memory held poison, it then still does, where the source left undef.
; LangRef "Undefined Values": a store of undef may be deleted only if the location is known not to hold poison.
; Found in Rust's `RawVecInner::finish_grow`, which stores undef to the unused field of a `Result`.
define void @clear(ptr noundef %p) {
  store i64 undef, ptr %p
  ret void
}
