; expect: correct
; The argument leaves only through the result, which is what the attribute permits.
define ptr @src(ptr noundef %buf, i64 noundef %skip) {
  %pair = alloca { i64, ptr }
  %slot = getelementptr inbounds i8, ptr %pair, i64 8
  store i64 %skip, ptr %pair
  store ptr %buf, ptr %slot
  %n = load i64, ptr %pair
  %p = load ptr, ptr %slot
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}

define ptr @tgt(ptr noundef readnone captures(ret: address, provenance) %buf, i64 noundef %skip) {
  %pair = alloca { i64, ptr }
  %slot = getelementptr inbounds i8, ptr %pair, i64 8
  store i64 %skip, ptr %pair
  store ptr %buf, ptr %slot
  %n = load i64, ptr %pair
  %p = load ptr, ptr %slot
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}
