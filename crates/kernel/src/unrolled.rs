//! Both sides with their loops unrolled, at full precision: the encoding that counterexamples come from.

use super::alias::{Accesses, approximate_inlined_noalias};
use super::goal::{Detail, Encoding, Goal, Tools};
use super::noalias::added_noalias;
use super::obligation::{self, Obligation};
use super::prover::Prover;
use super::theorem::{Method, Shown, Theorem};
use super::workbench::Workbench;
use llrefine_ir::analysis::LoopId;
use llrefine_num::Bits;
use llrefine_sem::Unknown;
use llrefine_sem::exec;
use llrefine_sem::{Cut, Edge, Exec, Guard, Guide, Lane, Point, Res, Role, Run, Stop, World};
use llrefine_sem::{Sampler, Threads, is_defined};
use llrefine_term::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Depths {
    /// The iterations of each loop that depend on the inputs.
    pub source: u32,
    pub target: u32,
    /// After this many instructions on a side, no other iteration is started that the inputs do not decide.
    pub steps: usize,
}

/// The inputs that an unrolling covers.
pub enum Inputs {
    All,
    /// Those with other threads of one kind, whose behaviour is known to be possible.
    Threads(Threads),
    /// One, made of constants.
    Sampled(Box<Sampler>),
}

pub struct Unrolled<'a> {
    pub(super) goal: Goal<'a>,
    pub(super) encoding: Encoding,
    pub(super) depths: Depths,
    pub(super) w: World,
    pub(super) prover: Prover,
    pub(super) source: Run<'a>,
    pub(super) target: Run<'a>,
    pub(super) obligations: Vec<Obligation>,
    /// Each way for the source to have undefined behaviour.
    pub(super) excuses: Vec<Term>,
    /// When the source, and the target, needs more iterations.
    pub(super) cut: [Term; 2],
    /// Whether the obligations are enough for a proof: they cover all of the target's undefined behaviour, and the source's
    /// locals can lie where the target's do.
    pub(super) complete: bool,
    /// The line of the target whose obligations are attacked first.
    pub suspect: Option<u32>,
}

struct Unroller {
    bound: u32,
    steps: usize,
}

/// When an iteration ends in the state that it began in.
pub fn repeats(w: &mut World, before: &Edge, after: &Edge) -> Term {
    if before.state.index != after.state.index || before.state.memory != after.state.memory {
        return Term::FALSE;
    }
    let mut same = Vec::new();
    for (a, b) in Point::of(before).lanes.into_iter().zip(Point::of(after).lanes).filter(|(a, b)| a != b) {
        let steady = w.t.bool(a.varies == Term::FALSE && b.varies == Term::FALSE);
        same.extend([steady, w.t.eq(a.bits, b.bits), w.t.eq(a.poison, b.poison), w.t.eq(a.block, b.block)]);
    }
    w.t.all(same)
}

/// Whether a loop that has gone from `before` to `after` on constants goes round for ever: it would from any values
/// with the low bits that stayed the same, and those would stay the same again.
fn stays<'a>(guide: &mut dyn Guide<'a>, x: &mut Exec<'a, '_>, cut: &Cut, before: &Edge, after: &Edge) -> Res<bool> {
    if before.state.index != after.state.index || before.state.memory != after.state.memory {
        return Ok(false);
    }
    let (earlier, mut general, mut kept) = (Point::of(before), Point::of(after), Vec::new());
    for (at, (lane, old)) in general.lanes.iter_mut().zip(earlier.lanes).enumerate() {
        let (t, width) = (&x.w.t, x.w.t.width(lane.bits));
        let low = match t.as_const(lane.bits).zip(t.as_const(old.bits)) {
            _ if *lane == old => width,
            Some((now, then)) if lane.varies == Term::FALSE => now.xor(then).trailing_zeros().min(width),
            _ => return Ok(false),
        };
        if low < width {
            let (any, mask) =
                (x.w.var(Unknown::AnyIteration, &[at as u32], width), x.w.t.constant(Bits::ones(width).shl_by(low)));
            let (high, same) = (x.w.t.and(any, mask), x.w.and_not(lane.bits, mask));
            lane.bits = x.w.t.or(high, same);
        }
        kept.push(low);
    }
    let Some(next) = x.idle_iteration(guide, cut, &general.edge(after))? else { return Ok(false) };
    let mut same = |((a, b), low): ((Lane, Lane), u32)| {
        Lane { bits: a.bits, ..b } == a && (low == 0 || x.w.t.trunc(a.bits, low) == x.w.t.trunc(b.bits, low))
    };
    Ok(general.lanes.into_iter().zip(Point::of(&next).lanes).zip(kept).all(&mut same))
}

impl<'a> Guide<'a> for Unroller {
    fn run_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        let (bound, steps) = (self.bound, self.steps);
        unroll(self, x, id, bound, steps)
    }
}

/// Runs a loop within the limits that [`Depths`] describes, and notes the paths that pass them.
pub(crate) fn unroll<'a>(
    guide: &mut dyn Guide<'a>,
    x: &mut Exec<'a, '_>,
    id: LoopId,
    bound: u32,
    steps: usize,
) -> Res<()> {
    /// How far a loop with a fixed count may take a side past its steps, before the encoding is given up.
    const SLACK: usize = 8;
    let cut = x.cut_at(id, x.frame().nest.get(id).header);
    let (mut next, mut spent) = (x.arrive(guide, &cut)?, 0);
    for iterations in 1.. {
        let Some(before) = next else { break };
        let Some(mut after) = x.advance(guide, &cut, before.clone())? else { break };
        let work = x.run.steps.len().max(iterations);
        if work > steps * SLACK {
            return Err(Stop::GaveUp(format!("unrolling passed {} instructions", steps * SLACK)));
        }
        spent += u32::from(after.state.guard != before.state.guard || work > steps);
        let is_stuck =
            iterations == 8 && after.state.guard == before.state.guard && stays(guide, x, &cut, &before, &after)?;
        let repeated = if is_stuck { Term::TRUE } else { repeats(x.w, &before, &after) };
        if repeated == Term::TRUE || spent >= bound {
            if let Some(spinning) = exec::edge_if(x.w, &after, repeated) {
                x.spin(guide, id, spinning.state);
            }
            let moving = x.w.t.not(repeated);
            after.state.guard = x.w.extend(after.state.guard, moving);
            x.run.cut.extend(Some(after.state.guard).filter(|guard| *guard != Guard::NEVER));
            break;
        }
        next = Some(after);
    }
    Ok(())
}

impl<'a> Unrolled<'a> {
    pub fn encode(
        goal: &Goal<'a>,
        mut encoding: Encoding,
        inputs: Inputs,
        depths: Depths,
        tools: &Tools,
    ) -> Res<Unrolled<'a>> {
        encoding.without_undef |= !matches!(inputs, Inputs::All);
        let (mut w, pair, mut prover) =
            (goal.world(&encoding, Detail::Exact, tools), &goal.pair(&encoding), tools.prover());
        w.precision.expand = true;
        match inputs {
            Inputs::All => {}
            Inputs::Threads(threads) => w.precision.threads = threads,
            Inputs::Sampled(sampler) => (w.sampler, w.precision.poison_inputs) = (Some(*sampler), false),
        }
        let mut side = |role, bound| {
            w.begin(role);
            Exec::encode(
                &mut w,
                &pair.source,
                &pair.target,
                &mut Unroller { bound, steps: depths.steps },
                prover.deadline,
            )
        };
        let (target, source) = (side(Role::Target, depths.target)?, side(Role::Source, depths.source)?);
        let promised = Accesses::new(&mut w, Role::Source, pair.source.module, &source);
        let claimed = Accesses::new(&mut w, Role::Target, pair.target.module, &target);
        let (mut ours, all_ours) = promised.collisions(&mut w);
        let (mut theirs, complete) = claimed.collisions(&mut w);
        ours.extend(promised.changes_by_calls(&mut w));
        let [excuses, faults] = claimed.conflicts_with_others(&mut w, &promised, &source.touches);
        ours.extend(excuses);
        theirs.extend(faults);
        w.approximate_anywhere_if(w.t.bool(!all_ours), "there are too many accesses with alias metadata");
        approximate_inlined_noalias(&mut w, pair, &theirs);
        theirs.extend(added_noalias(&mut w, pair, &target, false));
        ours.splice(..0, source.undefined.iter().cloned());

        let mut obligations: Vec<Obligation> =
            obligation::undefined(&target.undefined).chain(obligation::undefined(&theirs)).collect();
        if w.precision.strict_source {
            let ways: Vec<Term> = obligation::undefined(&std::mem::take(&mut ours)).map(|it| it.term(&mut w)).collect();
            let excused = w.t.any(ways);
            obligations
                .iter_mut()
                .for_each(|obligation| obligation.condition = w.and_not(obligation.condition, excused));
        }
        obligations.extend(obligation::events(&mut w, &source, &target));
        obligations.extend(obligation::addresses(&mut w));
        let complete = complete && (w.sampler.is_some() || obligation::borrowed_layout_is_legal(&mut w, &mut prover));
        obligation::approximate_stronger_orderings(&mut w, &source, &target, &obligations);
        obligation::approximate_unread_differences(&mut w, &source, &target, &obligations);
        prover.facts.learn(&w, &ours);
        obligations.retain(|obligation| !prover.excludes(&w, obligation.guard, obligation.condition));
        obligations.sort_by_key(Obligation::fault);
        let mut excuses: Vec<Term> =
            ours.iter().map(|atom| w.t.and(w.guards.term(atom.guard), atom.condition)).collect();
        excuses.extend(obligation::avoided_addresses(&mut w));
        let cut = [&source, &target].map(|run| w.t.any(run.cut.iter().map(|guard| w.guards.term(*guard))));
        let goal = goal.clone();
        Ok(Unrolled {
            goal,
            encoding,
            depths,
            w,
            prover,
            source,
            target,
            obligations,
            excuses,
            cut,
            complete,
            suspect: None,
        })
    }

    pub fn world(&self) -> &World {
        &self.w
    }

    pub fn bench(&mut self) -> Workbench<'_> {
        Workbench { w: &mut self.w, prover: &mut self.prover }
    }

    pub fn source(&self) -> &Run<'a> {
        &self.source
    }

    pub fn target(&self) -> &Run<'a> {
        &self.target
    }

    pub fn obligations(&self) -> &[Obligation] {
        &self.obligations
    }

    /// When the source, and the target, needs more iterations than were unrolled.
    pub fn cut(&self) -> [Term; 2] {
        self.cut
    }

    /// The world, the source's run and the target's, for telling a counterexample. Nothing can be proved with them.
    pub fn into_parts(self) -> (World, Run<'a>, Run<'a>) {
        (self.w, self.source, self.target)
    }

    /// Whether the encoding leaves out undef inputs that the goal counts, and that could make a difference.
    pub fn lacks_undef(&self) -> bool {
        let reads_the_environment = |run: &Run| run.touches.iter().any(|touch| !touch.write) || run.events.len() > 1;
        let may_get_undef = !self.goal.source().function.param_attrs.iter().all(is_defined)
            || [&self.source, &self.target].into_iter().any(reads_the_environment)
            || self.w.quiet_calls.iter().any(|calls| !calls.is_empty());
        self.goal.is_narrowed_by(&self.encoding) && may_get_undef
    }

    /// What it means that no input of this encoding goes wrong or passes a bound.
    pub(super) fn shown(&self) -> Shown<'a> {
        if self.w.sampler.is_some() || self.w.precision.threads != Threads::Any {
            return Shown::InPart;
        }
        if self.lacks_undef() {
            return Shown::WithoutUndef;
        }
        let has_loops = self.goal.has_loops() || self.cut != [Term::FALSE; 2];
        let method = if has_loops { Method::CompleteUnrolling } else { Method::OneQuery };
        Shown::Theorem(Box::new(Theorem::new(&self.goal, method, Some(&self.w))))
    }
}
