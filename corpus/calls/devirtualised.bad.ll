; expect: incorrect
; The table does not hold @second.
@table = constant ptr @first
declare i8 @first() memory(none)
declare i8 @second() memory(none)

define i8 @src() {
  %f = load ptr, ptr @table
  %v = call i8 %f()
  ret i8 %v
}

define i8 @tgt() {
  %v = call i8 @second()
  ret i8 %v
}
