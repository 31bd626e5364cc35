; expect: incorrect
; LangRef "Pointer Capture": %p leaves as the exception, which the caller can read. So the pair is wrong.
declare i32 @personality(...)

define void @src(ptr %p) personality ptr @personality {
  %e = insertvalue { ptr, i32 } zeroinitializer, ptr %p, 0
  resume { ptr, i32 } %e
}

define void @tgt(ptr captures(none) %p) personality ptr @personality {
  %e = insertvalue { ptr, i32 } zeroinitializer, ptr %p, 0
  resume { ptr, i32 } %e
}
