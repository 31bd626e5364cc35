//! The parser accepts what `llvm-as-22` accepts, and rejects what it rejects.

use std::io::Write;
use std::process::{Command, Stdio};

fn llvm_accepts(module: &str) -> bool {
    let mut command = Command::new("llvm-as-22");
    let mut child = command.args(["-o", "/dev/null"]).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    child.wait().unwrap().success()
}

fn we_accept(module: &str) -> bool {
    llrefine_ir::parse::parse(module).is_ok_and(|parsed| parsed.ill_formed.is_empty())
}

#[test]
fn each_invalid_module_is_rejected_and_its_valid_twin_is_not() {
    let mut wrong = Vec::new();
    for line in include_str!("parse/twins.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let scopes = "!0 = !{!1} !1 = distinct !{!1, !2} !2 = distinct !{!2}";
        let text = line.replace("PAD", " personality ptr null ").replace("LIST", scopes);
        let [before, valid, invalid, after] = text.split(['‹', '|', '›']).collect::<Vec<_>>()[..] else {
            panic!("no single choice in {line}")
        };
        let twins = [valid, invalid].map(|choice| [before, choice, after].concat());
        assert_eq!(twins.each_ref().map(|twin| llvm_accepts(twin)), [true, false], "LLVM differs on {line}");
        let ours = twins.each_ref().map(|twin| we_accept(twin));
        wrong.extend((ours != [true, false]).then(|| format!("{ours:?}: {line}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
