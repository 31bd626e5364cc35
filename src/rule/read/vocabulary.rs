//! The operators, functions and instructions of rules, by their spellings.

use crate::rule::syntax::{Function, Kind, Limit, Operation, Predicate};
use llrefine_ir::parse::intrinsic;
use llrefine_ir::{BinaryOp, CastOp, IntPredicate};
use llrefine_ir::{BinaryOp::*, CastOp::*, IntPredicate::*};

/// The precedence of `|`, the loosest operator that an instruction's operand may have.
pub const ARITHMETIC: u8 = 4;
/// The precedence of comparisons, which is what `!` applies to. Unlike in C, `a & b == 0` compares `a & b`.
pub const COMPARISON: u8 = 3;
/// The precedence of `+` and `-`.
pub const SUM: u8 = 8;

const fn binary(op: BinaryOp) -> Kind {
    Kind::Number(Function::Binary(op))
}

const fn compare(predicate: IntPredicate) -> Kind {
    Kind::Condition(Predicate::Compare(predicate))
}

/// Each with its precedence. A spelling comes before those that it starts with.
pub static OPERATORS: [(&str, u8, Kind); 29] = [
    ("||", 1, Kind::Condition(Predicate::Or)),
    ("&&", 2, Kind::Condition(Predicate::And)),
    ("u>>", 7, binary(LShr)),
    (">>", 7, binary(AShr)),
    ("<<", 7, binary(Shl)),
    ("==", 3, compare(Eq)),
    ("!=", 3, compare(Ne)),
    ("u<=", 3, compare(Ule)),
    ("u>=", 3, compare(Uge)),
    ("u<", 3, compare(Ult)),
    ("u>", 3, compare(Ugt)),
    ("<=u", 3, compare(Ule)),
    (">=u", 3, compare(Uge)),
    ("<u", 3, compare(Ult)),
    (">u", 3, compare(Ugt)),
    ("<=", 3, compare(Sle)),
    (">=", 3, compare(Sge)),
    ("<", 3, compare(Slt)),
    (">", 3, compare(Sgt)),
    ("|", 4, binary(Or)),
    ("^", 5, binary(Xor)),
    ("&", 6, binary(And)),
    ("+", 8, binary(Add)),
    ("-", 8, binary(Sub)),
    ("*", 9, binary(Mul)),
    ("/u", 9, binary(UDiv)),
    ("%u", 9, binary(URem)),
    ("/", 9, binary(SDiv)),
    ("%", 9, binary(SRem)),
];

pub const LIMITS: [(&str, Limit); 3] =
    [("SIGNED_MIN", Limit::SignedMin), ("SIGNED_MAX", Limit::SignedMax), ("UNSIGNED_MAX", Limit::UnsignedMax)];

/// Each with the number of its arguments.
pub static FUNCTIONS: [(&str, usize, Kind); 56] = {
    use {Function::*, Kind::*, Predicate::*};
    [
        ("abs", 1, Number(Abs)),
        ("max", 2, Number(MinMax("smax"))),
        ("min", 2, Number(MinMax("smin"))),
        ("smax", 2, Number(MinMax("smax"))),
        ("smin", 2, Number(MinMax("smin"))),
        ("umax", 2, Number(MinMax("umax"))),
        ("umin", 2, Number(MinMax("umin"))),
        ("lshr", 2, binary(LShr)),
        ("ashr", 2, binary(AShr)),
        ("udiv", 2, binary(UDiv)),
        ("urem", 2, binary(URem)),
        ("zext", 1, Number(Cast(ZExt))),
        ("sext", 1, Number(Cast(SExt))),
        ("trunc", 1, Number(Cast(Trunc))),
        ("fpext", 1, Number(Cast(FpExt))),
        ("fptrunc", 1, Number(Cast(FpTrunc))),
        ("ZExtOrTrunc", 1, Number(ZExtOrTrunc)),
        ("width", 1, Number(Width)),
        ("log2", 1, Number(Log2)),
        ("countLeadingZeros", 1, Number(Count("ctlz"))),
        ("countTrailingZeros", 1, Number(Count("cttz"))),
        ("countPopulation", 1, Number(Count("ctpop"))),
        ("ctlz", 1, Number(Count("ctlz"))),
        ("cttz", 1, Number(Count("cttz"))),
        ("ctpop", 1, Number(Count("ctpop"))),
        ("ComputeNumSignBits", 1, Number(SignBits)),
        ("computeKnownZeroBits", 1, Number(KnownZero)),
        ("computeKnownOneBits", 1, Number(KnownOne)),
        ("isPowerOf2", 1, Condition(PowerOf2)),
        ("isPowerOf2OrZero", 1, Condition(PowerOf2OrZero)),
        ("isSignBit", 1, Condition(SignBit)),
        ("isSignMask", 1, Condition(SignBit)),
        ("isShiftedMask", 1, Condition(ShiftedMask)),
        ("isMask", 1, Condition(Mask)),
        ("isKnownNonZero", 1, Condition(Sign(Ne))),
        ("isKnownNegative", 1, Condition(Sign(Slt))),
        ("isKnownNonNegative", 1, Condition(Sign(Sge))),
        ("isKnownPositive", 1, Condition(Sign(Sgt))),
        ("MaskedValueIsZero", 2, Condition(MaskedValueIsZero)),
        ("haveNoCommonBitsSet", 2, Condition(MaskedValueIsZero)),
        ("WillNotOverflowSignedAdd", 2, Condition(NoOverflow("sadd.with.overflow"))),
        ("WillNotOverflowSignedSub", 2, Condition(NoOverflow("ssub.with.overflow"))),
        ("WillNotOverflowSignedMul", 2, Condition(NoOverflow("smul.with.overflow"))),
        ("WillNotOverflowSignedShl", 2, Condition(NoShiftOverflow(AShr))),
        ("WillNotOverflowUnsignedAdd", 2, Condition(NoOverflow("uadd.with.overflow"))),
        ("WillNotOverflowUnsignedSub", 2, Condition(NoOverflow("usub.with.overflow"))),
        ("WillNotOverflowUnsignedMul", 2, Condition(NoOverflow("umul.with.overflow"))),
        ("WillNotOverflowUnsignedShl", 2, Condition(NoShiftOverflow(LShr))),
        ("isNaN", 1, Condition(FloatClass(0x003))),
        ("isInfinity", 1, Condition(FloatClass(0x204))),
        ("isFinite", 1, Condition(FloatClass(0x1f8))),
        ("isNormal", 1, Condition(FloatClass(0x108))),
        ("isNegZero", 1, Condition(FloatClass(0x020))),
        ("isPosZero", 1, Condition(FloatClass(0x040))),
        ("hasOneUse", 1, Condition(OneUse)),
        ("isConstant", 1, Condition(IsConstant)),
    ]
};

/// The instructions that are a word and then their operands, each with the number of these.
pub fn instruction(word: &str) -> Option<(Operation, usize)> {
    Some(match word {
        "fneg" => (Operation::FNeg, 1),
        "freeze" => (Operation::Freeze, 1),
        "ZExtOrTrunc" => (Operation::ZExtOrTrunc, 1),
        "icmp" => (Operation::ICmp(Eq), 2),
        "fcmp" => (Operation::FCmp(llrefine_ir::FloatPredicate::False), 2),
        "select" => (Operation::Select, 3),
        "extractelement" => (Operation::ExtractElement, 2),
        "insertelement" => (Operation::InsertElement, 3),
        "shufflevector" => (Operation::Shuffle(vec![]), 2),
        "extractvalue" => (Operation::ExtractValue(vec![]), 1),
        "insertvalue" => (Operation::InsertValue(vec![]), 2),
        "assume_non_poison" => (Operation::AssumeNonPoison, 1),
        "getelementptr" => (Operation::GetElementPtr(None), 1),
        "ret" => (Operation::Ret, 1),
        _ => match (BinaryOp::from_keyword(word), CastOp::from_keyword(word)) {
            (Some(op), _) => (Operation::Binary(op), 2),
            (_, Some(op)) => (Operation::Cast(op), 1),
            _ => return intrinsic(&intrinsic_name(word)),
        },
    })
}

/// The intrinsic of this name, if it works on numbers alone.
pub fn intrinsic(name: &str) -> Option<(Operation, usize)> {
    let pattern = intrinsic::pattern(name).filter(|pattern| pattern.chars().all(|c| "IJFXYbcemofv1".contains(c)))?;
    (pattern.len() > 1)
        .then(|| (Operation::Intrinsic { name: name.into(), pattern, suffixes: vec![] }, pattern.len() - 1))
}

/// LLVM's name for what Alive2 calls `sadd_overflow`, `reduce_add` or `fmax`.
fn intrinsic_name(word: &str) -> String {
    match word {
        "fmax" | "fmin" => format!("{}num", &word[1..]),
        "fmaximum" | "fminimum" | "fmaximumnum" | "fminimumnum" | "ftrunc" => word[1..].into(),
        _ if word.starts_with("reduce_") => format!("vector.{}", word.replace('_', ".")),
        _ if word.ends_with("_overflow") => word.replace('_', ".with."),
        _ => word.replace('_', "."),
    }
}
