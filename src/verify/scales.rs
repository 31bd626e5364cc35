//! Tells what was shown of a pair with scalable vectors, and for which values of `vscale`.

use super::run::VSCALE_FLAG;
use super::{Binding, Counterexample, Options, Outcome, Verdict, conclude};
use llrefine_kernel::Goal;
use llrefine_search::ScaledConclusion;

/// Says which value of `vscale` a counterexample is for.
pub fn set_vscale(counterexample: &mut Counterexample, vscale: u32) {
    let binding = Binding { ty: "i32".into(), name: "vscale".into(), value: vscale.to_string(), line: None };
    counterexample.environment.insert(0, binding);
    counterexample.scenario.iter_mut().for_each(|words| words.push(format!("{VSCALE_FLAG}{vscale}")));
}

pub fn outcome(goal: &Goal, conclusion: ScaledConclusion, options: &Options) -> Outcome {
    match conclusion {
        ScaledConclusion::Whole(conclusion) => conclude::outcome(goal, conclusion, options),
        ScaledConclusion::At(vscale, instance, conclusion) => {
            let mut outcome = conclude::outcome(&instance, conclusion, options);
            if let Some(counterexample) = &mut outcome.counterexample {
                set_vscale(counterexample, vscale);
            } else if outcome.verdict != Verdict::Unsupported {
                outcome.reason += &format!("; this is for `vscale` {vscale}");
            }
            outcome
        }
        ScaledConclusion::Proved(values, open) => {
            let listed = values.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
            let rest = match open {
                Some((vscale, progress)) => {
                    format!("no proof for {vscale}: {}", progress.failure.as_deref().unwrap_or("none was found"))
                }
                None => "the source allows other values".into(),
            };
            Outcome {
                method: "each value of `vscale`".into(),
                assumptions: goal.hypotheses_on_callees().iter().map(ToString::to_string).collect(),
                ..Outcome::new(Verdict::Bounded, format!("the target refines the source for `vscale` {listed}; {rest}"))
            }
        }
    }
}
