//! Types. They are self-contained, so types of different modules can be compared.

use super::Name;
use llrefine_num::FloatFormat;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(FloatKind),
    /// A pointer into this address space.
    Ptr(u32),
    Vector {
        len: u32,
        scalable: bool,
        elem: Arc<Type>,
    },
    Array {
        len: u64,
        elem: Arc<Type>,
    },
    Struct(Arc<StructType>),
    Function(Arc<FunctionType>),
    Label,
    Metadata,
    Token,
    /// `x86_amx` and target extension types, as printed.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub name: Option<Name>,
    pub fields: Vec<Type>,
    pub packed: bool,
    pub opaque: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub ret: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

impl FloatKind {
    /// Its IEEE 754 format, if it has one.
    pub fn format(self) -> Option<FloatFormat> {
        match self {
            FloatKind::Half => Some(FloatFormat::Half),
            FloatKind::BFloat => Some(FloatFormat::BFloat),
            FloatKind::Float => Some(FloatFormat::Single),
            FloatKind::Double => Some(FloatFormat::Double),
            FloatKind::Fp128 => Some(FloatFormat::Quad),
            FloatKind::X86Fp80 | FloatKind::PpcFp128 => None,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Float => 32,
            FloatKind::Double => 64,
            FloatKind::X86Fp80 => 80,
            FloatKind::Fp128 | FloatKind::PpcFp128 => 128,
        }
    }
}

impl Type {
    /// The element type of a vector; any other type itself.
    pub fn scalar(&self) -> &Type {
        match self {
            Type::Vector { elem, .. } => elem,
            other => other,
        }
    }

    /// `scalar`, in a vector of this one's length if this is a vector.
    pub fn with_scalar(&self, scalar: Type) -> Type {
        match self {
            Type::Vector { len, scalable, .. } => {
                Type::Vector { len: *len, scalable: *scalable, elem: Arc::new(scalar) }
            }
            _ => scalar,
        }
    }

    /// Whether a value of this type has a size in memory, which may be scalable.
    pub fn is_sized(&self) -> bool {
        match self {
            Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Vector { .. } | Type::Other(_) => true,
            Type::Array { elem, .. } => elem.is_sized(),
            Type::Struct(body) => !body.opaque && body.fields.iter().all(Type::is_sized),
            Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token => false,
        }
    }

    /// Whether this is, or holds, a scalable vector.
    pub fn is_scalable(&self) -> bool {
        match self {
            Type::Vector { scalable, .. } => *scalable,
            Type::Array { elem, .. } => elem.is_scalable(),
            Type::Struct(body) => body.fields.iter().any(Type::is_scalable),
            _ => false,
        }
    }
}
