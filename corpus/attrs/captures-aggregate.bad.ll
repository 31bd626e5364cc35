; expect: incorrect
; The pointer is returned inside a structure, so it is captured.
define { ptr, i64 } @src(ptr %p, i64 %n) {
  %a = insertvalue { ptr, i64 } poison, ptr %p, 0
  %b = insertvalue { ptr, i64 } %a, i64 %n, 1
  ret { ptr, i64 } %b
}

define { ptr, i64 } @tgt(ptr captures(none) %p, i64 %n) {
  %a = insertvalue { ptr, i64 } poison, ptr %p, 0
  %b = insertvalue { ptr, i64 } %a, i64 %n, 1
  ret { ptr, i64 } %b
}
