//! How often a loop goes round, as far as its comparisons tell. The checker keeps the bounds that are inductive.

use super::links::steadied;
use llrefine_ir::analysis::Nest;
use llrefine_ir::edit::insts;
use llrefine_ir::{BinaryOp, Inst, Op, Operand, Type, Value, ValueId};
use llrefine_kernel::{Goal, Invariant, Summary, Workbench};
use llrefine_num::Bits;
use llrefine_sem::Side;
use llrefine_term::{Kind, Term, Terms};
use rustc_hash::FxHashMap;

/// Whether the loops of the two sides have counters of different types or strides, as when a pass has changed how they count.
/// A counter that has only been taken out of a local counts as it did.
pub fn count_otherwise(goal: &Goal) -> bool {
    let locals = |side: Side| insts(side.function).filter(|inst| matches!(inst.op, Op::Alloca { .. })).count();
    goal.has_loops()
        && locals(goal.source()) <= locals(goal.target())
        && counters(goal.source()) != counters(goal.target())
}

/// For each phi of a loop header that is stepped by an addition or a `getelementptr`: its type, and its stride if that is a
/// constant. A pointer's is in bytes.
fn counters(Side { module, function }: Side) -> Vec<(String, Option<i64>)> {
    let nest = Nest::new(function);
    let headers = nest.loops.iter().flat_map(|it| &function.blocks[it.header.0 as usize].insts);
    let phis: FxHashMap<ValueId, &Inst> =
        headers.filter(|inst| matches!(inst.op, Op::Phi(_))).filter_map(|phi| Some((phi.result?, phi))).collect();
    let counter = |step: &Inst| {
        let [Operand { value: Value::Local(stepped), .. }, stride] = &step.operands[..] else { return None };
        let (phi, next) = (phis.get(stepped)?, Value::Local(step.result?));
        let unit = match &step.op {
            Op::Binary(BinaryOp::Add, _) => 1,
            Op::Binary(BinaryOp::Sub, _) => -1,
            Op::GetElementPtr { source, .. } => module.layout.alloc_size(source) as i64,
            _ => return None,
        };
        let stride = match (&stride.value, &stride.ty) {
            (Value::Bits(bits), Type::Int(width)) => Bits::new(*width, *bits).to_i64().map(|it| it.wrapping_mul(unit)),
            _ => None,
        };
        let is_carried = phi.operands.iter().any(|incoming| incoming.value == next);
        is_carried.then(|| (phi.ty.to_string(), stride))
    };
    let mut counters: Vec<_> = insts(function).filter_map(counter).collect();
    counters.sort_unstable();
    counters
}

/// A term as it is after so many iterations.
pub fn after(t: &mut Terms, term: Term, iterations: Term, count: u64) -> Term {
    let count = t.int(t.width(iterations), count);
    t.substitute(term, &mut [(iterations, count)].into_iter().collect())
}

/// What a term gains in each iteration, looking through extensions of a narrower counter.
fn gain(t: &mut Terms, term: Term, iterations: Term) -> Option<i64> {
    let [first, second] = [0, 1].map(|count| after(t, term, iterations, count));
    let difference = t.sub(second, first);
    t.as_const(difference).and_then(|it| it.to_i64()).or_else(|| match (&t.node(term).kind, &t.node(term).args[..]) {
        (Kind::SExt, &[inner]) => gain(t, inner, iterations),
        (Kind::Concat, &[high, inner]) if t.as_const(high).is_some() => gain(t, inner, iterations),
        _ => None,
    })
}

/// The iterations after which a comparison may first come out the other way.
fn count(t: &mut Terms, kind: &Kind, [a, b]: [Term; 2], iterations: Term) -> Option<Term> {
    let closing = gain(t, a, iterations)?.checked_sub(gain(t, b, iterations)?).filter(|gain| *gain != 0)?;
    let [behind, ahead] = if closing > 0 { [a, b] } else { [b, a] }.map(|side| after(t, side, iterations, 0));
    let (width, distance) = (t.width(a), t.sub(ahead, behind));
    let (step, one, none) = (t.int(width, closing.unsigned_abs()), t.int(width, 1), t.zero(width));
    if *kind == Kind::Eq {
        return Some(t.udiv(distance, step));
    }
    let is_less = |t: &mut Terms, a, b| if *kind == Kind::Slt { t.slt(a, b) } else { t.ult(a, b) };
    // `a < b` changes when a rising `a` reaches `b`, and when a falling one has passed it.
    let (has_changed, within) = match closing > 0 {
        true => (is_less(t, behind, ahead), t.sub(distance, one)),
        false => (is_less(t, ahead, behind), distance),
    };
    let (has_changed, whole) = (if closing > 0 { t.not(has_changed) } else { has_changed }, t.udiv(within, step));
    let count = t.add(whole, one);
    Some(t.ite(has_changed, none, count))
}

/// Two terms that close in by several steps at a time start a whole number of strides apart. It is proved once, on entry,
/// and is then at hand in the loop.
fn meets_exactly(t: &mut Terms, [a, b]: [Term; 2], iterations: Term) -> Option<Invariant> {
    let (stride, distance) =
        (gain(t, a, iterations)?.checked_sub(gain(t, b, iterations)?)?.unsigned_abs(), t.sub(a, b));
    let (distance, step) = (after(t, distance, iterations, 0), t.int(t.width(a), stride));
    let rest = t.urem(distance, step);
    let condition = t.is_zero(rest);
    (stride.is_power_of_two() && t.as_const(condition).is_none())
        .then_some(Invariant::Holds { condition, unless: None })
}

/// For each of the conditions on which a loop goes round, that it has not yet changed.
pub fn bounds(w: &mut Workbench, summary: &Summary, conditions: &[Term]) -> Vec<Invariant> {
    let Some(iterations) = summary.iterations else { return Vec::new() };
    let mut invariants = Vec::new();
    for term in w.t.reachable_through(conditions, |term| w.t.width(term) == 1) {
        let term = steadied(w, summary.instance, term);
        let node = w.t.node(term).clone();
        let is_comparison = matches!(node.kind, Kind::Eq | Kind::Ult | Kind::Slt);
        if !is_comparison || w.variables_since(summary.instance, term) != [iterations] {
            continue;
        }
        let t = w.terms();
        invariants.extend(
            (node.kind == Kind::Eq).then(|| meets_exactly(t, [node.args[0], node.args[1]], iterations)).flatten(),
        );
        if let Some(count) = count(t, &node.kind, [node.args[0], node.args[1]], iterations) {
            let count = t.resize(count, t.width(iterations), false);
            let invariant = Invariant::Holds { condition: t.ule(iterations, count), unless: None };
            invariants.extend((!invariants.contains(&invariant)).then_some(invariant));
        }
    }
    invariants
}

/// The conditions on which the target goes round a loop.
pub fn going_round(w: &Workbench, summary: &Summary) -> Vec<Term> {
    let path = summary.back.as_ref().map(|back| w.guards.fork(back.state.guard, summary.head.state.guard).1);
    path.unwrap_or_default()
}

/// What a loop's own text suggests: that it has not passed its bounds, and that no counter has overflowed.
pub fn first_invariants(w: &mut Workbench, summary: &Summary) -> Vec<Invariant> {
    let Some(iterations) = summary.iterations else { return Vec::new() };
    let mut invariants = bounds(w, summary, &going_round(w, summary));
    for (slot, unknown) in summary.unknowns.iter().enumerate() {
        let counts = w.variables_since(summary.instance, unknown.plain) == [iterations];
        let may_overflow = w.instance_of(unknown.lane.poison) == summary.instance;
        invariants.extend((counts && may_overflow).then_some(Invariant::NotPoison(slot)));
    }
    invariants
}
