; expect: correct
; The table holds @first.
@table = constant ptr @first
declare i8 @first() memory(none)
declare i8 @second() memory(none)

define i8 @src() {
  %f = load ptr, ptr @table
  %v = call i8 %f()
  ret i8 %v
}

define i8 @tgt() {
  %v = call i8 @first()
  ret i8 %v
}
