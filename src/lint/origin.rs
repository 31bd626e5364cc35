//! Where undef and poison are made, and how each origin is made harmless.

use super::bounds::Bounds;
use super::fresh::suspect_loads;
use crate::report;
use llrefine_ir::edit::{Builder, Gap, What, annotations, callee, each_part, insts, zero};
use llrefine_ir::{Function, Inst, Module, Op, Operand, Value, print_inst};
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Origin {
    /// The instruction's ordinal.
    pub at: usize,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// In the operand of this index.
    Literal(usize, &'static str),
    Gap(Gap),
    Uninitialised,
    OutOfBounds(Bounds),
    Flag(What),
}

pub fn origins(module: &Module, function: &Function) -> Vec<Origin> {
    let (mut found, suspect_loads) = (Vec::new(), suspect_loads(module, function));
    let definitions: FxHashMap<_, _> = insts(function).filter_map(|inst| Some((inst.result?, inst))).collect();
    for (at, inst) in insts(function).enumerate() {
        // The repeated edges of a phi are one operand.
        let repeats =
            |index: usize| matches!(inst.op, Op::Phi(_)) && inst.blocks[..index].contains(&inst.blocks[index]);
        let operands = inst.operands.iter().enumerate().filter(|(index, _)| !repeats(*index));
        let literals = operands.filter_map(|(index, operand)| Some(Kind::Literal(index, literal_in(operand)?)));
        let gap = Gap::of(inst).filter(|gap| !matches!(gap, Gap::Division | Gap::Assumption)).map(Kind::Gap);
        let is_load = matches!(inst.op, Op::Load(_));
        let bounds = is_load.then(|| Bounds::of(module, &definitions, inst)).flatten().map(Kind::OutOfBounds);
        found.extend(
            literals
                .chain(gap)
                .chain(bounds)
                .chain(suspect_loads.contains(&at).then_some(Kind::Uninitialised))
                .map(|kind| Origin { at, kind }),
        );
    }
    let all: Vec<_> = insts(function).collect();
    for one in annotations(function).into_iter().filter(|one| one.what.is_promise()) {
        let is_computed = |at: &usize| callee(all[*at]).is_some_and(|name| name.starts_with("llvm."));
        let makes_poison = |at: &usize| {
            matches!(one.what, What::Flag(..)) || (is_computed(at) && one.what.to_string().starts_with("range"))
        };
        found.extend(one.inst.filter(makes_poison).map(|at| Origin { at, kind: Kind::Flag(one.what) }));
    }
    found.sort_by_key(|origin| origin.at);
    found
}

pub fn literal_in(operand: &Operand) -> Option<&'static str> {
    match &operand.value {
        Value::Undef => Some("undef"),
        Value::Poison => Some("poison"),
        Value::Aggregate(parts) => parts.iter().find_map(literal_in),
        Value::Splat(part) => literal_in(part),
        Value::Expr(expr) => expr.operands.iter().find_map(literal_in),
        _ => None,
    }
}

impl Origin {
    /// Is it reported without `--all`? `inst` is its own. DXIL's operations take undef for an argument that they do not use.
    pub fn is_usual(&self, inst: &Inst) -> bool {
        match self.kind {
            Kind::Literal(..) => {
                !callee(inst).is_some_and(|name| name.starts_with("dx.op.") && !name.contains("storeOutput"))
            }
            Kind::Gap(gap) => gap == Gap::Index,
            Kind::Uninitialised | Kind::OutOfBounds(_) => true,
            Kind::Flag(_) => false,
        }
    }

    pub fn describe(&self, function: &Function, inst: &Inst) -> report::Origin {
        let (kind, description) = match &self.kind {
            Kind::Literal(index, word) => ("literal", format!("the literal {word} in operand {}", index + 1)),
            Kind::Gap(gap) => {
                (if *gap == Gap::Index { "index" } else { "operation" }, format!("poison from {}", gap.describe()))
            }
            Kind::Uninitialised => ("uninitialised", "a load of uninitialised memory".into()),
            Kind::OutOfBounds(_) => ("out-of-bounds", "a load out of bounds".into()),
            Kind::Flag(flag) => ("flag", format!("poison from `{flag}`")),
        };
        report::Origin { kind: kind.into(), description, line: inst.span.line, instruction: print_inst(function, inst) }
    }
}

/// Of `tamed`, which are origins in `inst`, replaces the literals by zero and drops the promises.
pub fn tame_operands(inst: &mut Inst, tamed: &[&Kind]) {
    for kind in tamed {
        match kind {
            Kind::Literal(index, _) => {
                let edge = inst.blocks.get(*index).filter(|_| matches!(inst.op, Op::Phi(_)));
                let own = |at: usize| at == *index || edge.is_some_and(|edge| inst.blocks[at] == *edge);
                for (_, operand) in inst.operands.iter_mut().enumerate().filter(|(at, _)| own(*at)) {
                    each_part(operand, &mut |part| {
                        if matches!(part.value, Value::Undef | Value::Poison) {
                            *part = zero(&part.ty);
                        }
                    });
                }
            }
            Kind::Flag(flag) => flag.remove_from(inst),
            Kind::Uninitialised => What::Metadata(llrefine_ir::MetadataKind::NoUndef.into()).remove_from(inst),
            _ => {}
        }
    }
}

/// Adds `inst` without the origins in `tamed`. If `escaping` is given, a load outside those bounds gives poison.
pub fn tame(builder: &mut Builder, inst: Inst, tamed: &[&Kind], escaping: Option<&Bounds>) {
    let frozen = tamed.iter().any(|kind| matches!(kind, Kind::Uninitialised));
    let loaded = |builder: &mut Builder, value: Operand| if frozen { builder.freeze(value) } else { value };
    let (null, poison) = (zero(&inst.ty), Operand { ty: inst.ty.clone(), value: Value::Poison });
    match (escaping, tamed.iter().find(|kind| matches!(kind, Kind::Gap(_) | Kind::OutOfBounds(_)))) {
        (Some(bounds), _) => bounds.guard(builder, inst, poison, loaded),
        (_, Some(Kind::OutOfBounds(bounds))) => bounds.guard(builder, inst, null, loaded),
        (_, Some(Kind::Gap(gap))) => gap.close(builder, inst),
        _ if frozen => builder.wrap(inst, |builder, value| _ = builder.freeze(value)),
        _ => builder.push(inst),
    }
}
