; llrefine passes copy-of-undef.ll --passes=memcpyopt --opt opt-22
;
; MemCpyOpt deletes a copy from a fresh local. If the destination held poison, it then still does, where the source left
; undef. LangRef "Undefined Values": a store of undef may be deleted only if the location is known not to hold poison.
define void @copy(ptr noundef %to) {
  %fresh = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %fresh, i64 16, i1 false)
  ret void
}
