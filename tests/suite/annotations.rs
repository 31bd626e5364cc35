//! The fuzzer over annotations and accesses, on this build. `scripts/long-checks annotations` runs its long form.

use crate::llvm::output_of;
use crate::seeds::{is_long, seeds};
use llrefine_fuzzer::{Files, Findings, Fuzzer, generated};
use std::os::unix::fs::PermissionsExt;

fn fuzz(llrefine: impl Into<std::path::PathBuf>, seeds: std::ops::Range<u64>) -> Findings {
    let findings = Fuzzer { llrefine: llrefine.into(), opt: Some("opt-22".into()) }.run(seeds, |_| Ok(())).unwrap();
    println!("{findings}");
    findings
}

#[test]
fn no_pair_that_the_interpreter_refutes_is_correct() {
    let seeds = seeds(400, 1_000_000);
    let (count, findings) = (seeds.end - seeds.start, fuzz(env!("CARGO_BIN_EXE_llrefine"), seeds));
    for (change, kind) in findings.wrongly_correct.iter().chain(&findings.broken) {
        println!(
            "; {change}: {}\n{}{}",
            kind.explanation,
            kind.files.source,
            kind.files.target.as_deref().unwrap_or("")
        );
    }
    assert!(findings.wrongly_correct.is_empty() && findings.broken.is_empty());
    assert!(findings.count("correct") >= count / 5 && findings.count("incorrect") >= count / 5);
    let unconfirmed: u64 = findings.unconfirmed.values().map(|kind| kind.count).sum();
    assert!(unconfirmed <= findings.count("incorrect") / 4, "the interpreter confirms too few counterexamples");
    assert!(!is_long() || findings.never_violated().is_empty(), "some rows are never put to the test");
}

#[test]
fn a_prover_that_calls_everything_correct_is_caught() {
    const LIAR: &str = r#"#!/bin/sh
printf '{"results": ['
for file in "$2"/*.ll; do printf '{"verdict": "correct", "location": {"file": "%s"}},' "$file"; done
echo '{}]}'
"#;
    let folder = tempfile::tempdir().unwrap();
    let liar = folder.path().join("liar");
    std::fs::write(&liar, LIAR).unwrap();
    std::fs::set_permissions(&liar, std::fs::Permissions::from_mode(0o755)).unwrap();
    let findings = fuzz(liar, 0..30);
    assert_eq!(findings.count("correct"), 30);
    assert!(findings.wrongly_correct.len() >= 5);
}

#[test]
fn llvm_accepts_the_generated_pairs() {
    for seed in seeds(40, 5000) {
        let Files { source, target } = generated(seed);
        for module in [source].into_iter().chain(target) {
            output_of("opt-22", &["-passes=verify", "-disable-output"], &module);
        }
    }
}
