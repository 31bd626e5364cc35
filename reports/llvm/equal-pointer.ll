; llrefine passes equal-pointer.ll --passes=sccp --opt opt-22
;
; SCCP replaces %p by the constant that it equals. If %p points to an object that lies just after @a, the store is then
; undefined. LangRef "Pointer Aliasing Rules": a pointer based on @a may access only @a.
@a = global i8 0

define void @mark(ptr noundef %p) {
  %same = icmp eq ptr %p, getelementptr (i8, ptr @a, i64 1)
  br i1 %same, label %then, label %end
then:
  store i8 1, ptr %p
  br label %end
end:
  ret void
}
