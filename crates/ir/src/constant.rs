//! Operands and constants.

use super::{Metadata, Name, Op, Type, ValueId};
use num_bigint::BigUint;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A parameter or an instruction's result.
    Local(ValueId),
    /// A variable, function, alias or ifunc.
    Global(Name),
    /// The bit pattern of an integer or float of at most 64 bits, zero-extended.
    Bits(u64),
    /// The bit pattern of a wider integer or float.
    WideBits(Arc<BigUint>),
    /// `null`, `zeroinitializer` or `none`.
    Zero,
    Undef,
    Poison,
    /// The elements of a vector, array or struct.
    Aggregate(Arc<[Operand]>),
    Splat(Arc<Operand>),
    /// `c"..."`.
    Bytes(Arc<[u8]>),
    /// A constant expression.
    Expr(Arc<Expr>),
    Asm(Arc<InlineAsm>),
    Metadata(Arc<Metadata>),
    /// `blockaddress`, `dso_local_equivalent`, `no_cfi` and `ptrauth`, as printed.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub op: Op,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub text: Vec<u8>,
    pub constraints: Vec<u8>,
    pub side_effect: bool,
    pub align_stack: bool,
    pub intel: bool,
    pub unwind: bool,
}
