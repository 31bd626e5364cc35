//! Certificates: proofs that are saved, and checked again with Z3 as the judge of every query and every rewrite.

mod folder;

pub use folder::{find, load};

use super::Input;
use crate::verify::{Options, Outcome, Proof, Rejection, Replayed, Side, Verdict};
use std::rc::Rc;

/// Takes nothing in the proof on trust. What Z3 does not confirm is `unknown`.
pub fn recheck(proof: &Proof, options: &Options) -> Outcome {
    replay(proof, options, true).map_or_else(unconfirmed, |replayed| replayed.outcome)
}

fn replay(proof: &Proof, options: &Options, asks_z3: bool) -> Result<Replayed, Rejection> {
    let parse = |side: usize| match Input::parse(folder::MODULES[side], proof.modules[side].clone()) {
        Ok(input) => Ok(Rc::new(input)),
        Err(problem) => Err(Rejection::Wrong(problem.to_string())),
    };
    let source = parse(0)?;
    let target = if proof.modules[0] == proof.modules[1] { source.clone() } else { parse(1)? };
    proof.replay([side(&source, &proof.functions[0])?, side(&target, &proof.functions[1])?], options, asks_z3)
}

/// The kernel is for well-formed definitions only.
fn side<'a>(input: &'a Input, function: &str) -> Result<Side<'a>, Rejection> {
    if let Some(fault) = input.faults(function).first() {
        return Err(Rejection::Wrong(format!("ill-formed IR: {fault}")));
    }
    let side = input.side(function).filter(|side| !side.function.blocks.is_empty());
    side.ok_or_else(|| Rejection::Wrong(format!("{} does not define @{function}", input.name)))
}

fn unconfirmed(rejection: Rejection) -> Outcome {
    let reason = match rejection {
        Rejection::Wrong(why) => format!("the certificate does not hold: {why}"),
        Rejection::Undecided(why) => format!("{why}; the proof is not confirmed"),
    };
    Outcome::new(Verdict::Unknown, reason)
}

/// Does what `--certify` and `--certificate` ask, within a timeout of its own. It belongs in a worker.
///
/// The search made its proof among failed attempts and on the modules in memory, so each proof is first replayed as
/// `recheck` will: afresh, and from the text.
pub fn settle(mut outcome: Outcome, options: &Options) -> Outcome {
    if outcome.verdict != Verdict::Correct || !options.wants_proofs() {
        return outcome;
    }
    match confirm_and_save(&mut outcome, options) {
        Ok(()) => outcome,
        Err(rejection) if options.certify => Outcome { stats: outcome.stats, ..unconfirmed(rejection) },
        Err(rejection) => {
            outcome.evidence.no_certificate = Some(rejection.to_string());
            outcome
        }
    }
}

fn confirm_and_save(outcome: &mut Outcome, options: &Options) -> Result<(), Rejection> {
    let start = llrefine_clock::Instant::now();
    let proofs = std::mem::take(&mut outcome.proofs);
    if proofs.is_empty() {
        return Err(Rejection::Undecided("this kind of proof has no certificate".into()));
    }
    for proof in proofs {
        let left = Options { timeout: options.timeout.saturating_sub(start.elapsed()), ..options.clone() };
        let replayed = replay(&proof, &left, options.certify)?;
        outcome.evidence.confirmed_by = replayed.outcome.evidence.confirmed_by;
        if let Some(parent) = &options.certificate {
            let cannot_write = |error| Rejection::Undecided(format!("cannot write into {}: {error}", parent.display()));
            let saved = folder::save(parent, &proof, &replayed.queries).map_err(cannot_write)?;
            outcome.evidence.certificates.push(saved.to_string_lossy().into());
        }
    }
    Ok(())
}
