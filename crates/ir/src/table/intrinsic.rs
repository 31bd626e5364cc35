//! The rows for intrinsics. An opaque one is a call to an unknown function, with the attributes that it is declared with.

use super::Listed;
use crate::parse::intrinsic::base_name;

super::table! {
    /// An intrinsic, by its name without `llvm.` and without its suffixes of types.
    Intrinsic {
        Modelled, INSTRUCTION, "Bit Manipulation Intrinsics" => {
            BitReverse = "bitreverse", ByteSwap = "bswap", CarrylessMultiply = "clmul", CountOnes = "ctpop",
            CountLeadingZeros = "ctlz", CountTrailingZeros = "cttz", FunnelShiftLeft = "fshl", FunnelShiftRight = "fshr",
        }
        Modelled, INSTRUCTION, "Standard C/C++ Library Intrinsics" => {
            Abs = "abs", SMax = "smax", SMin = "smin", UMax = "umax", UMin = "umin", SCmp = "scmp", UCmp = "ucmp",
            MemCpy = "memcpy" | "memcpy.inline", MemMove = "memmove", MemSet = "memset" | "memset.inline",
            AtomicMemCpy = "memcpy.element.unordered.atomic", AtomicMemMove = "memmove.element.unordered.atomic",
            AtomicMemSet = "memset.element.unordered.atomic",
            FAbs = "fabs", CopySign = "copysign", Sqrt = "sqrt", Fma = "fma", Ldexp = "ldexp", Frexp = "frexp",
            Floor = "floor", Ceil = "ceil", Trunc = "trunc", Round = "round", RoundEven = "roundeven" | "rint" | "nearbyint",
            LRint = "lrint" | "llrint", LRound = "lround" | "llround", Powi = "powi",
            MinNum = "minnum", MaxNum = "maxnum", Minimum = "minimum", Maximum = "maximum",
            MinimumNum = "minimumnum", MaximumNum = "maximumnum",
            Transcendental = "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh"
                | "pow" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10",
        }
        Modelled, INSTRUCTION, "Arithmetic with Overflow Intrinsics" => {
            SAddWithOverflow = "sadd.with.overflow", UAddWithOverflow = "uadd.with.overflow",
            SSubWithOverflow = "ssub.with.overflow", USubWithOverflow = "usub.with.overflow",
            SMulWithOverflow = "smul.with.overflow", UMulWithOverflow = "umul.with.overflow",
        }
        Modelled, INSTRUCTION, "Saturation Arithmetic Intrinsics" => {
            SAddSat = "sadd.sat", UAddSat = "uadd.sat", SSubSat = "ssub.sat", USubSat = "usub.sat",
            SShlSat = "sshl.sat", UShlSat = "ushl.sat", FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat",
        }
        Modelled, INSTRUCTION, "Fixed Point Arithmetic Intrinsics" => {
            SMulFix = "smul.fix", UMulFix = "umul.fix", SMulFixSat = "smul.fix.sat", UMulFixSat = "umul.fix.sat",
            SDivFix = "sdiv.fix", UDivFix = "udiv.fix", SDivFixSat = "sdiv.fix.sat", UDivFixSat = "udiv.fix.sat",
        }
        Modelled, INSTRUCTION, "Specialized Arithmetic Intrinsics" => {
            Canonicalize = "canonicalize", FMulAdd = "fmuladd", IsFpClass = "is.fpclass",
            ToHalf = "convert.to.fp16", FromHalf = "convert.from.fp16", ArithmeticFence = "arithmetic.fence",
        }
        Modelled, INSTRUCTION, "Constrained Floating-Point Intrinsics" => { Constrained = "experimental.constrained.*" }
        Modelled, INSTRUCTION, "Vector Reduction Intrinsics" => {
            ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul", ReduceAnd = "vector.reduce.and",
            ReduceOr = "vector.reduce.or", ReduceXor = "vector.reduce.xor", ReduceSMax = "vector.reduce.smax",
            ReduceSMin = "vector.reduce.smin", ReduceUMax = "vector.reduce.umax", ReduceUMin = "vector.reduce.umin",
            ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul", ReduceFMax = "vector.reduce.fmax",
            ReduceFMin = "vector.reduce.fmin", ReduceFMaximum = "vector.reduce.fmaximum",
            ReduceFMinimum = "vector.reduce.fminimum",
        }
        Modelled, INSTRUCTION, "Vector Manipulation Intrinsics" => {
            VectorExtract = "vector.extract", VectorInsert = "vector.insert", VectorReverse = "vector.reverse",
            SpliceLeft = "vector.splice.left" | "vector.splice", SpliceRight = "vector.splice.right",
            Interleave = "vector.interleave*", Deinterleave = "vector.deinterleave*", StepVector = "stepvector",
            ActiveLaneMask = "get.active.lane.mask", TrailingZeroLanes = "experimental.cttz.elts",
        }
        Modelled, INSTRUCTION, "Vector Predication Intrinsics" => {
            VectorPredication = "vp.*" | "experimental.vp.*",
            VectorLength = "experimental.get.vector.length",
        }
        Modelled, INSTRUCTION, "Masked Vector Load and Store Intrinsics" => {
            MaskedLoad = "masked.load", MaskedStore = "masked.store", MaskedGather = "masked.gather",
            MaskedScatter = "masked.scatter", ExpandLoad = "masked.expandload", CompressStore = "masked.compressstore",
        }
        Modelled, INSTRUCTION, "Memory Use Markers" => {
            LifetimeStart = "lifetime.start", LifetimeEnd = "lifetime.end",
            LaunderInvariantGroup = "launder.invariant.group", StripInvariantGroup = "strip.invariant.group",
            NoAliasScopeDecl = "experimental.noalias.scope.decl",
        }
        Modelled, INSTRUCTION, "Variable Argument Handling Intrinsics" => {
            VaStart = "va_start", VaEnd = "va_end", VaCopy = "va_copy",
        }
        Modelled, INSTRUCTION, "General Intrinsics" => {
            Assume = "assume" | "assert", Expect = "expect", ExpectWithProbability = "expect.with.probability",
            SsaCopy = "ssa.copy", IsConstant = "is.constant", ObjectSize = "objectsize", PtrMask = "ptrmask",
            ThreadLocalAddress = "threadlocal.address", AllowCheck = "allow.runtime.check" | "allow.ubsan.check",
            Trap = "trap" | "ubsantrap" | "debugtrap", SideEffect = "sideeffect", TypeIdFor = "eh.typeid.for",
            StackSave = "stacksave", StackRestore = "stackrestore",
            VScale = "vscale",
        }
        Modelled, INSTRUCTION, "Intrinsic Functions" => { X86 = "x86.*", Neon = "aarch64.neon.*" | "arm.neon.*" }
        Ignored, INSTRUCTION, "General Intrinsics" => {
            Debug = "dbg.*",
            Hint = "prefetch" | "donothing" | "var.annotation" | "fake.use" | "pseudoprobe",
        }
        Opaque, INSTRUCTION, "Code Generator Intrinsics" => {
            Frame = "addressofreturnaddress" | "frameaddress" | "get.dynamic.area.offset" | "localaddress"
                | "localescape" | "localrecover" | "returnaddress" | "sponentry" | "stackaddress"
                | "swift.async.context.addr",
            Machine = "clear_cache" | "pcmarker" | "read_register" | "read_volatile_register" | "write_register"
                | "readcyclecounter" | "readsteadycounter" | "reloc.none" | "stackguard" | "stackprotector"
                | "thread.pointer" | "callbr.landingpad" | "icall.branch.funnel" | "load.relative"
                | "adjust.trampoline" | "init.trampoline" | "call.preallocated.*" | "ptrauth.*" | "protected.field.ptr",
            FloatEnvironment = "get.fpenv" | "set.fpenv" | "reset.fpenv" | "get.fpmode" | "set.fpmode" | "reset.fpmode"
                | "get.rounding" | "set.rounding",
            HardwareLoop = "loop.decrement*" | "set.loop.iterations" | "start.loop.iterations"
                | "test.set.loop.iterations" | "test.start.loop.iterations",
        }
        Opaque, INSTRUCTION, "Intrinsic Functions" => {
            Arithmetic = "fptrunc.round" | "modf" | "sincos" | "sincospi" | "matrix.*" | "vector.partial.reduce.*",
            Convergence = "experimental.convergence.*",
            Coroutine = "coro.*",
            Experimental = "experimental.*",
            Instrumentation = "alloc.token.id" | "allow.sanitize.*" | "annotation" | "ptr.annotation"
                | "codeview.annotation" | "asan.*" | "hwasan.*" | "instrprof.*" | "xray.*" | "preserve.*",
            Invariant = "invariant.start" | "invariant.end",
            Runtime = "eh.*" | "seh.*" | "gcread" | "gcroot" | "gcwrite" | "objc.*" | "type.*" | "public.type.test",
            Target = "aarch64.*" | "amdgcn.*" | "arm.*" | "bpf.*" | "dx.*" | "hexagon.*" | "loongarch.*" | "mips.*"
                | "nvvm.*" | "ppc.*" | "r600.*" | "riscv.*" | "s390.*" | "spv.*" | "ve.*" | "wasm.*" | "xcore.*",
            LoopDependence = "loop.dependence.*",
        }
    }
}

impl Intrinsic {
    /// The row of a function, from its whole name without the `@`, such as `llvm.ctlz.v4i32`.
    pub fn of(function: &str) -> Option<Intrinsic> {
        // A target's own word may look like a type, as in `llvm.nvvm.f2i.rn`.
        Intrinsic::named(base_name(function)?).or_else(|| Intrinsic::named(function.strip_prefix("llvm.")?))
    }

    /// Whether a name is reserved for intrinsics, be it in the table or not.
    pub fn reserves(function: &str) -> bool {
        function.starts_with("llvm.")
    }
}
