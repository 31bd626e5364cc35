//! The keywords of operations, flags and linkages: one table for both the parser and the printer.

use super::{
    AtomicOp, Attr, BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, IntPredicate, Linkage, Listed, Op, Ordering,
};

macro_rules! keywords {
    ($ty:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $ty {
            pub fn keyword(self) -> &'static str {
                match self { $($ty::$variant => $word),* }
            }

            pub fn from_keyword(word: &str) -> Option<$ty> {
                match word { $($word => Some($ty::$variant),)* _ => None }
            }
        }
    };
}

keywords! { BinaryOp {
    Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
    Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
    FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
}}

keywords! { CastOp {
    Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
    FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
    PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
    BitCast = "bitcast", AddrSpaceCast = "addrspacecast",
}}

keywords! { IntPredicate {
    Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
    Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
}}

keywords! { FloatPredicate {
    False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
    Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
}}

keywords! { AtomicOp {
    Exchange = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
    Max = "max", Min = "min", UMax = "umax", UMin = "umin", FAdd = "fadd", FSub = "fsub",
    FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
    UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
}}

keywords! { Ordering {
    Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
    AcqRel = "acq_rel", SeqCst = "seq_cst",
}}

keywords! { FloatKind {
    Half = "half", BFloat = "bfloat", Float = "float", Double = "double",
    X86Fp80 = "x86_fp80", Fp128 = "fp128", PpcFp128 = "ppc_fp128",
}}

keywords! { Linkage {
    External = "external", Private = "private", Internal = "internal", AvailableExternally = "available_externally",
    LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr", Weak = "weak", WeakOdr = "weak_odr", Common = "common",
    Appending = "appending", ExternWeak = "extern_weak",
}}

/// The classes of `nofpclass`, wider ones first.
pub const FLOAT_CLASSES: [(&str, u64); 16] = [
    ("all", 0x3ff),
    ("nan", 0x3),
    ("snan", 0x1),
    ("qnan", 0x2),
    ("inf", 0x204),
    ("ninf", 0x4),
    ("pinf", 0x200),
    ("zero", 0x60),
    ("nzero", 0x20),
    ("pzero", 0x40),
    ("sub", 0x90),
    ("nsub", 0x10),
    ("psub", 0x80),
    ("norm", 0x108),
    ("nnorm", 0x8),
    ("pnorm", 0x100),
];

impl Flags {
    /// All seven fast-math flags.
    pub const FAST: Flags = Flags(0x7f << 8);

    /// In the order of printing. A keyword comes before those that it implies.
    pub const KEYWORDS: [(&'static str, Flags); 16] = [
        ("inbounds", Flags(Flags::INBOUNDS.0 | Flags::NUSW.0)),
        ("nusw", Flags::NUSW),
        ("nuw", Flags::NUW),
        ("nsw", Flags::NSW),
        ("exact", Flags::EXACT),
        ("disjoint", Flags::DISJOINT),
        ("nneg", Flags::NNEG),
        ("samesign", Flags::SAMESIGN),
        ("fast", Flags::FAST),
        ("reassoc", Flags::REASSOC),
        ("nnan", Flags::NNAN),
        ("ninf", Flags::NINF),
        ("nsz", Flags::NSZ),
        ("arcp", Flags::ARCP),
        ("contract", Flags::CONTRACT),
        ("afn", Flags::AFN),
    ];
}

impl BinaryOp {
    pub fn allowed_flags(self) -> Flags {
        match self {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => Flags(Flags::NUW.0 | Flags::NSW.0),
            BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr => Flags::EXACT,
            BinaryOp::Or => Flags::DISJOINT,
            BinaryOp::URem | BinaryOp::SRem | BinaryOp::And | BinaryOp::Xor => Flags::default(),
            BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => Flags::FAST,
        }
    }
}

impl CastOp {
    pub fn allowed_flags(self) -> Flags {
        match self {
            CastOp::Trunc => Flags(Flags::NUW.0 | Flags::NSW.0),
            CastOp::ZExt | CastOp::UiToFp => Flags::NNEG,
            CastOp::FpTrunc | CastOp::FpExt => Flags::FAST,
            _ => Flags::default(),
        }
    }
}

impl Attr {
    /// Empty for a string attribute.
    pub fn keyword(&self) -> &'static str {
        self.kind().map_or("", Listed::name)
    }
}

impl Op {
    pub fn keyword(&self) -> &'static str {
        match self {
            Op::Binary(op, _) => op.keyword(),
            Op::FNeg(_) => "fneg",
            Op::Cast(op, _) => op.keyword(),
            Op::ICmp(..) => "icmp",
            Op::FCmp(..) => "fcmp",
            Op::Select(_) => "select",
            Op::Phi(_) => "phi",
            Op::Freeze => "freeze",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::GetElementPtr { .. } => "getelementptr",
            Op::Alloca { .. } => "alloca",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::Fence(_) => "fence",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::AtomicRmw(..) => "atomicrmw",
            Op::Call(_) => "call",
            Op::Invoke(_) => "invoke",
            Op::CallBr(_) => "callbr",
            Op::VaArg => "va_arg",
            Op::LandingPad { .. } => "landingpad",
            Op::Ret => "ret",
            Op::Br => "br",
            Op::Switch => "switch",
            Op::IndirectBr => "indirectbr",
            Op::Resume => "resume",
            Op::Unreachable => "unreachable",
            Op::Funclet { keyword, .. } => keyword,
        }
    }
}
