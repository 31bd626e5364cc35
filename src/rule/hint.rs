//! What to say after a timeout: at which widths the transform does hold, what is hard in it, and what to try.

use super::PairFamily;
use super::edit::Member;
use super::lower::{as_written, is_helper};
use super::resize::Generic;
use crate::driver::{Pair, Unit};
use crate::report::width_list;
use crate::verify::{Options, Verdict, Which};
use llrefine_clock::Instant;
use llrefine_ir::edit::insts;
use llrefine_ir::{BinaryOp, Function, Inst, Op, Value, local_name};
use std::time::Duration;

/// The widths to which a pair is narrowed.
const NARROWER: [u32; 5] = [4, 8, 16, 32, 64];
/// In bytes. A larger input is no hand-written fold, and narrowing copies it.
const LARGEST_INPUT: usize = 100_000;

/// How much a solver is likely to suffer from an instruction. Zero is for most.
fn hardness(inst: &Inst) -> u32 {
    use BinaryOp::*;
    let is_unknown = |index: usize| matches!(inst.operands[index].value, Value::Local(_));
    match inst.op {
        Op::Binary(FDiv | FRem, _) => 6,
        Op::Binary(UDiv | SDiv | URem | SRem, _) if is_unknown(1) => 5,
        Op::Binary(FMul, _) => 4,
        Op::Binary(Mul, _) if is_unknown(0) && is_unknown(1) => 4,
        Op::Binary(FAdd | FSub | UDiv | SDiv | URem | SRem, _) => 3,
        Op::Binary(Shl | LShr | AShr, _) if is_unknown(1) => 2,
        Op::Binary(Mul, _) => 1,
        _ => 0,
    }
}

/// As in ", most likely in the `udiv` of %r". Empty if nothing stands out.
pub fn suspect(functions: [&Function; 2]) -> String {
    let named = functions.into_iter().flat_map(|function| {
        insts(function).filter_map(|inst| Some((inst, local_name(&function.values[inst.result?.0 as usize].name))))
    });
    let hard = named.filter(|(inst, name)| hardness(inst) > 0 && !is_helper(name));
    let hardest = hard.min_by_key(|(inst, _)| std::cmp::Reverse(hardness(inst)));
    hardest
        .map(|(inst, name)| format!(", most likely in the `{}` of {}", inst.op.keyword(), as_written(&name)))
        .unwrap_or_default()
}

/// For a transform that is `proved` at some widths, and timed out at `hard`.
pub fn after_timeout(proved: &[u32], hard: u32, suspect: &str) -> String {
    let Some(widest) = proved.last() else { return format!("i{hard} timed out{suspect}; try a longer --timeout") };
    let (proved, widths) = (width_list(proved), proved.iter().map(u32::to_string).collect::<Vec<_>>().join(","));
    format!(
        "proved at {proved}; i{hard} timed out{suspect}. Try a longer --timeout, or if the fold does not depend on the \
         width, settle for up to i{widest} with --widths {widths}"
    )
}

/// Verifies a pair that has timed out at narrower widths, for at most `time`, and says what that shows.
pub fn narrow(unit: &Unit, pair: &Pair, options: &Options, time: Duration) -> Option<String> {
    let start = Instant::now();
    (unit.source.text.len().max(unit.target().text.len()) <= LARGEST_INPUT).then_some(())?;
    let written: Member = PairFamily::new(unit, pair, None).ok()?.written();
    let suspect = suspect([Which::Source, Which::Target].map(|which| written.side(which).function));
    let Ok(generic) = Generic::of(&written) else {
        return (!suspect.is_empty()).then(|| format!("it timed out{suspect}; try a longer --timeout"));
    };
    let mut proved = Vec::new();
    for width in NARROWER.into_iter().filter(|width| *width < generic.width) {
        let Some(narrowed) = generic.at(&written, width) else { continue };
        let outcome =
            narrowed.verify(None, &Options { timeout: time.saturating_sub(start.elapsed()), ..options.clone() });
        match outcome.verdict {
            Verdict::Correct if outcome.vacuous => {}
            Verdict::Correct => proved.push(width),
            Verdict::Incorrect if proved.is_empty() => {
                return Some(format!(
                    "i{} timed out{suspect}. With i{width} in its place it is incorrect, as --widths {width} shows; unless \
                     its constants depend on the width, that counterexample should carry over",
                    generic.width
                ));
            }
            _ => break,
        }
    }
    Some(after_timeout(&proved, generic.width, &suspect))
}
