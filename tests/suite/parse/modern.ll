source_filename = "a \22b\22.c"
target datalayout = "e-p1:32:32-i64:64-n8:16:32:64-ni:2"
module asm "nop"

%outer = type { %inner, [2 x ptr] }
%inner = type <{ i8, i32 }>
%"un known" = type opaque
$group = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a\00\FF\\", align 1
@"1" = hidden thread_local(initialexec) global %inner <{ i8 -1, i32 u0xFFFF }>, section ".data", comdat($group)
@"\FF" = external addrspace(1) global %"un known"
@floats = global { half, bfloat, float, float, double, x86_fp80, fp128, ppc_fp128 } { half 1.5, bfloat 0xR3F80, float 0x7FF0000020000000, float -0.0, double 0.1, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@wide = global [2 x i129] [i129 -340282366920938463463374607431768211456, i129 s0x0F]
@offset = global i64 sub (i64 ptrtoint (ptr getelementptr inbounds inrange(-1, 2) (i8, ptr @0, i64 1) to i64), i64 ptrtoint (ptr @wide to i64))
@label = global ptr blockaddress(@control, %two)
@alias = weak alias i8, getelementptr (i8, ptr @wide, i64 2)
@chosen = ifunc void (), ptr @resolver

declare i32 @personality(...)
declare noalias ptr @allocate(i64 allocalign, i64) allockind("alloc,zeroed") allocsize(1) memory(read, argmem: none, errnomem: write) "alloc-family"="x"
declare fastcc range(i8 -3, 4) i8 @attributes(ptr byval(%outer) align 4, ptr captures(address, ret: address, provenance) initializes((0, 2), (4, 8)), float nofpclass(nan pzero)) uwtable(sync) vscale_range(2)

define ptr @resolver() {
  ret ptr null
}

define <2 x i8> @values(i8 %x, <2 x i8> %v, float %f, ptr %p) #0 {
  %2 = add nuw nsw i8 %x, -128
  %or = or disjoint i8 %2, 1
  %3 = lshr exact i8 %or, 1
  %c = icmp samesign ult i8 %3, %x
  %t = trunc nuw nsw i8 %x to i1
  %u = uitofp nneg i8 %x to float
  %g = fmul fast float %f, %u
  %h = fneg nnan nsz float %g
  %e = fpext afn float %h to double
  %d = fcmp ninf uno double %e, 1.0e10
  %s = select reassoc i1 %d, float %f, float undef
  %z = freeze float %s
  %a = insertvalue { i8, [2 x i1] } poison, i1 %c, 1, 0
  %b = extractvalue { i8, [2 x i1] } %a, 1
  %q = getelementptr nusw nuw %outer, ptr %p, <2 x i64> <i64 0, i64 1>, i32 0, i32 1
  %n = ptrtoaddr ptr %p to i64
  %i = insertelement <2 x i8> splat (i8 3), i8 %x, i64 0
  %l = extractelement <2 x i8> %i, i32 1
  %r = shufflevector <2 x i8> %v, <2 x i8> %i, <2 x i32> <i32 3, i32 poison>
  ret <2 x i8> %r
}

define void @memory(ptr %p) {
  %a = alloca i32, i64 2, align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !0, !noundef !{}
  store volatile i32 %v, ptr %a
  %c = cmpxchg weak volatile ptr %p, i32 0, i32 %v acq_rel monotonic, align 4
  %r = atomicrmw uinc_wrap ptr %p, i32 1 seq_cst
  fence release
  %n = va_arg ptr %p, i32
  tail call void asm sideeffect "nop", "r"(i32 %n) nounwind [ "tag"(i32 %r, ptr %a) ]
  ret void
}

define i32 @control(i32 %x, ptr %p) personality ptr @personality {
entry:
  switch i32 %x, label %one [
    i32 1, label %"the end"
    i32 2, label %"the end"
  ]
"the end":
  %result = phi i32 [ 0, %entry ], [ 0, %entry ], [ %got, %two ]
  ret i32 %result
one:
  indirectbr ptr %p, [label %two]
two:
  %got = invoke i32 (...) @personality(i8 signext 1) to label %"the end" unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %exception
}

define void @funclets() personality ptr @personality {
  invoke void @funclets() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  unreachable
}

attributes #0 = { nounwind alignstack=16 "key"="value" }

!named = !{!1}
!0 = !{i32 0, i32 5}
!1 = distinct !{!1, null, !"text", ptr @wide}
