; expect: correct unknown
; Dropping `returned` is no fault, whatever provenance the callee gives its result.
declare ptr @get(ptr)

define ptr @src(ptr %q) {
  %r = call ptr @get(ptr returned %q)
  ret ptr %r
}

define ptr @tgt(ptr %q) {
  %r = call ptr @get(ptr %q)
  ret ptr %r
}
