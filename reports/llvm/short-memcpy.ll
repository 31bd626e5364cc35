; llrefine passes short-memcpy.ll --passes=instcombine --opt opt-22
;
; InstCombine turns a short `memcpy` into a load and a store of an integer. If one byte is poison, all then are.
; LangRef: "llvm.memcpy" copies bytes, and by "Poison Values" a load that covers a poison byte is poison.
; Found where libstdc++ copies an iterator. There the bytes are a pointer's, whose provenance the integer also loses.
define void @copy(ptr noundef %to, ptr noundef %from, i8 %byte) {
  store i8 1, ptr %from
  %second = getelementptr i8, ptr %from, i64 1
  store i8 %byte, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
  ret void
}
