//! Whatever happens to a worker, a solver or the output, the result is clear and no process is left.

use super::*;
use std::process::Stdio;
use std::time::Duration;

/// The first pair needs a solver.
fn sandbox(solver: &str) -> Sandbox {
    let hard = "define i32 @src1(i32 noundef %x, i32 noundef %y) {\n %r = urem i32 %x, %y\n %c = icmp ult i32 %r, %y\n \
                %z = zext i1 %c to i32\n ret i32 %z\n}\ndefine i32 @tgt1(i32 noundef %x, i32 noundef %y) {\n ret i32 1\n}\n";
    let script = format!("#!/bin/sh\necho $$ $PPID > pids.new\nmv pids.new pids\n{solver}\nexec sleep 600\n");
    Sandbox::new(&[("a.ll", &(hard.to_string() + &pair("2", DOUBLE))), ("solver", &script)])
}

const VERIFY: &str = "verify a.ll --solver ./solver --no-rewrite --jobs 1 --format json";

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let held = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(held, "{what}");
}

fn assert_solver_and_worker_end(at: &Sandbox) {
    for pid in at.read("pids").split_whitespace() {
        let ended = || matches!(at.sh(&format!("ps -o stat= -p {pid}")).out.trim().chars().next(), None | Some('Z'));
        eventually("the process ends", ended);
    }
}

#[test]
fn a_killed_worker_is_one_unknown() {
    let at = sandbox("kill -KILL $PPID");
    assert_eq!(at.run(VERIFY).exits(3).says("the worker was killed").verdicts(), ["src1 unknown", "src2 correct"]);
    assert_solver_and_worker_end(&at);
}

#[test]
fn the_timeout_holds_for_a_worker_that_does_not_run() {
    let at = sandbox("kill -STOP $PPID");
    let ran = at.run(&format!("{VERIFY} --timeout 2")).exits(3).says("Timeout");
    assert_eq!(ran.verdicts(), ["src1 unknown", "src2 correct"]);
    assert_solver_and_worker_end(&at);
}

#[test]
fn a_budget_lists_what_it_did_not_reach() {
    let at = sandbox("");
    let ran = at.run(&format!("{VERIFY} --budget 2")).exits(3);
    assert_eq!(ran.fields(&["reason"]), ["not reached: the budget ran out"; 2]);
    assert_solver_and_worker_end(&at);
}

#[test]
fn an_interrupt_keeps_the_report_and_a_kill_leaves_no_process() {
    for signal in ["INT", "KILL"] {
        let at = sandbox("");
        let mut command = at.command(PROGRAM);
        let child = command.args(VERIFY.split(' ')).arg("--fail-on=miscompile").stdout(Stdio::piped()).spawn().unwrap();
        eventually("the solver starts", || at.path("pids").exists());
        at.sh(&format!("kill -{signal} {}", child.id())).exits(0);
        let output = child.wait_with_output().unwrap();
        if signal == "INT" {
            assert_eq!(output.status.code(), Some(3));
            assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["interrupted"], true);
        }
        assert_solver_and_worker_end(&at);
    }
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_a_silent_one() {
    let at = Sandbox::new(&[("a.ll", &pair("", DOUBLE))]);
    for arguments in ["verify a.ll", "verify a.ll --format json", "parse a.ll"] {
        at.run(&format!("{arguments} -o /dev/full")).exits(2).says("cannot write to /dev/full: No space left");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = at.command(PROGRAM).args(arguments.split(' ')).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
}

#[test]
fn a_lone_pair_has_the_same_limits() {
    let product = |name, order| {
        format!("define i64 @{name}(i64 %x, i64 %y) {{\n %q = udiv i64 %x, %y\n {order}\n ret i64 %r\n}}\n")
    };
    let long = "%r = udiv i64 %q, %x\n".to_string()
        + &(0..200_000).map(|n| format!("%v{n} = udiv i64 %q, {}\n", n + 1)).collect::<String>();
    let at = Sandbox::new(&[("a.ll", &(product("src", &*long) + &product("tgt", "%r = add i64 %q, 0")))]);
    assert_eq!(at.json("verify a.ll --smt-max-mem 1").exits(3).says("memory").verdicts(), ["src unknown"]);
}

#[test]
fn a_timeout_spent_waiting_is_not_cached() {
    let at = sandbox("");
    for _ in 0..2 {
        let ran = at.run(&format!("{VERIFY} --cache --timeout 300ms --func src1")).exits(3).says("Timeout");
        assert_eq!(ran.fields(&["cached"]), ["null"]);
    }
}

#[test]
fn a_gate_whose_solver_never_ran_does_not_pass() {
    let at = sandbox("kill -KILL $PPID");
    at.run(&format!("{VERIFY} --func src1 --fail-on miscompile")).exits(3).says("nothing was checked");
    at.run(&format!("{VERIFY} --fail-on miscompile")).exits(0);
}
