; expect: correct
; Every lane of the base vector is overwritten, so poison may replace undef.
declare <3 x i32> @llvm.vector.insert.v3i32.v2i32(<3 x i32>, <2 x i32>, i64)

define <3 x i32> @src(ptr addrspace(1) %p) {
  %lo = load <2 x i32>, ptr addrspace(1) %p, align 4
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 8
  %hi = load i32, ptr addrspace(1) %q, align 4
  %low = call <3 x i32> @llvm.vector.insert.v3i32.v2i32(<3 x i32> undef, <2 x i32> %lo, i64 0)
  %all = insertelement <3 x i32> %low, i32 %hi, i64 2
  ret <3 x i32> %all
}

define <3 x i32> @tgt(ptr addrspace(1) %p) {
  %lo = load <2 x i32>, ptr addrspace(1) %p, align 4
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 8
  %hi = load i32, ptr addrspace(1) %q, align 4
  %low = call <3 x i32> @llvm.vector.insert.v3i32.v2i32(<3 x i32> poison, <2 x i32> %lo, i64 0)
  %all = insertelement <3 x i32> %low, i32 %hi, i64 2
  ret <3 x i32> %all
}
