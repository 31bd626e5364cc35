//! What the metadata of an instruction promises of its result.

use super::of_values;
use crate::exec::{Exec, Res};
use crate::value::Val;
use llrefine_ir::{Attr, Attribute, Attrs, Inst, Listed, LoopProperty, Metadata, MetadataKind, Module, Operand, Value};
use llrefine_term::Term;

/// How deep into a node its description goes. A distinct node refers to itself.
const DESCRIBED: u32 = 3;

pub(super) fn items<'m>(module: &'m Module, node: &'m Metadata) -> &'m [Metadata] {
    if let Metadata::Tuple { items, .. } = module.node(node) { items } else { &[] }
}

/// The entries of a terminator's `!llvm.loop` that are of one kind, each without its name.
pub fn loop_properties<'m>(
    module: &'m Module,
    latch: &'m Inst,
    kind: LoopProperty,
) -> impl Iterator<Item = &'m [Metadata]> {
    let entries = latch.attachment(MetadataKind::Loop).map_or(&[][..], |node| items(module, node));
    entries.iter().filter_map(move |entry| match items(module, entry) {
        [Metadata::String(name), rest @ ..] if name == kind.name().as_bytes() => Some(rest),
        _ => None,
    })
}

fn describe_to_depth(module: &Module, node: &Metadata, depth: u32) -> String {
    match module.node(node) {
        Metadata::Tuple { items, distinct } if depth > 0 => {
            format!(
                "{}{{{}}}",
                if *distinct { "distinct" } else { "" },
                items.iter().map(|item| describe_to_depth(module, item, depth - 1)).collect::<Vec<_>>().join(",")
            )
        }
        Metadata::Tuple { .. } | Metadata::Special(_) | Metadata::Ref(_) | Metadata::Null => String::new(),
        leaf @ (Metadata::String(_) | Metadata::Value(_)) => format!("{leaf:?}"),
    }
}

/// A text that is the same for nodes of the same contents, in whichever module.
pub(crate) fn describe(x: &Exec, node: &Metadata) -> String {
    describe_to_depth(x.module, node, DESCRIBED)
}

/// The constants in a node of metadata.
pub(crate) fn constants_in(x: &Exec, node: &Metadata) -> Vec<Operand> {
    let Metadata::Tuple { items, .. } = x.module.node(node) else { return Vec::new() };
    items
        .iter()
        .filter_map(|item| if let Metadata::Value(operand) = item { Some(operand.clone()) } else { None })
        .collect()
}

/// What the metadata of a load, a call or an `inttoptr` promises of its result.
pub(crate) fn apply_metadata(x: &mut Exec, inst: &Inst, mut value: Val) -> Res<Val> {
    let mut attrs = Attrs::default();
    let defined = inst.attachment(MetadataKind::NoUndef).is_some();
    for lane in value.iter_mut().filter(|_| defined) {
        *lane = of_values::defined(x, *lane, "poison or undef where `!noundef` was promised");
    }
    for (kind, node) in inst.metadata.iter().filter_map(|(tag, node)| Some((tag.kind?, node))) {
        use MetadataKind::*;
        let number = || match constants_in(x, node).first() {
            Some(Operand { value: Value::Bits(number), .. }) => *number,
            _ => 0,
        };
        match kind {
            NonNull => attrs.0.push(Attr::Flag(Attribute::NonNull)),
            NoUndef => attrs.0.push(Attr::Flag(Attribute::NoUndef)),
            Align => attrs.0.push(Attr::Int(Attribute::Align, number().max(1))),
            Dereferenceable => attrs.0.push(Attr::Int(Attribute::Dereferenceable, number())),
            DereferenceableOrNull => attrs.0.push(Attr::Int(Attribute::DereferenceableOrNull, number())),
            Range => keep_in_ranges(x, node, &mut value, defined)?,
            // These speak of an access, a callee, a loop or a symbol, and are followed there.
            InvariantLoad | AliasScope | NoAlias | Tbaa | TbaaStruct | Callees | Loop | AbsoluteSymbol => {}
            // `opaque` sees to these.
            AccessGroup | Captures | FpMath | InvariantGroup | Mmra | NoAliasAddrSpace | NoFpClass | NoFree => {}
            ParallelLoopAccess | Callback => {}
            Debug | Profile | Instrumentation | Linking | Hint => {}
        }
    }
    of_values::apply_attrs(x, &attrs, &inst.ty, value)
}

/// LangRef "range Metadata". Outside its ranges a value is poison, or if it must be `defined`, undefined behaviour.
pub(crate) fn keep_in_ranges(x: &mut Exec, node: &Metadata, value: &mut Val, defined: bool) -> Res<()> {
    let bounds = x.operands(&constants_in(x, node))?;
    for lane in value {
        let mut outside = Term::TRUE;
        let width = x.w.t.width(lane.bits);
        for range in bounds.chunks_exact(2) {
            if range.iter().any(|bound| bound.len() != 1 || x.w.t.width(bound[0].bits) != width) {
                return x.unsupported("`!range` of another type than its value");
            }
            let this = of_values::outside_range(x.w, lane.bits, range[0][0].bits, range[1][0].bits);
            outside = x.w.t.and(outside, this);
        }
        if defined {
            x.undefined_if(outside, "a `!noundef` value is outside its `!range`");
        } else {
            *lane = of_values::promise(x.w, *lane, outside);
        }
    }
    Ok(())
}
