//! Every pair in corpus/ gets the verdict that its file's first line gives. Each file is a test of its own, so
//! `cargo test --test corpus memory/` runs one folder. If that line gives several verdicts, the first is the true one,
//! and the others are accepted too.

use libtest_mimic::{Arguments, Failed, Trial};
use rayon::prelude::*;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");
/// Slower ways to a verdict, and their flags.
const OTHER_PATHS: [&[&str]; 3] = [&["--no-rewrite"], &["--solver", "cvc5"], &["--cross-check"]];

fn main() -> ExitCode {
    let of_file = |file: PathBuf| {
        let name = file.strip_prefix(CORPUS).unwrap().display().to_string();
        Trial::test(name, move || gets_its_verdict(&file))
    };
    let of_path = |(offset, flags): (usize, &'static [&str])| {
        Trial::test(format!("a sample with {}", flags.join(" ")), move || agrees(flags, offset))
    };
    let trials = files().into_iter().map(of_file).chain(OTHER_PATHS.into_iter().enumerate().map(of_path));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn files() -> Vec<PathBuf> {
    let list = |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = list(CORPUS.into()).flat_map(list).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ll"));
    files.sort();
    assert!(files.len() > 100);
    files
}

/// The expected verdict, and the result of each pair.
fn verify(file: &Path, flags: &[&str]) -> (String, Vec<Value>) {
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

fn gets_its_verdict(file: &Path) -> Result<(), Failed> {
    let (expected, results) = verify(file, &["--timeout", "120s"]);
    let tell = |result: &Value| format!("{}: {} ({})", result["function"], result["verdict"], result["reason"]);
    let is_wrong = |result: &&Value| expected.split(' ').all(|verdict| result["verdict"] != verdict);
    let wrong: Vec<_> = results.iter().filter(is_wrong).map(tell).collect();
    if wrong.is_empty() { Ok(()) } else { Err(format!("expected {expected}\n{}", wrong.join("\n")).into()) }
}

/// A slower path may leave a pair undecided, but never contradicts its label.
fn agrees(flags: &[&str], offset: usize) -> Result<(), Failed> {
    let (every, timeout) = if std::env::var_os("LLREFINE_LONG").is_some() { (1, "10s") } else { (25, "1s") };
    let sample: Vec<PathBuf> = files().into_iter().skip(offset % every).step_by(every).collect();
    let decided = |file: &PathBuf| {
        let (expected, results) = verify(file, &[flags, &["--timeout", timeout]].concat());
        let is_decided = |result: &Value| {
            let [verdict, reason, method] = ["verdict", "reason", "method"].map(|key| result[key].to_string());
            let opposite = if expected.starts_with("incorrect") { "\"correct\"" } else { "\"incorrect\"" };
            let conflicts = verdict == opposite || reason.contains("cross-check disagrees");
            assert!(!conflicts, "{} {} with {flags:?}: {verdict} {reason}", file.display(), result["function"]);
            result["verdict"] == expected.as_str() && !method.contains("did not finish")
        };
        results.iter().map(is_decided).collect::<Vec<_>>()
    };
    let decided: Vec<bool> = sample.par_iter().flat_map(decided).collect();
    let agreed = decided.iter().filter(|is| **is).count();
    println!("{flags:?}: {agreed} of {} pairs get their verdict, and the rest are undecided", decided.len());
    if agreed > decided.len() / 4 { Ok(()) } else { Err("too few are decided".into()) }
}
