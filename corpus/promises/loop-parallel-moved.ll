; expect: unknown
; LangRef "llvm.loop.parallel_accesses": the first loop runs once, so it is parallel. The second loads what its last
; iteration stored, and is not. So the pair is wrong.

define void @src(ptr %p) {
  br label %h
h:
  %a = load i8, ptr %p, !llvm.access.group !0
  store i8 1, ptr %p, !llvm.access.group !0
  br i1 true, label %m, label %h, !llvm.loop !1
m:
  br label %k
k:
  %i = phi i8 [0, %m], [%j, %k]
  %v = load i8, ptr %p
  store i8 1, ptr %p
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, 100
  br i1 %c, label %e, label %k
e:
  ret void
}

define void @tgt(ptr %p) {
  br label %h
h:
  %a = load i8, ptr %p, !llvm.access.group !0
  store i8 1, ptr %p, !llvm.access.group !0
  br i1 true, label %m, label %h, !llvm.loop !1
m:
  br label %k
k:
  %i = phi i8 [0, %m], [%j, %k]
  %v = load i8, ptr %p, !llvm.access.group !0
  store i8 1, ptr %p, !llvm.access.group !0
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, 100
  br i1 %c, label %e, label %k, !llvm.loop !3
e:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
!3 = distinct !{!3, !2}
