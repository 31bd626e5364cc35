; expect: incorrect
; LangRef "initializes": "If the function unwinds, the write may not happen", so the landing pad may see the stored 1.
declare void @init(ptr captures(none) initializes((0, 1))) memory(argmem: write)
declare i32 @personality(...)

define void @wrap(ptr %a) {
  call void @init(ptr %a)
  ret void
}

define i8 @src() personality ptr @personality {
  %a = alloca i8
  store i8 1, ptr %a
  invoke void @wrap(ptr %a) to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() personality ptr @personality {
  %a = alloca i8
  invoke void @init(ptr %a) to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i8, ptr %a
  ret i8 %v
}
