//! Every pair in corpus/ gets the verdict that its file's first line gives.

use rayon::prelude::*;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn files() -> Vec<PathBuf> {
    let list = |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = list(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")).flat_map(list).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ll"));
    files.sort();
    assert!(files.len() > 100);
    files
}

/// The expected verdict, and the result of each pair.
pub fn verify(file: &Path, flags: &[&str]) -> (String, Vec<Value>) {
    let text = std::fs::read_to_string(file).unwrap();
    let header = |key: &str| text.lines().take(2).find_map(|line| line.strip_prefix(key));
    let expected = header("; expect: ").unwrap_or_else(|| panic!("{} expects no verdict", file.display()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_llrefine"));
    command.args(["verify", "--format", "json", "--jobs", "1"]).args(flags).arg(file);
    let output = command.args(header("; args: ").unwrap_or("").split_whitespace()).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let results = report["results"].as_array().filter(|results| !results.is_empty() && report["errors"][0].is_null());
    let results = results.unwrap_or_else(|| panic!("{}: {}", file.display(), String::from_utf8_lossy(&output.stderr)));
    (expected.trim().into(), results.clone())
}

#[test]
fn every_pair_gets_its_verdict() {
    let wrong = |file: &PathBuf| {
        let (expected, results) = verify(file, &["--timeout", "120s"]);
        let tell = |result: &Value| {
            format!("{} {}: {} ({})", file.display(), result["function"], result["verdict"], result["reason"])
        };
        results.iter().filter(|result| result["verdict"] != expected.as_str()).map(tell).collect::<Vec<_>>()
    };
    let wrong: Vec<String> = files().par_iter().flat_map(wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A slower path may leave a pair undecided, but never contradicts its label.
#[test]
fn other_paths_agree() {
    let (every, timeout) = if crate::seeds::is_long() { (1, "10s") } else { (25, "1s") };
    let paths = [&["--no-rewrite"][..], &["--solver", "cvc5"], &["--cross-check"]];
    for (offset, flags) in paths.into_iter().enumerate() {
        let sample: Vec<PathBuf> = files().into_iter().skip(offset % every).step_by(every).collect();
        let decided = |file: &PathBuf| {
            let (expected, results) = verify(file, &[flags, &["--timeout", timeout]].concat());
            let is_decided = |result: &Value| {
                let [verdict, reason, method] = ["verdict", "reason", "method"].map(|key| result[key].to_string());
                let opposite = if expected == "incorrect" { "\"correct\"" } else { "\"incorrect\"" };
                let conflicts = verdict == opposite || reason.contains("cross-check disagrees");
                assert!(!conflicts, "{} {} with {flags:?}: {verdict} {reason}", file.display(), result["function"]);
                result["verdict"] == expected.as_str() && !method.contains("did not finish")
            };
            results.iter().map(is_decided).collect::<Vec<_>>()
        };
        let decided: Vec<bool> = sample.par_iter().flat_map(decided).collect();
        let agreed = decided.iter().filter(|is| **is).count();
        println!("{flags:?}: {agreed} of {} pairs get their verdict, and the rest are undecided", decided.len());
        assert!(agreed > decided.len() / 4, "too few are decided with {flags:?}");
    }
}
