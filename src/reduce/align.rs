//! Matches the instructions of a source with those of its target, in order.

use super::Case;
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{Function, Inst, Operand, Value, is_numbered};

/// Only so many instructions of a side are matched at a time, since the table is quadratic.
const MOST: usize = 3000;
/// From this many, what the sides start and end with alike is matched without the table.
const LONG: usize = 300;

/// For each side, an instruction's ordinal.
pub type Site = Vec<(usize, usize)>;

struct Item<'a> {
    function: &'a Function,
    block: &'a str,
    inst: &'a Inst,
}

/// The sites that have an instruction of every side.
pub fn matched(case: &Case) -> Vec<Site> {
    if case.names.len() == 1 {
        return (0..insts(case.function(0)).count()).map(|at| vec![(0, at)]).collect();
    }
    let [source, target] = [0, 1].map(|side| items(case.function(side)));
    let is_long = source.len().min(target.len()) >= LONG;
    let are_twins = |(ours, theirs): &(&Item, &Item)| is_long && ours.likeness(theirs) == ours.likeness(ours);
    let head = source.iter().zip(&target).take_while(are_twins).count();
    let tail = source[head..].iter().rev().zip(target[head..].iter().rev()).take_while(are_twins).count();
    let [ours, theirs] = [&source, &target].map(|side| &side[head..(side.len() - tail).min(head + MOST)]);
    let middle = best_matches(ours, theirs).into_iter().map(|(i, j)| (head + i, head + j));
    let end = (source.len() - tail..source.len()).zip(target.len() - tail..);
    (0..head).map(|at| (at, at)).chain(middle).chain(end).map(|(i, j)| vec![(0, i), (1, j)]).collect()
}

fn best_matches(source: &[Item], target: &[Item]) -> Vec<(usize, usize)> {
    let mut best = vec![vec![0; target.len() + 1]; source.len() + 1];
    for (i, ours) in source.iter().enumerate().rev() {
        for (j, theirs) in target.iter().enumerate().rev() {
            best[i][j] = (best[i + 1][j + 1] + ours.likeness(theirs)).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut sites, mut i, mut j) = (Vec::new(), 0, 0);
    while i < source.len() && j < target.len() {
        let likeness = source[i].likeness(&target[j]);
        if likeness > 0 && best[i][j] == best[i + 1][j + 1] + likeness {
            sites.push((i, j));
            (i, j) = (i + 1, j + 1);
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    sites
}

fn items(function: &Function) -> Vec<Item<'_>> {
    let blocks = function.blocks.iter();
    blocks.flat_map(|block| block.insts.iter().map(|inst| Item { function, block: &block.name, inst })).collect()
}

impl Item<'_> {
    /// Zero if the two cannot be the same instruction.
    fn likeness(&self, other: &Item) -> u32 {
        let (a, b) = (self.inst, other.inst);
        let names = [self, other].map(|item| item.inst.result.and_then(|id| item.name(&Value::Local(id))));
        let named_alike = names[0].is_some() && names[0] == names[1];
        let same_kind = a.op.keyword() == b.op.keyword() && a.blocks.len() == b.blocks.len() && callee(a) == callee(b);
        if a.ty != b.ty || !(same_kind || named_alike) {
            return 0;
        }
        let same = |(a, b): &(&Operand, &Operand)| match (&a.value, &b.value) {
            (Value::Local(_), Value::Local(_)) => {
                self.name(&a.value).is_some() && self.name(&a.value) == other.name(&b.value)
            }
            _ => a == b,
        };
        let operands = a.operands.iter().zip(&b.operands).filter(same).count() as u32;
        1 + 4 * u32::from(named_alike) + u32::from(a.op == b.op) + u32::from(self.block == other.block) + operands
    }

    /// Numbers shift when instructions come and go, so they are no names.
    fn name(&self, value: &Value) -> Option<&str> {
        let Value::Local(id) = value else { return None };
        let name = &*self.function.values[id.0 as usize].name;
        (!is_numbered(name) || (id.0 as usize) < self.function.param_attrs.len()).then_some(name)
    }
}
