//! Small loops that are vectorised, unrolled, strength-reduced or made an idiom, and then damaged. The reference interpreter
//! runs each mutant that is still called correct.

use super::observe::read;
use super::{Tally, decide, faults};
use crate::llvm::output_of;
use crate::seeds::{is_long, pick, seeds};
use llrefine::report::word;
use llrefine::verify::{Side, Verdict, test};
use llrefine_ir::Module;
use llrefine_num::Rng;
use llrefine_oracle::Settings;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

const MAPS: &[&str] = &[
    "p[i] = q[i] + s;",
    "p[i] = p[i] ^ q[i];",
    "p[i] = q[i + 1];",
    "p[i] = q[n - 1 - i];",
    "p[i] = q[i] > s ? q[i] : s;",
    "p[i] = i;",
    "if (q[i] > s) p[i] = s;",
];
const FOLDS: &[&str] = &["t += q[i];", "t ^= q[i] + s;", "t = q[i] > t ? q[i] : t;", "t |= p[i] & q[i];"];
const FILLS: &[&str] = &["p[i] = 0;", "p[i] = -1;", "p[i] = q[i];"];

/// A pass, its options, and the kinds of statement that it is given.
type Pass = (&'static str, &'static [&'static str], &'static [&'static [&'static str]]);

const PASSES: &[Pass] = &[
    ("loop-vectorize", &["-force-vector-width=2", "-force-vector-interleave=1"], &[MAPS, FOLDS]),
    ("loop-vectorize", &["-force-vector-width=4", "-force-vector-interleave=1"], &[MAPS, FOLDS]),
    ("loop-vectorize", &["-force-vector-width=2", "-force-vector-interleave=2"], &[MAPS, FOLDS]),
    ("loop-unroll<runtime>", &["-unroll-count=2"], &[MAPS, FOLDS]),
    ("loop-unroll<runtime>", &["-unroll-count=4"], &[MAPS, FOLDS]),
    ("loop-reduce", &[], &[MAPS, FOLDS]),
    ("loop-idiom", &[], &[FILLS]),
];

/// A loop before and after a pass, with the name of the pass.
fn pair(rng: &mut Rng) -> (&'static str, [String; 2]) {
    let (pass, options, kinds) = *pick(rng, PASSES);
    let (statements, element) = (*pick(rng, kinds), pick(rng, &["unsigned", "short", "unsigned char"]));
    let (statement, counter) = (pick(rng, statements), pick(rng, &["int", "long"]));
    let restrict = pick(rng, &["", "restrict"]);
    let program = format!(
        "{element} f({counter} n, {element} *{restrict} p, {element} *q, {element} s) {{
           {element} t = 0;
           for ({counter} i = 0; i < n; i++) {statement}
           return t;
         }}"
    );
    let flags =
        "-O1 -fno-strict-aliasing -fno-discard-value-names -Xclang=-disable-llvm-passes -S -emit-llvm -o - -x c";
    let plain = output_of("clang-22", &flags.split(' ').collect::<Vec<_>>(), &program);
    let tidy = "-passes=sroa,early-cse,simplifycfg,loop-rotate,instcombine<no-verify-fixpoint>,indvars,simplifycfg";
    let before =
        output_of("opt-22", &["-S", tidy], &plain).replace("llvm.loop.unroll.disable", "llvm.loop.mustprogress");
    let after = output_of("opt-22", &[&["-S", &format!("-passes={pass}")], options].concat(), &before);
    (pass, [before, after].map(|text| text[text.find("target datalayout").unwrap()..].to_string()))
}

fn runs_differently(source: &Module, target: &Module) -> bool {
    let [source, target] = [source, target].map(|module| Side { module, function: module.function("f").unwrap() });
    let settings = Settings { trials: 300, steps: 2_000, ..Settings::default() };
    test(source, target, settings, &|| true).verdict == Verdict::Incorrect
}

#[test]
fn no_mutant_of_a_reshaped_loop_that_runs_differently_is_correct() {
    let (mut tally, count, least) = (Tally::default(), if is_long() { 40 } else { 3 }, Duration::from_millis(50));
    for seed in seeds(4, 200) {
        let rng = &mut Rng::new(seed);
        let (pass, [before, after]) = pair(rng);
        let (source, start) = (read(&before).unwrap(), Instant::now());
        let verdict =
            decide(&source, &read(&after).unwrap(), Duration::from_secs(if is_long() { 1 } else { 10 })).verdict;
        tally.count(format!("pairs, {}: {pass}", if before == after { "unchanged" } else { word(verdict) }));
        if verdict != Verdict::Correct || before == after {
            continue;
        }
        // A mutant gets several times what the proof took, so that a wrong proof would be found too.
        let (patience, mut seen) = ((start.elapsed() * 4).max(least), BTreeSet::new());
        let planted = (0..count * 20).filter_map(|_| faults::plant(&after, rng)).map(|(_, text)| text);
        let mutants = planted.filter(|text| seen.insert(text.clone())).filter_map(|text| Some((read(&text)?, text)));
        for (mutant, text) in mutants.take(count) {
            let verdict = decide(&source, &mutant, patience).verdict;
            tally.count(format!("mutants, {}", word(verdict)));
            if verdict == Verdict::Correct && runs_differently(&source, &mutant) {
                tally.fault(seed, "called correct, but the interpreter refutes it".into(), &[&before, &text]);
            } else if verdict == Verdict::Incorrect && runs_differently(&source, &mutant) {
                tally.count("controls that the interpreter refutes too".into());
            }
        }
    }
    tally.finish();
    assert!(tally.total("pairs, correct") > 0, "no pair was proved, so none was damaged");
    assert!(tally.total("controls") * 2 >= tally.total("mutants, incorrect"), "running finds too few faults");
}
