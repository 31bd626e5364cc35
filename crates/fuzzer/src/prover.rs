//! Runs the llrefine under test, and `opt`, as programs.

use std::collections::BTreeMap;
use std::io::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Nine verdicts in ten take under 5 ms. A pair that gets none uses up much of whatever it is given.
const TIMEOUT: &str = "250ms";

/// The text of a module with `@src` and `@tgt`, or of two modules with `@src`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Files {
    pub source: String,
    pub target: Option<String>,
}

impl Files {
    /// Writes `STEM.ll`, or `STEM.src.ll` and `STEM.tgt.ll`, and returns the first.
    pub fn save(&self, folder: &Path, stem: &str) -> Result<PathBuf> {
        let path = folder.join(format!("{stem}{}.ll", if self.target.is_some() { ".src" } else { "" }));
        std::fs::write(&path, &self.source)?;
        self.target.iter().try_for_each(|text| std::fs::write(folder.join(format!("{stem}.tgt.ll")), text))?;
        Ok(path)
    }
}

/// The verdict on each pair, from one run of `program`. A pair that gets none has `broken`.
pub fn verdicts(program: &Path, pairs: &[Files]) -> Result<Vec<String>> {
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let folder = tempfile::tempdir()?;
    for (index, files) in pairs.iter().enumerate() {
        files.save(folder.path(), &index.to_string())?;
    }
    let flags = ["--func", "src", "--format", "json", "--timeout", TIMEOUT, "--jobs", "1"];
    let output = Command::new(program).arg("verify").arg(folder.path()).args(flags).output();
    let output = output.map_err(|error| Error::other(format!("cannot run {}: {error}", program.display())))?;
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).map_err(|_| {
        Error::other(format!("{} gave no report: {}", program.display(), String::from_utf8_lossy(&output.stderr)))
    })?;
    let verdict = |result: &serde_json::Value| {
        let name = Path::new(result["location"]["file"].as_str()?).file_name()?.to_str()?;
        let is_broken = result["reason"].as_str().is_some_and(|reason| reason.starts_with("internal error"));
        Some((
            name.split('.').next()?.parse().ok()?,
            if is_broken { "broken" } else { result["verdict"].as_str()? }.to_string(),
        ))
    };
    let mut found: BTreeMap<usize, String> =
        report["results"].as_array().into_iter().flatten().filter_map(verdict).collect();
    Ok((0..pairs.len()).map(|index| found.remove(&index).unwrap_or("broken".into())).collect())
}

/// A module as `opt` reads it, and then after each pass, as far as `opt` gets.
pub fn stages(opt: &Path, passes: &[&str], module: &str) -> Result<Vec<String>> {
    let file = tempfile::Builder::new().suffix(".ll").tempfile()?;
    std::fs::write(file.path(), module)?;
    let pipeline = format!("-passes=print,{},print", passes.join(",print,"));
    let output = Command::new(opt).args(["-disable-output", &pipeline]).arg(file.path()).output();
    let output = output.map_err(|error| Error::other(format!("cannot run {}: {error}", opt.display())))?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let without_heading = |module: &str| module.split_once("\n\n").map(|(_, rest)| rest.to_string());
    Ok(printed.split("; ModuleID").skip(1).filter_map(without_heading).collect())
}
