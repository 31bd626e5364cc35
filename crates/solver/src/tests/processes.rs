//! Solver processes that misbehave, and dumped queries.

use super::{PATIENT, solver};
use crate::{Answer, Budget, Config, Solver, TIMEOUT};
use llrefine_term::{Term, Terms};
use std::fs;
use std::process::Command;
use std::time::Duration;

/// `x + 1 = 0`, under a name that would break out of a comment.
fn query(t: &mut Terms) -> Term {
    let (x, one) = (t.var("x\n(assert false) |", 8), t.int(8, 1));
    let next = t.add(x, one);
    t.is_zero(next)
}

fn reason_from(command: &str, budget: Budget) -> String {
    let mut t = Terms::new(false);
    let query = query(&mut t);
    match solver(command).check(&mut t, &[query], budget) {
        Answer::Unknown(why) => why,
        answer => panic!("`{command}` gave {answer:?}"),
    }
}

fn reason_from_script(script: &str, budget: Budget) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, script).unwrap();
    reason_from(&format!("sh {}", file.path().display()), budget)
}

#[test]
fn a_missing_solver_is_named() {
    assert!(reason_from("no-such-solver", PATIENT).starts_with("cannot run the solver `no-such-solver`"));
    assert!(reason_from(" ", PATIENT).ends_with("the command is empty"));
}

#[test]
fn babble_is_no_answer() {
    for (script, reason) in [
        ("exit 3", "ended without an answer"),
        ("yes", "no usable answer"),
        ("cat", "no usable answer"),
        ("echo unsatisfying", "no usable answer"),
        ("echo '(error \"bad\")'; echo unsat", "no usable answer: (error"),
        ("printf 'sat\\n((t2 \\377\\376 (('", "no usable answer"),
        ("echo sat; echo '((t2 #x01))'", "does not satisfy"),
    ] {
        let why = reason_from_script(script, PATIENT);
        assert!(why.contains(reason), "{script}: {why}");
    }
}

#[test]
fn a_hung_solver_is_killed_with_its_children() {
    let folder = tempfile::tempdir().unwrap();
    let lock = folder.path().join("lock");
    let script = format!("exec 9>'{}'; flock 9; sleep 600 & sleep 600", lock.display());
    assert_eq!(reason_from_script(&script, Budget { time: Duration::from_millis(500), ..PATIENT }), TIMEOUT);
    // The lock is free once every process that inherited it has ended.
    assert!(Command::new("flock").args(["--wait", "60"]).arg(&lock).arg("true").status().unwrap().success());
}

#[test]
fn the_z3_binary_accepts_dumped_queries() {
    let folder = tempfile::tempdir().unwrap();
    let mut solver = Solver::new(Config { dump: Some(folder.path().join("queries")), ..Config::default() });
    let mut t = Terms::new(false);
    let (query, y) = (query(&mut t), t.var("y", 1));
    let weaker = t.or(query, y);
    solver.check(&mut t, &[query], PATIENT);
    solver.check_forall(&mut t, weaker, &[y], PATIENT);
    let run =
        |file: std::io::Result<fs::DirEntry>| Command::new("z3").arg(file.unwrap().path()).output().unwrap().stdout;
    assert_eq!(fs::read_dir(folder.path().join("queries")).unwrap().map(run).collect::<Vec<_>>(), [b"sat\n"; 2]);
}
