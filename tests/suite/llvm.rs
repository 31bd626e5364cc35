//! Runs LLVM's tools on a module.

use std::process::Command;

pub fn output_of(tool: &str, args: &[&str], module: &str) -> String {
    let file = tempfile::Builder::new().suffix(".ll").tempfile().unwrap();
    std::fs::write(file.path(), module).unwrap();
    let output = Command::new(tool).args(args).arg(file.path()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    assert!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
