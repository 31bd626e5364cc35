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
