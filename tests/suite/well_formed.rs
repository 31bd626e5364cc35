//! The parser accepts what `llvm-as-22` accepts, and rejects what it rejects.

use crate::seeds::{pick, seeds};
use llrefine_num::Rng;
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

/// One word of a module is dropped, or another word of it takes its place or goes before it.
fn mutant(modules: &[String], seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let mut words: Vec<_> = pick(&mut rng, modules).split_inclusive([' ', '\n']).collect();
    let at = rng.below(words.len() as u64) as usize;
    let alike: Vec<_> = words.iter().copied().filter(|word| word.bytes().next() == words[at].bytes().next()).collect();
    let other = *pick(&mut rng, &words);
    match rng.below(4) {
        0 => words[at] = "",
        1 => words.insert(at, other),
        2 => words[at] = other,
        _ => words[at] = *pick(&mut rng, &alike),
    }
    words.concat()
}

/// We read more than LLVM 22 does: older and newer syntax, and any field of a debug-info node. So a few mutants pass.
#[test]
fn mutants_fare_as_they_do_with_llvm() {
    let list = |folder| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = list(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus").into()).flat_map(list).collect();
    files.retain(|file: &std::path::PathBuf| file.extension().is_some_and(|extension| extension == "ll"));
    files.sort();
    let code =
        |text: String| text.split_inclusive('\n').filter(|line| !line.starts_with(';')).map(str::trim_start).collect();
    let modules: Vec<String> = files.iter().map(|file| code(std::fs::read_to_string(file).unwrap())).collect();
    let (mut invalid, mut let_through) = (0, Vec::new());
    for text in seeds(300, 30_000).map(|seed| mutant(&modules, seed)) {
        let (is_valid, is_accepted) = (llvm_accepts(&text), we_accept(&text));
        assert!(is_accepted || !is_valid, "a valid module is rejected:\n{text}");
        invalid += usize::from(!is_valid);
        let_through.extend((is_accepted && !is_valid).then_some(text));
    }
    println!("{} of the {invalid} mutants that LLVM rejects were accepted", let_through.len());
    assert!(invalid > 0 && let_through.len() * 50 <= invalid, "{}", let_through.join("\n----\n"));
}
