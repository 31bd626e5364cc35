; expect: incorrect
; The explicit length 2 is the whole vector only at vscale 1, and otherwise the target writes more.
; row: intrinsic vp.*
define void @src(ptr noundef %p, <vscale x 2 x i8> %a) vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  %n = shl i32 %v, 1
  call void @llvm.vp.store.nxv2i8.p0(<vscale x 2 x i8> %a, ptr align 1 %p, <vscale x 2 x i1> splat (i1 true), i32 2)
  ret void
}

define void @tgt(ptr noundef %p, <vscale x 2 x i8> %a) vscale_range(1,16) {
  store <vscale x 2 x i8> %a, ptr %p, align 1
  ret void
}

declare void @llvm.vp.store.nxv2i8.p0(<vscale x 2 x i8>, ptr captures(none), <vscale x 2 x i1>, i32)
declare i32 @llvm.vscale.i32()
