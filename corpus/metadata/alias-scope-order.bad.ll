; expect: incorrect
; When the branch is not taken, both accesses are in one instance of the scope and overlap.
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
define i32 @src(ptr %p, i1 noundef %c) {
e:
  store i32 1, ptr %p
  br i1 %c, label %t, label %x
t:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %x
x:
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p, i1 noundef %c) {
e:
  store i32 1, ptr %p, !alias.scope !2
  br i1 %c, label %t, label %x
t:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %x
x:
  %v = load i32, ptr %p, !noalias !2
  ret i32 %v
}
