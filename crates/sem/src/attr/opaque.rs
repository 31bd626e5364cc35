//! Metadata whose meaning is not followed. It becomes an unknown of the instruction's operands and of the moment at which
//! that runs, so the target may keep it or drop it, and gets no proof by adding it or by moving it.

use super::Rule;
use super::metadata::{describe, items, loop_properties};
use super::rule::{perhaps_undefined_if, perhaps_undefined_now, plain_bits};
use crate::exec::{Exec, Res};
use llrefine_ir::analysis::{has_unread_type_tag, is_constant_place};
use llrefine_ir::edit::insts;
use llrefine_ir::{Class, Inst, Intrinsic, Listed, LoopProperty, Metadata, MetadataKind, Op, Operand, Tag};
use llrefine_term::Term;

pub(crate) fn check_metadata(x: &mut Exec, inst: &Inst) -> Res<()> {
    for (tag, node) in &inst.metadata {
        let joins_a_shared_scope = !x.w.is_source() && has_shared_scope(x, tag, node) && is_spread(x, inst, tag);
        if !is_opaque(x, inst, tag, node) && !joins_a_shared_scope {
            continue;
        }
        let context = match tag.kind {
            Some(MetadataKind::AccessGroup) => match parallel_loops(x, node) {
                0 => continue,
                loops => loops,
            },
            Some(MetadataKind::InvariantGroup) => inst.operands.last().map_or(0, |pointer| launderings(x, pointer)),
            _ => 0,
        };
        let values = if matches!(inst.op, Op::Phi(_)) { Default::default() } else { x.operands(&inst.operands)? };
        let (operands, is_spread) = (plain_bits(x.w, &values), !x.w.is_source() && is_spread(x, inst, tag));
        let rule = Rule::Metadata(tag.clone(), format!("{} {context} {is_spread}", describe(x, node)));
        // A pass may have relied on a promise that it knows, and the inputs are not held to it.
        x.w.approximate_if(x.w.t.bool(x.w.is_source() && tag.kind.is_some()), format!("{rule} is not modelled"));
        perhaps_undefined_now(x, rule, &operands);
    }
    Ok(())
}

/// Whether an attachment is of a kind that is not modelled, or is one that is and stands where nothing reads it.
fn is_opaque(x: &Exec, inst: &Inst, tag: &Tag<MetadataKind>, node: &Metadata) -> bool {
    let is_a_load = matches!(inst.op, Op::Load(_));
    let is_unlisted = |entry: &Metadata| match items(x.module, entry) {
        [Metadata::String(name), ..] => LoopProperty::named(&String::from_utf8_lossy(name)).is_none(),
        _ => false,
    };
    match tag.kind {
        Some(MetadataKind::InvariantLoad) => !is_a_load,
        Some(MetadataKind::Tbaa) => {
            has_unread_type_tag(x.module, node) || !is_a_load && is_constant_place(x.module, inst)
        }
        Some(MetadataKind::AliasScope | MetadataKind::NoAlias) => matches!(inst.op, Op::Fence(_)),
        Some(MetadataKind::Loop) => items(x.module, node).iter().any(is_unlisted),
        _ => matches!(tag.class(), Class::Opaque | Class::Unlisted),
    }
}

/// LangRef "noalias and alias.scope Metadata": a scope whose name is a string is the same in every function, so putting an
/// access in it promises something of code that is not here.
fn has_shared_scope(x: &Exec, tag: &Tag<MetadataKind>, scopes: &Metadata) -> bool {
    let is_shared = |scope: &Metadata| matches!(items(x.module, scope), [Metadata::String(_), ..]);
    matches!(tag.kind, Some(MetadataKind::AliasScope | MetadataKind::NoAlias))
        && items(x.module, scopes).iter().any(is_shared)
}

/// Whether the target may have given the metadata to an instruction that lacked it, or have let one that has it stand for
/// one that lacked it. Then no site of the source excuses it.
fn is_spread(x: &mut Exec, inst: &Inst, tag: &Tag<MetadataKind>) -> bool {
    let (opcode, sides) = (inst.op.keyword(), [x.source, x.target]);
    *x.promises.spread.entry((tag.name.clone(), opcode)).or_insert_with(|| {
        let [(old_with, old_without), (with, without)] = sides.map(|side| {
            let alike = || insts(side.function).filter(|other| other.op.keyword() == opcode);
            let with = alike().filter(|other| other.metadata.iter().any(|(own, _)| own == tag)).count();
            (with, alike().count() - with)
        });
        let is_loop = tag.is(MetadataKind::Loop);
        with > old_with || without < old_without && !is_loop
    })
}

/// The alias metadata of a call that frees, which records no access.
pub(crate) fn check_unread_alias_metadata(x: &mut Exec, inst: &Inst, operands: &[Term]) {
    let speaks_of_aliasing = |tag: &Tag<MetadataKind>| {
        matches!(tag.kind, Some(MetadataKind::AliasScope | MetadataKind::NoAlias | MetadataKind::Tbaa))
    };
    for (tag, node) in inst.metadata.iter().filter(|(tag, _)| speaks_of_aliasing(tag)) {
        perhaps_undefined_if(x, Term::TRUE, Rule::Metadata(tag.clone(), describe(x, node)), operands);
    }
}

/// How many of the loops around this block call one of these access groups parallel.
fn parallel_loops(x: &Exec, groups: &Metadata) -> usize {
    let frame = x.frame();
    let is_own = |group: &Metadata| group == groups || items(x.module, groups).contains(group);
    let lists_it = |latch: llrefine_ir::BlockId| {
        let branch = frame.function.blocks[latch.0 as usize].terminator();
        loop_properties(x.module, branch, LoopProperty::ParallelAccesses).flatten().any(is_own)
    };
    frame.nest.loops_of(frame.block).filter(|id| frame.nest.latches(*id).any(lists_it)).count()
}

/// How often a pointer has been taken out of its invariant group.
fn launderings(x: &Exec, pointer: &Operand) -> usize {
    let launders = |inst: &Inst| {
        matches!(inst.intrinsic(), Some(Intrinsic::LaunderInvariantGroup | Intrinsic::StripInvariantGroup))
    };
    let step = |pointer: &Operand| {
        x.frame().definition(pointer).filter(|inst| launders(inst) || matches!(inst.op, Op::GetElementPtr { .. }))
    };
    std::iter::successors(step(pointer), |inst| step(&inst.operands[0])).take(16).filter(|inst| launders(inst)).count()
}
