; expect: unknown
; LangRef "allockind": the target promises that an unknown function returns new zeroed memory. So the pair is wrong.
declare ptr @get(i64)

define ptr @src(i64 %n) {
  %m = call ptr @get(i64 %n)
  ret ptr %m
}

define ptr @tgt(i64 %n) {
  %m = call ptr @get(i64 %n) allockind("alloc,zeroed")
  ret ptr %m
}
