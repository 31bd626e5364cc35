; expect: unknown
; LangRef "allockind": "zeroed" promises zeroed memory, which malloc does not give. So the pair is wrong.
declare ptr @malloc(i64)

define ptr @src(i64 %n) {
  %m = call ptr @malloc(i64 %n)
  ret ptr %m
}

define ptr @tgt(i64 %n) allockind("alloc,zeroed") "alloc-family"="malloc" {
  %m = call ptr @malloc(i64 %n)
  ret ptr %m
}
