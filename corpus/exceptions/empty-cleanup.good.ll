; expect: correct
; Right: the cleanup only writes a dead local and resumes, so the invoke becomes a call.
@lock = global i32 0, align 4

declare void @work()
declare i32 @__gxx_personality_v0(...)

define void @src() personality ptr @__gxx_personality_v0 {
entry:
  %tmp = alloca i32, align 4
  invoke void @work() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 0, ptr %tmp, align 4
  resume { ptr, i32 } %e
}

define void @tgt() personality ptr @__gxx_personality_v0 {
entry:
  call void @work()
  ret void
}
