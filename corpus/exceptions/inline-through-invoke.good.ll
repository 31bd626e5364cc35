; expect: correct
; Right: inlining at an invoke turns both calls of the callee into invokes of the same landing pad.
@failed = global i32 0, align 4

declare void @step(i32)
declare i32 @__gxx_personality_v0(...)

define internal void @both() {
  call void @step(i32 0)
  call void @step(i32 1)
  ret void
}

define void @src() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @both() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @failed, align 4
  resume { ptr, i32 } %e
}

define void @tgt() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @step(i32 0) to label %mid unwind label %pad
mid:
  invoke void @step(i32 1) to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr @failed, align 4
  resume { ptr, i32 } %e
}
