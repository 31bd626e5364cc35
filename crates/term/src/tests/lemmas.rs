//! Each rule has a lemma in `smt/lemmas`, which states it with symbolic constants, widths and positions. It also has
//! examples in `examples.txt`, which hold its code to what the lemma says. Z3 checks both.

use super::read::Reader;
use crate::{Kind, Term, Terms, smtlib};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const DEFINITION: &str = "\n(define-fun ";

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

/// A query that has no model if each example equals what the rewriter makes of it.
fn rewriting_changes_nothing(examples: &[&str]) -> String {
    let (mut plain, mut differs) = (Reader::new(false), Term::FALSE);
    for example in examples {
        let mut normal = Reader::new(true);
        let (before, after) = (plain.read(example), normal.read(example));
        let after = copy(&normal.terms, after, &mut plain);
        let unequal = plain.terms.ne(before, after);
        differs = plain.terms.or(differs, unequal);
    }
    smtlib::script(&plain.terms, &[differs])
}

/// Each lemma by its name, with the definitions up to its own.
fn lemmas() -> BTreeMap<String, String> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../smt/lemmas");
    let (prelude, mut lemmas) = (std::fs::read_to_string(folder.join("prelude.smt2")).unwrap(), BTreeMap::new());
    for file in folder.read_dir().unwrap() {
        let mut known = prelude.clone();
        let text = format!("\n{}", std::fs::read_to_string(file.unwrap().path()).unwrap());
        for (index, part) in text.split(DEFINITION).enumerate() {
            known += &format!("{}{part}", if index == 0 { "" } else { DEFINITION });
            let name = part.split(' ').next().filter(|name| index > 0 && name.contains('.'));
            lemmas.extend(name.map(|name| (name.to_string(), known.clone())));
        }
    }
    lemmas
}

/// Each query has a name, and must get the answer `expected`.
fn ask_z3(queries: Vec<(String, String)>, expected: &str) {
    let script: String = queries.iter().map(|(_, query)| format!("{query}(reset)\n")).collect();
    let solver = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut solver = solver.expect("the tests need the z3 program");
    solver.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = String::from_utf8(solver.wait_with_output().unwrap().stdout).unwrap();
    let mut answers = output.lines();
    for (name, _) in queries {
        assert_eq!(answers.next(), Some(expected), "{name}");
    }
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
fn every_example_keeps_its_value() {
    let query = |(rule, examples): (&str, Vec<&str>)| (rule.to_string(), rewriting_changes_nothing(&examples));
    ask_z3(examples().into_iter().map(query).collect(), "unsat");
}

#[test]
fn every_rule_has_a_lemma() {
    let lemmas = lemmas();
    let mut rules: Vec<_> =
        lemmas.keys().map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')).collect();
    rules.dedup();
    assert_eq!(rules, Terms::rule_names());
}

#[test]
fn z3_proves_every_lemma() {
    let query = |(name, text): (String, String)| (name.clone(), format!("{text}\n(assert (not {name}))(check-sat)\n"));
    ask_z3(lemmas().into_iter().map(query).collect(), "unsat");
}

#[test]
fn the_premise_of_every_lemma_can_hold() {
    let query = |(name, text): (String, String)| {
        let (earlier, own) = text.rsplit_once(DEFINITION)?;
        let both = own.contains("(=> ").then(|| own.replacen("(=> ", "(and ", 1))?;
        Some((name.clone(), format!("{earlier}{DEFINITION}{both}\n(assert {name})(check-sat)\n")))
    };
    ask_z3(lemmas().into_iter().filter_map(query).collect(), "sat");
}
