//! Decides a pair with scalable vectors, for one value of `vscale` after another.

use super::{Conclusion, Progress, Proved, Settings, Stats, decide};
use llrefine_clock::Instant;
use llrefine_kernel::{Certificate, Goal, Scales, has_scalable_types};

pub enum ScaledConclusion<'a> {
    /// What was concluded of the whole goal.
    Whole(Conclusion<'a>),
    /// What was concluded of the goal for this value, which settles the matter or leaves it open for all.
    At(u32, Goal<'a>, Conclusion<'a>),
    /// It is proved for these values and no others. If one was left undecided, that comes with what was shown for it.
    Proved(Vec<u32>, Option<(u32, Box<Progress>)>),
}

pub fn decide_scaled<'a>(goal: &Goal<'a>, scales: &'a Scales, settings: &Settings) -> (ScaledConclusion<'a>, Stats) {
    let (mut stats, mut whole) = (Stats::default(), None);
    let mut decide = |goal: &Goal<'a>, share: u32| {
        let (conclusion, more) = decide(goal, &settings.with_share(share));
        stats.add(more);
        conclusion
    };
    let has_types = [goal.source(), goal.target()].iter().any(|side| has_scalable_types(side.function));
    if !has_types && !scales.is_complete() {
        // With `llvm.vscale` as an unknown function, one proof covers every value.
        match decide(goal, 50) {
            undecided @ Conclusion::Undecided(_) => whole = Some(undecided),
            decided => return (ScaledConclusion::Whole(decided), stats),
        }
    }
    let (values, mut proofs, mut proved, mut open) = (scales.values(), Vec::new(), Vec::new(), None);
    for (at, vscale) in values.iter().copied().enumerate() {
        let Some(instance) = scales.instance(vscale) else { continue };
        let is_promising = !proved.is_empty() && open.is_none();
        match decide(&instance, if is_promising || at + 1 == values.len() { 100 } else { 50 }) {
            Conclusion::Proved(proof) => {
                proofs.push(*proof);
                proved.push(vscale);
            }
            refuted @ Conclusion::Refuted(_) => return (ScaledConclusion::At(vscale, instance, refuted), stats),
            other => _ = open.get_or_insert((vscale, instance, other)),
        }
        if Instant::now() >= settings.tools.deadline {
            break;
        }
    }
    let is_vacuous = proofs.iter().all(|proof| proof.is_vacuous);
    let (theorems, certificates): (Vec<_>, Vec<_>) = proofs.into_iter().map(|it| (it.theorem, it.certificate)).unzip();
    let conclusion = match (scales.conclude(&theorems), open) {
        (Some(theorem), _) => {
            let certificates = certificates.into_iter().collect::<Option<_>>();
            let certificate = certificates.map(|each| Certificate::of_scales(goal.mode(), each));
            ScaledConclusion::Whole(Conclusion::Proved(Box::new(Proved { theorem, is_vacuous, certificate })))
        }
        (None, Some((vscale, instance, conclusion))) if proved.is_empty() => {
            ScaledConclusion::At(vscale, instance, conclusion)
        }
        (None, None) if proved.is_empty() => ScaledConclusion::Whole(whole.unwrap_or_else(|| decide(goal, 100))),
        (None, Some((vscale, _, Conclusion::Undecided(progress)))) => {
            ScaledConclusion::Proved(proved, Some((vscale, progress)))
        }
        (None, _) => ScaledConclusion::Proved(proved, None),
    };
    (conclusion, stats)
}

impl Stats {
    fn add(&mut self, Stats { seconds_by_stage, solver_calls, rule_hits }: Stats) {
        seconds_by_stage.into_iter().for_each(|(stage, time)| *self.seconds_by_stage.entry(stage).or_default() += time);
        solver_calls.into_iter().for_each(|(backend, count)| *self.solver_calls.entry(backend).or_default() += count);
        rule_hits.into_iter().for_each(|(rule, count)| *self.rule_hits.entry(rule).or_default() += count);
    }
}
