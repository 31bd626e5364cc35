; expect: incorrect
; Wrong: when @first returns and @second throws, src returns 2 and tgt returns the stale stage 1.
declare void @first()
declare void @second()
declare i32 @__gxx_personality_v0(...)

define i32 @src() personality ptr @__gxx_personality_v0 {
entry:
  %slot = alloca i32, align 4
  store i32 1, ptr %slot, align 4
  invoke void @first() to label %next unwind label %pad
next:
  store i32 2, ptr %slot, align 4
  invoke void @second() to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %stage = load i32, ptr %slot, align 4
  ret i32 %stage
}

define i32 @tgt() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @first() to label %next unwind label %pad
next:
  invoke void @second() to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %stage = phi i32 [ 1, %entry ], [ 1, %next ]
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 %stage
}
