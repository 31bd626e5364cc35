; expect: correct
; The cleanup only writes a local that nothing reads, so the invoke can be a call.
declare i32 @__CxxFrameHandler3(...)
@failed = global i32 0
declare void @work()

define void @src() personality ptr @__CxxFrameHandler3 {
entry:
  %note = alloca i32
  invoke void @work() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  store i32 1, ptr %note
  cleanupret from %pad unwind to caller
done:
  ret void
}

define void @tgt() personality ptr @__CxxFrameHandler3 {
entry:
  call void @work()
  ret void
}
