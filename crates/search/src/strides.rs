//! What values gain in each iteration, and from that how the iterations of two loops line up.

use super::links::{likeness, name_of, steadied};
use super::loops::Timing;
use super::samples::Samples;
use llrefine_kernel::{Phase, SessionView, Workbench};
use llrefine_sem::{Lane, Point, Unknowns, World};
use llrefine_term::Term;

/// What a lane gains in each iteration, if that is always the same.
fn stride(w: &mut Workbench, instance: u32, slot: Unknowns, back: Lane) -> Option<Term> {
    let next = steadied(w, 0, back.bits);
    let stride = w.terms().sub(next, slot.plain);
    (w.instance_of(stride) < instance && w.t.as_u64(stride) != Some(0)).then_some(stride)
}

fn strides(w: &mut Workbench, instance: u32, slots: &[Unknowns], back: Option<&Point>) -> Vec<Option<Term>> {
    (0..slots.len()).map(|at| stride(w, instance, slots[at], back?.lanes[at])).collect()
}

/// The strides of the target's slots and of the source's.
pub fn both_strides(w: &mut Workbench, phase: &Phase) -> [Vec<Option<Term>>; 2] {
    let (related, summary) = (&phase.related, &phase.related.summary);
    let theirs = strides(w, summary.instance, &summary.unknowns, summary.back.as_ref());
    let head = |(unknown, lane): (&Unknowns, &Lane)| Unknowns { plain: steadied(w, 0, lane.bits), ..*unknown };
    let own: Vec<Unknowns> = related.unknowns.iter().zip(&related.head.lanes).map(head).collect();
    [theirs, strides(w, summary.instance, &own, phase.back.as_ref())]
}

pub fn constant(w: &World, term: Option<Term>) -> Option<i64> {
    w.t.as_const(term?)?.to_i64()
}

/// The ways in which the iterations of a phase of single steps may line up, the likeliest first.
pub fn timings(session: &mut SessionView, at: usize) -> Vec<Timing> {
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let ([theirs, ours], summary) = (both_strides(w, phase), &phase.related.summary);
    let work = |steps: &[llrefine_sem::Step]| steps.iter().map(|step| step.value.len()).sum::<usize>().max(1) as f64;
    let growth =
        work(&session.target.run.steps[summary.steps.clone()]) / work(&session.source.run.steps[phase.steps.clone()]);
    let ahead = summary.steps.start.saturating_sub(phase.steps.start) * 3 >= phase.steps.len();
    let mut found = vec![(growth.ln().abs() + 0.2, Timing::default())];
    for (own, own_stride) in
        ours.iter().enumerate().filter_map(|(at, stride)| Some((at, constant(w, *stride)?))).collect::<Vec<_>>()
    {
        for (slot, stride) in theirs.iter().enumerate().take(summary.owners.len()) {
            let Some(stride) = constant(w, *stride).filter(|it| it.checked_rem(own_stride) == Some(0)) else {
                continue;
            };
            let (start, tgt) = (phase.related.entry.lanes[own].bits, summary.entry.lanes[slot].bits);
            let width = w.t.width(start);
            let tgt = w.terms().resize(tgt, width, true);
            let lead = w.terms().sub(tgt, start);
            let peeled = constant(w, Some(lead))
                .and_then(|lead| lead.checked_div(own_stride))
                .filter(|it| (0..=16).contains(it));
            let steps = (stride / own_stride).unsigned_abs();
            // Unrolling by two leaves a remainder that is no loop.
            let leads = Samples::default().row(w, lead).map(|lead| lead as i64);
            let may_lead = leads.contains(&own_stride) && leads.iter().all(|lead| [0, own_stride].contains(lead));
            let catches_up = (steps == 2 && peeled.is_none() && may_lead).then_some((own, slot));
            if steps <= 256 {
                let timing =
                    Timing { peeled: peeled.unwrap_or(0) as u32, catches_up, steps: steps as u32, trailing: 0 };
                let doubt = if timing.peeled > 0 && !ahead {
                    1.0
                } else if peeled.is_none() {
                    0.1
                } else {
                    0.0
                };
                // A counter that keeps its name and takes longer strides has been unrolled.
                let name = phase.owners.get(own).map_or("0", |owner| &phase.function.values[owner.0 as usize].name);
                let is_namesake = steps > 1 && likeness(name, name_of(summary, slot)) == 2;
                found.push((if is_namesake { 0.0 } else { (growth / steps as f64).ln().abs() } + doubt, timing));
            }
        }
    }
    // Strides that are not constants, and the count of events, tell how many steps but not where they start.
    let events = |head: &Point, back: Option<&Point>| Some((back?.state.index, head.state.index));
    let events = [events(&summary.head, summary.back.as_ref()), events(&phase.related.head, phase.back.as_ref())];
    let [tgt_events, own_events] = events.map(|ends| ends.map(|(after, before)| w.terms().sub(after, before)));
    let open = |strides: &[Option<Term>]| -> Vec<Term> {
        strides.iter().flatten().copied().filter(|stride| w.t.as_const(*stride).is_none()).take(4).collect()
    };
    let (tgt, own) = (open(&theirs), open(&ours));
    let pairs = own.iter().flat_map(|own| tgt.iter().map(|tgt| (*own, *tgt)));
    for (own, tgt) in own_events.zip(tgt_events).into_iter().chain(pairs) {
        let steps = (2..=16).find(|steps| {
            let width = w.t.width(own);
            let factor = w.terms().int(width, u64::from(*steps));
            own != tgt && w.terms().mul(own, factor) == tgt
        });
        found.extend(steps.map(|steps| (0.05, Timing { steps, ..Timing::default() })));
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut timings = Vec::new();
    for (_, timing) in found {
        timings.extend((!timings.contains(&timing)).then_some(timing));
    }
    timings
}
