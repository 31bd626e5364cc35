//! Each rule has examples in `examples.txt`, and a lemma in `smt/lemmas` saying that they equal what they become.
//!
//! `UPDATE_LEMMAS=1 cargo test --lib term::tests::lemmas` writes the lemmas anew.

use super::read::Reader;
use crate::{Kind, Term, Terms, smtlib};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

fn examples() -> BTreeMap<&'static str, Vec<&'static str>> {
    let mut examples: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (rule, example) in include_str!("examples.txt").lines().filter_map(|line| line.split_once(' ')) {
        examples.entry(rule).or_default().push(example);
    }
    examples
}

/// Copies a term into an arena without rules, matching variables by name.
fn copy(from: &Terms, root: Term, to: &mut Reader) -> Term {
    let mut copies = BTreeMap::new();
    for term in from.reachable(&[root]) {
        let node = from.node(term);
        let args: Vec<Term> = node.args.iter().map(|arg| copies[arg]).collect();
        let copy = match node.kind {
            Kind::Var(_) => to.read(&format!("{}:{}", from.var_name(term), node.width)),
            _ => to.terms.make(node.kind.clone(), &args, node.width),
        };
        copies.insert(term, copy);
    }
    copies[&root]
}

fn lemma(rule: &str, examples: &[&str]) -> String {
    let mut text = format!("; Generated from the examples of the rule {rule}. Expected: unsat.\n");
    let (mut plain, mut differs) = (Reader::new(false), Term::FALSE);
    for example in examples {
        let mut normal = Reader::new(true);
        let (before, after) = (plain.read(example), normal.read(example));
        text += &format!("; {example}\n;   = {}\n", normal.terms.show(after, 8));
        let after = copy(&normal.terms, after, &mut plain);
        let unequal = plain.terms.ne(before, after);
        differs = plain.terms.or(differs, unequal);
    }
    text + &smtlib::script(&plain.terms, &[differs])
}

#[test]
fn every_rule_fires_on_its_examples() {
    assert_eq!(examples().into_keys().collect::<Vec<_>>(), Terms::rule_names());
    for (rule, examples) in examples() {
        for example in examples {
            let mut reader = Reader::new(true);
            reader.read(example);
            let hits: Vec<_> = reader.terms.take_rule_hits().collect();
            assert!(hits.iter().any(|hit| hit.0 == rule), "{rule} does not fire on {example}: {hits:?}");
        }
    }
}

#[test]
fn the_committed_lemmas_are_current() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../smt/lemmas");
    for (rule, examples) in examples() {
        let (path, lemma) = (folder.join(format!("{rule}.smt2")), lemma(rule, &examples));
        if std::env::var_os("UPDATE_LEMMAS").is_some() {
            std::fs::write(&path, &lemma).unwrap();
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap_or_default(), lemma, "set UPDATE_LEMMAS=1 to renew {rule}");
    }
    assert_eq!(folder.read_dir().unwrap().count(), examples().len(), "a lemma has outlived its rule");
}

#[test]
fn a_solver_proves_every_lemma() {
    let script: String = examples().iter().map(|(rule, examples)| lemma(rule, examples) + "(reset)\n").collect();
    let solver = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut solver = solver.expect("the tests need the z3 program");
    solver.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = String::from_utf8(solver.wait_with_output().unwrap().stdout).unwrap();
    let mut answers = output.lines();
    for rule in examples().keys() {
        assert_eq!(answers.next(), Some("unsat"), "{rule}");
    }
}
