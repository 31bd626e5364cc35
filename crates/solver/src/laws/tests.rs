//! Each law has a lemma in `smt/laws`, which Z3 proves. `UPDATE_LEMMAS=1 cargo test laws` writes the lemmas anew.

use super::pattern::{Bindings, Instance, Pattern, parse};
use super::table::{LAWS, Law};
use crate::{Answer, Budget, Config, Effort, Solver};
use llrefine_num::FloatFormat;
use llrefine_term::{Term, Terms, smtlib};
use std::path::PathBuf;
use std::time::Duration;

fn bind_variables(pattern: &Pattern, t: &mut Terms, width: u32, bindings: &mut Bindings) {
    if pattern.args.is_empty() && pattern.head.starts_with(char::is_alphabetic) {
        bindings.entry(pattern.head).or_insert_with(|| t.var(pattern.head, width));
    }
    pattern.args.iter().for_each(|arg| bind_variables(arg, t, width, bindings));
}

/// The condition for a statement to be false at this width, in some way that it is said to hold.
fn broken(t: &mut Terms, law: &Law, statement: &Pattern, width: u32) -> Term {
    let mut bindings = Bindings::new();
    bind_variables(statement, t, width, &mut bindings);
    let holds = |signed: &bool| statement.build(t, &Instance { signed: *signed, width, bindings: bindings.clone() });
    let holds: Vec<_> = law.signs().iter().map(holds).collect();
    let holds = t.all(holds);
    t.not(holds)
}

fn ask_z3(law: &Law, statement: &Pattern, width: u32) -> Answer {
    let mut t = Terms::new(false);
    let broken = broken(&mut t, law, statement, width);
    solve(&mut t, broken)
}

fn solve(t: &mut Terms, query: Term) -> Answer {
    let budget = Budget { time: Duration::from_secs(600), effort: Effort::Full, clock: crate::Clock::SYSTEM };
    Solver::new(Config { backend: Some("z3".into()), ..Config::default() }).check(t, &[query], budget)
}

#[test]
fn z3_proves_every_law() {
    for (law, width) in LAWS.iter().flat_map(|law| (2..=5).map(move |width| (law, width))) {
        let answer = ask_z3(law, &parse(law.statement)[0], width);
        assert!(matches!(answer, Answer::Unsat), "{} at {width} bits: {answer:?}", law.name);
    }
}

#[test]
fn z3_proves_the_law_of_reciprocals() {
    let mut t = Terms::new(false);
    let [dividend, divisor] = ["dividend", "divisor"].map(|name| t.var(name, 16));
    let law = super::float::reciprocal(&mut t, FloatFormat::Half, dividend, divisor);
    let broken = t.not(law);
    assert!(matches!(solve(&mut t, broken), Answer::Unsat));
}

#[test]
fn no_law_holds_without_its_premises() {
    for law in &LAWS {
        let conclusion = parse(law.statement).remove(0).args.pop().unwrap();
        assert!(matches!(ask_z3(law, &conclusion, 4), Answer::Sat(_)), "{}", law.name);
    }
}

#[test]
fn the_committed_lemmas_are_current() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../smt/laws");
    for law in &LAWS {
        let mut t = Terms::new(false);
        let broken = broken(&mut t, law, &parse(law.statement)[0], 4);
        let statement = law.statement.split_whitespace().collect::<Vec<_>>().join(" ");
        let lemma = format!("; The law {}, at 4 bits. Expected: unsat.\n; {statement}\n", law.name);
        let (path, lemma) = (folder.join(format!("{}.smt2", law.name)), lemma + &smtlib::script(&t, &[broken]));
        if std::env::var_os("UPDATE_LEMMAS").is_some() {
            std::fs::write(&path, &lemma).unwrap();
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap_or_default(), lemma, "set UPDATE_LEMMAS=1 for {}", law.name);
    }
    assert_eq!(folder.read_dir().unwrap().count(), LAWS.len(), "a lemma has outlived its law");
}
