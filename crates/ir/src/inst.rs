//! Instructions: an operation, its operands, and for a terminator its successors.

use super::{
    Attachment, Attrs, BundleTag, FunctionType, InstExtra, Intrinsic, Metadata, MetadataKind, Name, Operand, Tag, Type,
    Value,
};
use crate::span::Span;
use std::sync::Arc;

/// An index into `Function::values`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(pub u32);

/// An index into `Function::blocks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

#[derive(Clone, Debug)]
pub struct Inst {
    /// Present exactly when `ty` is not void.
    pub result: Option<ValueId>,
    pub ty: Type,
    pub op: Op,
    /// In the order of the text, except where `Op` says otherwise.
    pub operands: Vec<Operand>,
    /// A terminator's successors in the order of the text, or the block of each operand of a phi.
    pub blocks: Vec<BlockId>,
    pub metadata: Vec<Attachment>,
    pub span: Span,
    pub extra: InstExtra,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(BinaryOp, Flags),
    FNeg(Flags),
    Cast(CastOp, Flags),
    ICmp(IntPredicate, Flags),
    FCmp(FloatPredicate, Flags),
    Select(Flags),
    Phi(Flags),
    Freeze,
    ExtractElement,
    InsertElement,
    /// The mask is the third operand.
    ShuffleVector,
    ExtractValue(Vec<u32>),
    InsertValue(Vec<u32>),
    GetElementPtr {
        source: Type,
        flags: Flags,
        in_range: Option<(i64, i64)>,
    },
    /// The element count, if written, is the only operand.
    Alloca {
        allocated: Type,
        align: Option<u64>,
        in_alloca: bool,
        swift_error: bool,
    },
    Load(MemoryAccess),
    /// The value, then the pointer.
    Store(MemoryAccess),
    Fence(Atomic),
    CmpXchg {
        access: MemoryAccess,
        failure: Ordering,
        weak: bool,
    },
    AtomicRmw(AtomicOp, MemoryAccess),
    /// The operands are the arguments.
    Call(Box<Call>),
    /// Successors: normal, unwind.
    Invoke(Box<Call>),
    CallBr(Box<Call>),
    VaArg,
    /// One operand for each clause; `filters` says which are `filter` and not `catch`.
    LandingPad {
        cleanup: bool,
        filters: Vec<bool>,
    },
    Ret,
    /// With an operand, the successors are for true and for false.
    Br,
    /// The value and then each case's constant; the default and then each case's block.
    Switch,
    IndirectBr,
    Resume,
    Unreachable,
    /// `catchswitch`, `catchpad`, `cleanuppad`, `catchret` or `cleanupret`.
    Funclet {
        keyword: &'static str,
        unwinds_to_caller: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    PtrToInt,
    PtrToAddr,
    IntToPtr,
    BitCast,
    AddrSpaceCast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatPredicate {
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    True,
}

/// Poison-generating and fast-math flags. `inbounds` comes with `NUSW`; `fast` is all seven fast-math flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub u16);

impl Flags {
    pub const NUW: Flags = Flags(1);
    pub const NSW: Flags = Flags(1 << 1);
    pub const EXACT: Flags = Flags(1 << 2);
    pub const DISJOINT: Flags = Flags(1 << 3);
    pub const NNEG: Flags = Flags(1 << 4);
    pub const SAMESIGN: Flags = Flags(1 << 5);
    pub const INBOUNDS: Flags = Flags(1 << 6);
    pub const NUSW: Flags = Flags(1 << 7);
    pub const NNAN: Flags = Flags(1 << 8);
    pub const NINF: Flags = Flags(1 << 9);
    pub const NSZ: Flags = Flags(1 << 10);
    pub const ARCP: Flags = Flags(1 << 11);
    pub const CONTRACT: Flags = Flags(1 << 12);
    pub const AFN: Flags = Flags(1 << 13);
    pub const REASSOC: Flags = Flags(1 << 14);

    pub fn has(self, flags: Flags) -> bool {
        self.0 & flags.0 == flags.0
    }
}

/// What an `atomicrmw` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Exchange,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    FAdd,
    FSub,
    FMax,
    FMin,
    FMaximum,
    FMinimum,
    UIncWrap,
    UDecWrap,
    USubCond,
    USubSat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    pub scope: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemoryAccess {
    pub align: Option<u64>,
    pub volatile: bool,
    pub atomic: Option<Atomic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tail {
    None,
    Tail,
    MustTail,
    NoTail,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Operand,
    pub signature: Arc<FunctionType>,
    pub tail: Tail,
    /// `None` is `ccc`.
    pub convention: Option<Name>,
    pub flags: Flags,
    pub attrs: Attrs,
    pub ret_attrs: Attrs,
    /// One for each argument.
    pub arg_attrs: Vec<Attrs>,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: Tag<BundleTag>,
    pub operands: Vec<Operand>,
}

impl Op {
    pub fn is_terminator(&self) -> bool {
        match self {
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Resume | Op::Unreachable => true,
            Op::Invoke(_) | Op::CallBr(_) => true,
            Op::Funclet { keyword, .. } => !keyword.ends_with("pad"),
            _ => false,
        }
    }

    pub fn is_atomic(&self) -> bool {
        match self {
            Op::Load(access) | Op::Store(access) => access.atomic.is_some(),
            op => matches!(op, Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..)),
        }
    }

    /// The poison-generating and fast-math flags.
    pub fn flags(&self) -> Flags {
        match self {
            Op::Binary(_, flags) | Op::Cast(_, flags) | Op::ICmp(_, flags) | Op::FCmp(_, flags) => *flags,
            Op::FNeg(flags) | Op::Select(flags) | Op::Phi(flags) | Op::GetElementPtr { flags, .. } => *flags,
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => call.flags,
            _ => Flags::default(),
        }
    }
}

impl Inst {
    pub fn call(&self) -> Option<&Call> {
        match &self.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => Some(call),
            _ => None,
        }
    }

    /// Every operand, the callee and bundle operands included.
    pub fn uses(&self) -> impl Iterator<Item = &Operand> {
        let of_call = self.call().into_iter().flat_map(|call| {
            std::iter::once(&call.callee).chain(call.bundles.iter().flat_map(|bundle| &bundle.operands))
        });
        self.operands.iter().chain(of_call)
    }

    /// The intrinsic that it calls, if the table lists that.
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        match &self.call()?.callee.value {
            Value::Global(name) => Intrinsic::of(name),
            _ => None,
        }
    }

    /// Whether it is an atomic instruction, or a copy or fill of atomic elements.
    pub fn is_atomic(&self) -> bool {
        use Intrinsic::{AtomicMemCpy, AtomicMemMove, AtomicMemSet};
        self.op.is_atomic() || matches!(self.intrinsic(), Some(AtomicMemCpy | AtomicMemMove | AtomicMemSet))
    }

    pub fn attachment(&self, kind: MetadataKind) -> Option<&Metadata> {
        self.metadata.iter().find(|(tag, _)| tag.is(kind)).map(|(_, node)| node)
    }
}
