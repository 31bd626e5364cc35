; expect: incorrect
; LangRef "Pointer Aliasing Rules": @id may be a ptrtoint, and the pointer made from its result is based on %a.
declare i64 @id(ptr) memory(none) nounwind willreturn

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  %b = call i64 @id(ptr %a)
  %c = inttoptr i64 %b to ptr
  store i8 2, ptr %c
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  %b = call i64 @id(ptr %a)
  %c = inttoptr i64 %b to ptr
  store i8 2, ptr %c
  ret i8 1
}
