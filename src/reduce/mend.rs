//! Tells one fault from another by what mends it.

use super::align::matched;
use super::{Case, Judge};
use crate::verify::Side;
use llrefine_ir::edit::{insts, insts_mut};
use llrefine_ir::parse::validate;
use llrefine_ir::{Function, Op, Value};

/// The most instructions that are tried as the fault of a pair.
const MOST: usize = 12;

/// The target is right if one instruction with the operation `wrong` gets that of its match in the source, `right`,
/// and the constants of that match.
#[derive(PartialEq)]
pub struct Mend {
    wrong: Op,
    right: Op,
}

impl Mend {
    /// `None` if no one instruction is at fault.
    pub fn of(case: &Case, judge: &mut dyn Judge) -> Option<Mend> {
        let found = mended(case).take(MOST).find(|(_, target)| is_right(case, target, judge));
        found.map(|(mend, _)| mend)
    }

    pub fn mends(&self, case: &Case, judge: &mut dyn Judge) -> bool {
        mended(case).filter(|(mend, _)| mend == self).take(MOST).any(|(_, target)| is_right(case, &target, judge))
    }
}

fn is_right(case: &Case, target: &Function, judge: &mut dyn Judge) -> bool {
    !judge.is_done() && judge.refines(case.side(0), Side { module: &case.module, function: target })
}

/// The target, with each instruction in turn made like its match.
fn mended(case: &Case) -> impl Iterator<Item = (Mend, Function)> {
    let sites = if case.names.len() == 1 { vec![] } else { matched(case) };
    let sides: Vec<Vec<_>> = case.sides().map(|side| insts(case.function(side)).collect()).collect();
    sites.into_iter().filter_map(move |site| {
        let (right, wrong) = (sides[0][site[0].1], sides[1][site[1].1]);
        let mut operands = wrong.operands.clone();
        for (own, other) in operands.iter_mut().zip(&right.operands) {
            if [&*own, other].iter().all(|operand| !matches!(operand.value, Value::Local(_))) {
                *own = other.clone();
            }
        }
        let differs = right.op != wrong.op || operands != wrong.operands;
        let is_alike = operands.iter().map(|own| &own.ty).eq(right.operands.iter().map(|other| &other.ty));
        let mut target =
            (differs && is_alike && right.blocks.len() == wrong.blocks.len()).then(|| case.function(1).clone())?;
        let inst = insts_mut(&mut target).nth(site[1].1)?;
        (inst.op, inst.operands) = (right.op.clone(), operands);
        validate(&case.module, &target).ok()?;
        Some((Mend { wrong: wrong.op.clone(), right: right.op.clone() }, target))
    })
}
