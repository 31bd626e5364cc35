; expect: unknown
; The callee may read the local as another type.
declare void @use(ptr)
define void @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i32
  store i32 1, ptr %a, !tbaa !0
  call void @use(ptr %a)
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
