; llrefine passes initializes-before-unwind.ll --passes=function-attrs --opt opt-22
;
; FunctionAttrs infers `initializes` from an `invoke` whose exception is caught.
; LangRef "initializes": a callee that unwinds need not have written, and the bytes then become undef when this function returns.
declare void @init(ptr initializes((0, 4)) captures(none) writeonly) memory(argmem: write)
declare i32 @__gxx_personality_v0(...)

define void @try_init(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @init(ptr %p) to label %done unwind label %caught
done:
  ret void
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}
