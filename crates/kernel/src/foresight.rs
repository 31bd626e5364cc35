//! The source has no undefined behaviour in the last iteration of a silent loop either. That is how a run-time check of
//! the whole range that a loop will access is known not to wrap around.

use super::counting::Iteration;
use super::matching::Matching;
use super::summary::{MAX_PASSES, variables_key};
use llrefine_ir::analysis::Item;
use llrefine_ir::{Inst, Intrinsic, Op};
use llrefine_sem::pure::Operation;
use llrefine_sem::{Cut, Edge, Exec, Point, Progress, Res, Role, Shape, exec};

/// How many of a loop's accesses are followed over their whole range.
const MAX_RANGES: usize = 4;

/// Whether running an instruction only for its undefined behaviour shows all that it does.
fn is_foreseeable(inst: &Inst) -> bool {
    match &inst.op {
        Op::Call(call) => {
            let computes = llrefine_ir::edit::callee(inst).and_then(Operation::named).is_some();
            call.bundles.is_empty() && (computes || inst.intrinsic() == Some(Intrinsic::NoAliasScopeDecl))
        }
        Op::Invoke(_) | Op::CallBr(_) | Op::Funclet { .. } | Op::LandingPad { .. } | Op::Alloca { .. } | Op::VaArg => {
            false
        }
        _ => true,
    }
}

impl<'a> Matching<'a, '_> {
    /// Learns what the last iteration from `edge` rules out, if the loop is sure to have one. The source stays where it is.
    /// With `of_ranges`, it also learns that the whole range which each access sweeps may be accessed.
    pub(super) fn foresee(&mut self, x: &mut Exec<'a, '_>, cut: &Cut, edge: &Edge, of_ranges: bool) -> Res<()> {
        let (function, nest) = (x.frame().function, x.frame().nest.clone());
        let is_plain = |item: &Item| matches!(item, Item::Block(block) if function.blocks[block.0 as usize].insts.iter().all(is_foreseeable));
        if !nest.get(cut.id).reducible || !nest.get(cut.id).items.iter().all(is_plain) {
            return Ok(());
        }
        self.finished += 1;
        let instance = self.target.summaries.len() as u32 + self.finished;
        let (entry, progress, mut shape) = (Point::of(edge), x.progress(cut.id), Shape::default());
        let (undefined, touches, tested) = (x.run.undefined.len(), x.run.touches.len(), self.tested.len());
        for _ in 0..MAX_PASSES {
            let outer_instance = std::mem::replace(&mut x.w.instance, instance);
            let (head, unknowns) = exec::any_point(x.w, variables_key(Role::Source, instance), &shape, &entry);
            let back = x.scout(self, cut, &head.edge(edge), 1)?.as_ref().map(Point::of);
            x.w.instance = outer_instance;
            let accesses = x.run.touches.split_off(touches);
            let Some(back) = back else { break };
            let wider = shape.covering(x.w, &head, &back)?;
            if wider.events {
                break;
            }
            if wider == shape {
                self.prover.facts.learn(x.w, &x.run.undefined);
                let iteration = Iteration { instance, head: &head, unknowns: &unknowns, back: &back };
                if progress > Progress::None || iteration.has_ranking(x.w, self.prover) {
                    self.assume_last(x, &iteration, &entry, tested);
                    let accesses = accesses.iter().filter(|_| of_ranges).take(MAX_RANGES);
                    let counts = accesses.filter_map(|access| iteration.telling_counts(x.w, &entry, access.pointer));
                    for count in counts.flatten().collect::<Vec<_>>() {
                        for fact in iteration.earlier_is_defined(x.w, &entry, count, &x.run.undefined[undefined..]) {
                            self.prover.facts.add(x.w, head.state.guard, fact, true, None);
                        }
                    }
                }
                return Ok(());
            }
            shape = wider;
            self.tested.truncate(tested);
            x.run.undefined.truncate(undefined);
        }
        x.run.undefined.truncate(undefined);
        self.tested.truncate(tested);
        Ok(())
    }
}
