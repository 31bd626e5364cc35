; expect: correct
; Right: the tags name different fields of the same struct type, so the store cannot change the loaded field.
define i32 @src(ptr noundef %p, ptr noundef %q, i32 noundef %x) {
  %a = load i32, ptr %p, align 4, !tbaa !4
  store i32 %x, ptr %q, align 4, !tbaa !5
  %b = load i32, ptr %p, align 4, !tbaa !4
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @tgt(ptr noundef %p, ptr noundef %q, i32 noundef %x) {
  store i32 %x, ptr %q, align 4, !tbaa !5
  ret i32 0
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"pair", !2, i64 0, !2, i64 4}
!4 = !{!3, !2, i64 0}
!5 = !{!3, !2, i64 4}
