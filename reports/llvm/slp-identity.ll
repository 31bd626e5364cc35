; llrefine passes slp-identity.ll --passes=slp-vectorizer --opt opt-22
;
; The SLP vectoriser takes the `add` for a multiplication, and keeps its 0. So the first result is 0, and not the first
; input. LangRef "add". No poison or undef is needed.
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr %in, ptr %out) {
  %in0 = getelementptr i16, ptr %in, i64 0
  %x0 = load i16, ptr %in0
  %in1 = getelementptr i16, ptr %in, i64 1
  %x1 = load i16, ptr %in1
  %in2 = getelementptr i16, ptr %in, i64 2
  %x2 = load i16, ptr %in2
  %in3 = getelementptr i16, ptr %in, i64 3
  %x3 = load i16, ptr %in3
  %y0 = add i16 %x0, 0
  %y1 = mul i16 %x1, 7
  %y2 = mul i16 %x2, 9
  %y3 = mul i16 %x3, 11
  %out0 = getelementptr i16, ptr %out, i64 0
  store i16 %y0, ptr %out0
  %out1 = getelementptr i16, ptr %out, i64 1
  store i16 %y1, ptr %out1
  %out2 = getelementptr i16, ptr %out, i64 2
  store i16 %y2, ptr %out2
  %out3 = getelementptr i16, ptr %out, i64 3
  store i16 %y3, ptr %out3
  ret void
}
