; expect: incorrect unknown
; The target prints to a null stream.
@e = constant [1 x i8] zeroinitializer
declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)

define void @src() {
  call i32 (ptr,...) @printf(ptr @e)
  ret void
}

define void @tgt() {
  call i32 (ptr,ptr,...) @fprintf(ptr null, ptr @e)
  ret void
}
