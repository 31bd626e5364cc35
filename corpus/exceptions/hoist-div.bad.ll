; expect: incorrect
; Wrong: for d=0 with @check throwing, src returns 0 from the handler; tgt divides by zero first.
declare void @check(i32)
declare i32 @__gxx_personality_v0(...)

define i32 @src(i32 noundef %x, i32 noundef %d) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @check(i32 %d) to label %ok unwind label %pad
ok:
  %q = udiv i32 %x, %d
  ret i32 %q
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}

define i32 @tgt(i32 noundef %x, i32 noundef %d) personality ptr @__gxx_personality_v0 {
entry:
  %q = udiv i32 %x, %d
  invoke void @check(i32 %d) to label %ok unwind label %pad
ok:
  ret i32 %q
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}
