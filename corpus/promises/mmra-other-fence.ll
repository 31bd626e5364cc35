; expect: unknown
; LangRef "mmra Metadata" relaxes ordering. So the pair is wrong.
declare void @f()

define void @src() {
  fence release, !mmra !0
  call void @f()
  fence release
  ret void
}

define void @tgt() {
  fence release, !mmra !0
  call void @f()
  fence release, !mmra !0
  ret void
}

!0 = !{!"as", !"local"}
