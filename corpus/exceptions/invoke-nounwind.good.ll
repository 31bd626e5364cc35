; expect: correct
; Right: @work is nounwind, so the handler is dead and the invoke becomes a call.
declare i32 @work(i32) nounwind
declare i32 @__gxx_personality_v0(...)

define i32 @src(i32 noundef %x) personality ptr @__gxx_personality_v0 {
entry:
  %r = invoke i32 @work(i32 %x) to label %ok unwind label %pad
ok:
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 -1
}

define i32 @tgt(i32 noundef %x) personality ptr @__gxx_personality_v0 {
entry:
  %r = call i32 @work(i32 %x)
  ret i32 %r
}
