; expect: incorrect unknown
; If @init unwinds before it writes, the target returns normally and makes undef of bytes that the source leaves alone.
declare void @init(ptr initializes((0, 4)) captures(none) writeonly) memory(argmem: write)
declare i32 @__gxx_personality_v0(...)

define void @src(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @init(ptr %p) to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}

define void @tgt(ptr initializes((0, 4)) %p) personality ptr @__gxx_personality_v0 {
  invoke void @init(ptr %p) to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}
