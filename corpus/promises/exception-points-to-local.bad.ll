; expect: incorrect
; LangRef "landingpad": the callee may throw the pointer that it was given, or an object that holds it.
declare void @throw(ptr)
declare i32 @personality(...)
declare ptr @malloc(i64)

define i8 @src() personality ptr @personality {
  %a = call ptr @malloc(i64 64)
  invoke void @throw(ptr %a) to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %x = extractvalue { ptr, i32 } %e, 0
  store i8 1, ptr %a
  store i8 2, ptr %x
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() personality ptr @personality {
  %a = call ptr @malloc(i64 64)
  invoke void @throw(ptr %a) to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %x = extractvalue { ptr, i32 } %e, 0
  store i8 1, ptr %a
  store i8 2, ptr %x
  ret i8 1
}
