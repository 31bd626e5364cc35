; llrefine passes slp-narrowing.ll --passes=slp-vectorizer --opt opt-22
;
; The SLP vectoriser narrows the signed comparison to `i16`, where 65535 is negative, and so returns 0.
; LangRef "zext" and "icmp". No poison or undef is needed.
target triple = "x86_64-unknown-linux-gnu"

define i8 @below() {
  %a0 = sext i16 0 to i32
  %b0 = zext i16 0 to i32
  %less0 = icmp slt i32 %a0, %b0
  %bit0 = zext i1 %less0 to i32
  %both0 = or i32 %bit0, %b0
  %same0 = icmp eq i32 %both0, %b0
  %a1 = sext i16 0 to i32
  %ones = sub i16 0, 1
  %b1 = zext i16 %ones to i32
  %less1 = icmp slt i32 %a1, %b1
  %bit1 = zext i1 %less1 to i32
  %both1 = or i32 %bit1, %b1
  %same1 = icmp eq i32 %both1, %b1
  %r = zext i1 %less1 to i8
  ret i8 %r
}
