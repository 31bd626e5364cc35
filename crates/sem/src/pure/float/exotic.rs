//! `x86_fp80` and `ppc_fp128`, which are not IEEE 754 formats. Their operations are unknown functions, so code that
//! keeps them as they are can be proved, and nothing is claimed of code that changes them.

use super::{FloatFn, flags};
use crate::Unknown;
use crate::pure::{Arg, Context, NotModelled, Scalar, width_of};
use llrefine_ir::StringAttribute;
use llrefine_ir::{Flags, FloatKind, Type};
use llrefine_term::{Term, Terms};

pub fn apply(
    cx: &mut dyn Context,
    function: FloatFn,
    flags: Flags,
    fields: &[Type],
    args: &[Arg],
) -> Result<Vec<Scalar>, NotModelled> {
    let mut operands: Vec<Term> = args.iter().map(|arg| arg.lanes[0].bits).collect();
    let mut poison = cx.terms().any(args.iter().map(|arg| arg.lanes[0].poison));
    if flags == Flags::default()
        && fields[0] == Type::Float(FloatKind::X86Fp80)
        && let Some(bits) = sign_operation(cx.terms(), function, &operands)
    {
        return Ok(vec![Scalar { bits, poison }]);
    }
    if function.commutes() {
        flags::order_by_value(cx.terms(), &mut operands);
    }
    let types: Vec<&Type> = args.iter().map(|arg| arg.ty).collect();
    let denormals = [StringAttribute::DenormalFpMath, StringAttribute::DenormalFpMathF32]
        .map(|key| cx.function_attribute(key).unwrap_or(""));
    let name = format!("{function:?} {types:?} {fields:?} {}", denormals.join(" "));
    let name = name.trim_end();

    let chooses = !matches!(function, FloatFn::Compare(_) | FloatFn::ToInt { .. } | FloatFn::FromInt { .. });
    if chooses && !function.is_bitwise() {
        operands.push(cx.choose(Unknown::UnknownFormat, 8, &operands));
    }
    let promises = [(Flags::NNAN, "nnan"), (Flags::NINF, "ninf"), (Flags::NNEG, "nneg")];
    let promised = promises.into_iter().filter(|&(flag, _)| flags.has(flag)).map(|(_, promise)| promise);
    for promise in promised.chain(matches!(function, FloatFn::ToInt { .. }).then_some("range")) {
        let broken = cx.opaque(&format!("{promise} of {name}"), 1, &operands);
        poison = cx.terms().or(poison, broken);
    }
    let field = |(index, ty)| {
        let name = format!("{name} field {index}");
        let bits = cx.opaque(&name, width_of(ty)?, &operands);
        let bits = flags::or_unknown(cx, flags, &[(Flags::NSZ, Unknown::Nsz)], &name, &operands, bits);
        Ok(Scalar { bits: flags::or_unknown(cx, flags, &flags::REWRITING, &name, &operands, bits), poison })
    };
    fields.iter().enumerate().map(field).collect()
}

/// `fneg`, `llvm.fabs` and `llvm.copysign` on `x86_fp80`, whose sign is its top bit.
fn sign_operation(t: &mut Terms, function: FloatFn, x: &[Term]) -> Option<Term> {
    let sign = match function {
        FloatFn::Abs => Term::FALSE,
        FloatFn::CopySign => t.sign(x[1]),
        FloatFn::Neg => {
            let sign = t.sign(x[0]);
            t.not(sign)
        }
        _ => return None,
    };
    let magnitude = t.trunc(x[0], 79);
    Some(t.concat(sign, magnitude))
}
