; expect: unknown incorrect
; A caller that inlines the function branches on the selector that it resumes with.
declare void @work()
declare i32 @personality(...)
@type = external constant ptr
define void @src_poison() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
pad:
  %whole = landingpad { ptr, i32 } cleanup catch ptr @type
  %thrown = extractvalue { ptr, i32 } %whole, 0
  %selector = extractvalue { ptr, i32 } %whole, 1
  %part = insertvalue { ptr, i32 } poison, ptr %thrown, 0
  %again = insertvalue { ptr, i32 } %part, i32 %selector, 1
  resume { ptr, i32 } %again
done:
  ret void
}

define void @tgt_poison() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
pad:
  %whole = landingpad { ptr, i32 } cleanup catch ptr @type
  %thrown = extractvalue { ptr, i32 } %whole, 0
  %selector = extractvalue { ptr, i32 } %whole, 1
  %part = insertvalue { ptr, i32 } poison, ptr %thrown, 0
  %again = insertvalue { ptr, i32 } %part, i32 %selector, 1
  resume { ptr, i32 } %part
done:
  ret void
}

define void @src_other() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
pad:
  %whole = landingpad { ptr, i32 } cleanup catch ptr @type
  %thrown = extractvalue { ptr, i32 } %whole, 0
  %selector = extractvalue { ptr, i32 } %whole, 1
  %part = insertvalue { ptr, i32 } poison, ptr %thrown, 0
  %again = insertvalue { ptr, i32 } %part, i32 %selector, 1
  resume { ptr, i32 } %again
done:
  ret void
}

define void @tgt_other() personality ptr @personality {
  invoke void @work() to label %done unwind label %pad
pad:
  %whole = landingpad { ptr, i32 } cleanup catch ptr @type
  %thrown = extractvalue { ptr, i32 } %whole, 0
  %selector = extractvalue { ptr, i32 } %whole, 1
  %part = insertvalue { ptr, i32 } poison, ptr %thrown, 0
  %again = insertvalue { ptr, i32 } %part, i32 7, 1
  resume { ptr, i32 } %again
done:
  ret void
}
