; expect: correct
; A clause that repeats an earlier one never matches.
@A = external constant i8
@B = external constant i8
declare void @tick()
declare i32 @personality(...)

define i32 @src() personality ptr @personality {
  invoke void @tick() to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B catch ptr @A
  %id = extractvalue { ptr, i32 } %e, 1
  ret i32 %id
}

define i32 @tgt() personality ptr @personality {
  invoke void @tick() to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B
  %id = extractvalue { ptr, i32 } %e, 1
  ret i32 %id
}
