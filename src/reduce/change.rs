//! The changes that are tried, in families.

use super::Case;
use super::align::{Site, matched};
use super::case::used_values;
use super::step::{Step, remove_parameter, set_result};
use super::width::{narrow, widths};
use llrefine_ir::edit::{
    Annotation, Slot, What, annotations, each_part, insts, integer, remove_annotations, strip_body, zero,
};
use llrefine_ir::{Inst, Linkage, Name, Op, Type, Value};
use llrefine_num::Bits;

#[derive(Clone, Debug)]
pub enum Change {
    Step {
        step: Step,
        site: Site,
        side_to_prove: Option<usize>,
    },
    /// By the index of each function in the module.
    Annotations(Vec<(usize, Annotation)>),
    /// A parameter goes, and its users get zero or one.
    Parameter(usize, bool),
    NoResult,
    Width(u32, u32),
    /// The function of this index loses its body.
    Declare(usize),
    /// The variable of this index loses its initialiser.
    External(usize),
    /// The data layout and the triple go.
    NoTarget,
    NoModuleFlags,
}

type Family = Box<dyn Fn(&Case) -> Vec<Change>>;

/// Cuts come first, since they make all later trials cheap. Then one side loses what it repeats or stores for nothing:
/// the more alike the sides are, the safer it is to edit both.
pub fn families() -> Vec<Family> {
    use Step::*;
    let together = |step: Step| Box::new(move |case: &Case| on_all_sides(case, step)) as Family;
    let alone = |step: Step| [0, 1].map(|side| Box::new(move |case: &Case| on_one_side(case, step, side)) as Family);
    let mut all: Vec<Family> = vec![Box::new(context), together(Return), Box::new(unused)];
    all.extend([Reuse, Remove].into_iter().flat_map(alone));
    all.extend((0..8).map(Jump).chain([Parameter, Remove, Yield, One, Forward(0), Forward(1), Reuse]).map(together));
    all.extend([Forward(0), Forward(1), Forward(2), Jump(0), Jump(1)].into_iter().flat_map(alone));
    all.extend([Box::new(signature) as Family, Box::new(annotated), Box::new(narrower)]);
    all
}

fn suited(case: &Case, step: Step, mut sites: Vec<Site>, side_to_prove: Option<usize>) -> Vec<Change> {
    let all: Vec<Vec<_>> = case.sides().map(|side| insts(case.function(side)).collect()).collect();
    sites.retain(|site| site.iter().all(|&(side, at)| step.suits(case.function(side), at, all[side][at])));
    // Cuts are tried from the top, since each takes with it all below.
    if matches!(step, Step::Return | Step::Yield) {
        sites.reverse();
    }
    sites.into_iter().map(|site| Change::Step { step, site, side_to_prove }).collect()
}

fn on_all_sides(case: &Case, step: Step) -> Vec<Change> {
    suited(case, step, matched(case), None)
}

fn on_one_side(case: &Case, step: Step, side: usize) -> Vec<Change> {
    if case.names.len() == 1 {
        return Vec::new();
    }
    let matched: Vec<_> = matched(case).iter().map(|site| site[side].1).collect();
    // A load that is matched with the wrong one of its copies must be able to go too.
    let lone =
        (0..insts(case.function(side)).count()).filter(|at| step == Step::Reuse || matched.binary_search(at).is_err());
    suited(case, step, lone.map(|at| vec![(side, at)]).collect(), Some(side))
}

/// Loads and divisions whose results nothing uses, and which the other side does not have.
fn unused(case: &Case) -> Vec<Change> {
    let paired = if case.names.len() == 1 { Vec::new() } else { matched(case).concat() };
    let sites = case.sides().flat_map(|side| {
        let (function, used) = (case.function(side), used_values(case.function(side)));
        let idle = insts(function).enumerate().filter(move |(_, inst)| {
            let quiet = matches!(&inst.op, Op::Load(access) if !access.volatile && access.atomic.is_none());
            (quiet || matches!(inst.op, Op::Binary(..))) && inst.result.is_some_and(|id| !used[id.0 as usize])
        });
        idle.map(move |(at, _)| (side, at))
    });
    suited(case, Step::Remove, sites.filter(|at| !paired.contains(at)).map(|at| vec![at]).collect(), None)
}

/// A symbol that one side uses less than the other may have been inlined or folded, so it keeps its definition.
fn context(case: &Case) -> Vec<Change> {
    let uses = |side: usize, name: &Name| {
        let mut count = 0;
        for mut operand in insts(case.function(side)).flat_map(Inst::uses).cloned() {
            each_part(&mut operand, &mut |part| count += usize::from(part.value == Value::Global(name.clone())));
        }
        count
    };
    let is_shared = |name: &Name| !case.names.contains(name) && uses(0, name) == uses(case.names.len() - 1, name);
    let callees =
        case.module.functions.iter().enumerate().filter(|(_, it)| !it.is_declaration() && is_shared(&it.name));
    let variables = case.module.globals.iter().enumerate().filter(|(_, it)| it.init.is_some() && is_shared(&it.name));
    let (callees, variables) =
        (callees.map(|(at, _)| Change::Declare(at)), variables.map(|(at, _)| Change::External(at)));
    callees.chain(variables).chain([Change::NoTarget, Change::NoModuleFlags]).collect()
}

fn signature(case: &Case) -> Vec<Change> {
    let count = case.sides().map(|side| case.function(side).param_attrs.len()).min().unwrap_or(0);
    let used: Vec<_> = case.sides().map(|side| used_values(case.function(side))).collect();
    let unused = |at: &usize| used.iter().all(|used| !used[*at]);
    let flags = (0..count).filter(|at| case.function(0).signature.params[*at] == Type::Int(1));
    let constant = flags.flat_map(|at| [Change::Parameter(at, true), Change::Parameter(at, false)]);
    constant.chain((0..count).filter(unused).map(|at| Change::Parameter(at, false))).chain([Change::NoResult]).collect()
}

/// The target may lose any. The source loses one only with its twin, or if it has no bearing on values.
fn annotated(case: &Case) -> Vec<Change> {
    let index = |side: usize| case.module.functions.iter().position(|function| function.name == case.names[side]);
    let (source, target, sites) = (index(0), index(case.names.len() - 1), matched(case));
    let twin = |one: &Annotation| {
        let site = one.inst.map(|at| sites.iter().find(|site| site[0].1 == at).map(|site| site[site.len() - 1].1));
        Some(Annotation { inst: site.map_or(Some(None), |found| found.map(Some))?, what: one.what.clone() })
    };
    let of_target = annotations(case.function(case.names.len() - 1));
    let mut changes = Vec::new();
    for (at, function) in case.module.functions.iter().enumerate().filter(|(_, f)| !f.name.starts_with("llvm.")) {
        for one in annotations(function) {
            let twin = target.zip(twin(&one).filter(|twin| Some(at) == source && of_target.contains(twin)));
            let is_hint = matches!(one.what, What::Metadata(_) | What::Attr(Slot::Function, _) | What::Tail);
            let in_head = one.inst.is_none() && annotations(case.function(0)).contains(&one);
            if twin.is_some()
                || (Some(at) == source && is_hint)
                || (Some(at) != source && !(Some(at) == target && in_head))
            {
                changes.push(Change::Annotations([(at, one)].into_iter().chain(twin).collect()));
            }
        }
    }
    changes
}

fn narrower(case: &Case) -> Vec<Change> {
    let to = |from: u32| [32, 16, 8].into_iter().filter(move |to| *to < from).map(move |to| Change::Width(from, to));
    widths(case).into_iter().flat_map(to).collect()
}

impl Change {
    /// Can several of its family be made at once?
    pub fn combines(&self) -> bool {
        !matches!(
            self,
            Change::Step { step: Step::Return | Step::Yield, .. } | Change::Parameter(..) | Change::Width(..)
        )
    }

    pub(super) fn side_to_prove(&self) -> Option<usize> {
        if let Change::Step { side_to_prove, .. } = self { *side_to_prove } else { None }
    }

    /// They must be of one family.
    pub(super) fn apply(changes: &[Change], case: &mut Case) -> Option<()> {
        let mut steps = Vec::new();
        for change in changes {
            match change {
                Change::Step { step, site, .. } => steps.push((step, site)),
                Change::Annotations(all) => {
                    all.iter().for_each(|(at, one)| remove_annotations(&mut case.module.functions[*at], [one]))
                }
                Change::Parameter(at, one) => {
                    for side in case.sides() {
                        let ty = &case.function(side).signature.params[*at];
                        let stand_in = if *one { integer(ty, &Bits::ones(1)) } else { zero(ty) };
                        remove_parameter(case.function_mut(side), *at, &stand_in);
                    }
                }
                Change::NoResult => case.sides().for_each(|side| set_result(case.function_mut(side), &Type::Void)),
                Change::Width(from, to) => narrow(&mut case.module, *from, *to)?,
                Change::Declare(at) => strip_body(&mut case.module.functions[*at]),
                Change::External(at) => {
                    let global = &mut case.module.globals[*at];
                    (global.init, global.linkage, global.extra) = (None, Linkage::External, Default::default());
                }
                Change::NoModuleFlags => case.module.extra.named_metadata.clear(),
                Change::NoTarget => (case.module.layout, case.module.triple) = Default::default(),
            }
        }
        let sites: Vec<_> = steps.iter().map(|(_, site)| *site).collect();
        steps.first().map_or(Some(()), |(step, _)| step.apply(&sites, case))
    }
}
