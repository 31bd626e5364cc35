//! Printing types.

use super::list;
use crate::name::Spelled;
use crate::{FunctionType, StructType, Type};
use std::fmt::{Display, Formatter, Result};

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Float(kind) => f.write_str(kind.keyword()),
            Type::Ptr(0) => f.write_str("ptr"),
            Type::Ptr(space) => write!(f, "ptr addrspace({space})"),
            Type::Vector { len, scalable: true, elem } => write!(f, "<vscale x {len} x {elem}>"),
            Type::Vector { len, elem, .. } => write!(f, "<{len} x {elem}>"),
            Type::Array { len, elem } => write!(f, "[{len} x {elem}]"),
            Type::Struct(body) => match &body.name {
                Some(name) => write!(f, "%{}", Spelled(name)),
                None => StructBody(body).fmt(f),
            },
            Type::Function(signature) => signature.fmt(f),
            Type::Label => f.write_str("label"),
            Type::Metadata => f.write_str("metadata"),
            Type::Token => f.write_str("token"),
            Type::Other(text) => f.write_str(text),
        }
    }
}

impl Display for FunctionType {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{} (", self.ret)?;
        list(&self.params).fmt(f)?;
        f.write_str(match (self.variadic, self.params.is_empty()) {
            (false, _) => ")",
            (true, true) => "...)",
            (true, false) => ", ...)",
        })
    }
}

pub(super) struct StructBody<'a>(pub &'a StructType);

impl Display for StructBody<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.0.opaque {
            return f.write_str("opaque");
        }
        let pad = if self.0.fields.is_empty() { "" } else { " " };
        write!(f, "{}{pad}", if self.0.packed { "<{" } else { "{" })?;
        list(&self.0.fields).fmt(f)?;
        write!(f, "{pad}{}", if self.0.packed { "}>" } else { "}" })
    }
}
