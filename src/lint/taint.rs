//! Which reads an origin could reach at all. This spares the verifier most of a real function.

use super::origin::{Kind, Origin, literal_in};
use super::read::reads;
use llrefine_ir::edit::insts;
use llrefine_ir::{Function, Inst, Op, Operand, Type, Value};
use std::collections::BTreeMap;

/// The elements of a vector or an aggregate that may be ill-defined. Any other value has all or none.
type Mask = u64;
const ALL: Mask = u64::MAX;

/// By ordinal, the reads that depend on `suspects`: the indices of those among what the instruction reads.
pub fn dependent_reads(function: &Function, suspects: &[&Origin]) -> BTreeMap<usize, Vec<usize>> {
    let (mut has_literal, mut makes) = (vec![false; insts(function).count()], vec![false; insts(function).count()]);
    for origin in suspects {
        *if matches!(origin.kind, Kind::Literal(..)) { &mut has_literal[origin.at] } else { &mut makes[origin.at] } =
            true;
    }
    let of = |masks: &[Mask], at: usize, operand: &Operand| match operand.value {
        Value::Local(id) => masks[id.0 as usize],
        _ if has_literal[at] => literal_mask(operand),
        _ => 0,
    };
    let (mut masks, mut grew) = (vec![0; function.values.len()], true);
    while std::mem::take(&mut grew) {
        for (at, inst) in insts(function).enumerate() {
            let Some(result) = inst.result else { continue };
            let operands: Vec<_> = inst.operands.iter().map(|operand| of(&masks, at, operand)).collect();
            let mask = masks[result.0 as usize] | if makes[at] { ALL } else { passed_on(inst, &operands) };
            grew |= std::mem::replace(&mut masks[result.0 as usize], mask) != mask;
        }
    }
    let watched = insts(function).enumerate().filter_map(|(at, inst)| {
        let read = reads(inst)?.1.into_iter().enumerate();
        let indices: Vec<_> =
            read.filter(|(_, it)| of(&masks, at, it) & whole(&it.ty) != 0).map(|(index, _)| index).collect();
        (!indices.is_empty()).then_some((at, indices))
    });
    watched.collect()
}

/// The bits that stand for elements of the type. With more than there are bits, they are not told apart.
fn whole(ty: &Type) -> Mask {
    let count = match ty {
        Type::Vector { len, scalable: false, .. } => u64::from(*len),
        Type::Array { len, .. } => *len,
        Type::Struct(body) => body.fields.len() as u64,
        _ => 64,
    };
    if count < 64 { (1 << count) - 1 } else { ALL }
}

fn literal_mask(operand: &Operand) -> Mask {
    match &operand.value {
        Value::Aggregate(parts) if whole(&operand.ty) != ALL => {
            parts.iter().rev().fold(0, |mask, part| mask << 1 | Mask::from(literal_in(part).is_some()))
        }
        _ => literal_in(operand).map_or(0, |_| ALL),
    }
}

fn constant(operand: &Operand) -> Option<u64> {
    match operand.value {
        Value::Bits(bits) => Some(bits),
        Value::Zero => Some(0),
        _ => None,
    }
}

fn passed_on(inst: &Inst, masks: &[Mask]) -> Mask {
    let is_tainted = |at: usize| masks[at] & whole(&inst.operands[at].ty) != 0;
    let spread = |tainted: bool| if tainted { ALL } else { 0 };
    let element = match &inst.op {
        Op::InsertElement | Op::ExtractElement => inst.operands.last().and_then(constant),
        Op::InsertValue(path) | Op::ExtractValue(path) if path.len() == 1 => Some(path[0].into()),
        _ => None,
    };
    let bit = element.filter(|index| *index < 63).map(|index| 1 << index);
    let bit = bit.filter(|bit| whole(&inst.operands[0].ty) != ALL && whole(&inst.operands[0].ty) & bit != 0);
    match (&inst.op, bit) {
        (Op::Freeze, _) => 0,
        (Op::InsertElement | Op::InsertValue(_), Some(bit)) => masks[0] & !bit | spread(is_tainted(1)) & bit,
        (_, Some(bit)) => spread(masks[0] & bit != 0),
        (Op::ShuffleVector, _) => shuffled(inst, masks).unwrap_or(spread((0..3).any(is_tainted))),
        _ if reads(inst).is_some_and(|(kind, _)| kind != "division") => 0,
        (Op::Phi(_) | Op::Binary(..), _) => masks.iter().fold(0, |all, mask| all | mask),
        (Op::Select(_), _) => masks[1] | masks[2] | spread(is_tainted(0)),
        _ => spread((0..masks.len()).any(is_tainted)),
    }
}

/// A lane of the mask that is poison gives lane 0 once it is tamed.
fn shuffled(inst: &Inst, masks: &[Mask]) -> Option<Mask> {
    let (own, result) = (whole(&inst.operands[0].ty), whole(&inst.ty));
    let pick = |index: u64| {
        let (side, lane) = (index / u64::from(own.count_ones()), index % u64::from(own.count_ones()));
        masks.get(side as usize).map_or(1, |mask| mask >> lane & 1)
    };
    let picked = match &inst.operands[2].value {
        _ if own == ALL || result == ALL => return None,
        Value::Aggregate(lanes) => {
            lanes.iter().rev().fold(0, |mask, lane| mask << 1 | pick(constant(lane).unwrap_or(0)))
        }
        Value::Zero => pick(0) * ALL,
        _ => return None,
    };
    Some(picked | masks[2])
}
