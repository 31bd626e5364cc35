//! `--certificate`, `--certify` and `recheck`.

use super::*;

/// Its proof needs steps: a relation between the two loops.
fn sums(step: &str) -> String {
    let function = |name: &str, step: &str| {
        format!(
            "define i8 @{name}(i8 noundef %n) {{\nentry:\n  br label %loop\nloop:\n  %i = phi i8 [0, %entry], [%next, %loop]\n  \
             %sum = phi i8 [0, %entry], [%more, %loop]\n  {step}\n  %more = add i8 %sum, %term\n  %next = add i8 %i, 1\n  \
             %again = icmp ult i8 %next, %n\n  br i1 %again, label %loop, label %exit\nexit:\n  ret i8 %more\n}}\n"
        )
    };
    function("src", "%any = or i8 %i, %n\n  %both = and i8 %i, %n\n  %term = add i8 %any, %both")
        + &function("tgt", step)
}

/// A sandbox whose folder `proof` holds the certificate of the two sums.
fn certified() -> Sandbox {
    let sandbox = Sandbox::new(&[("a.ll", &sums("%term = add i8 %i, %n"))]);
    sandbox.run("verify a.ll --certificate proofs").exits(0).says("certificate: proofs/src-");
    sandbox.sh("mv proofs/src-* proof").exits(0);
    sandbox
}

fn edit_steps(sandbox: &Sandbox, edit: impl FnOnce(&mut Value)) {
    let mut steps: Value = serde_json::from_str(&sandbox.read("proof/steps.json")).unwrap();
    let before = steps.clone();
    edit(&mut steps);
    assert_ne!(steps, before);
    sandbox.write("proof/steps.json", &steps.to_string());
}

#[test]
fn a_saved_proof_is_confirmed_and_its_queries_stand_alone() {
    let sandbox = certified();
    sandbox.run("recheck proof").exits(0).says("confirmed by: Z3 ");
    for solver in ["z3", "cvc5"] {
        let answers = sandbox.sh(&format!("for file in proof/*.smt2; do {solver} $file; done | sort -u"));
        assert_eq!(answers.out, "unsat\n", "{answers:?}");
    }
}

#[test]
fn a_changed_module_is_rejected_even_with_a_fitting_digest() {
    let sandbox = certified();
    let wrong = sandbox.read("proof/target.ll").replace("%term = add i8 %i, %n", "%term = xor i8 %i, %n");
    sandbox.write("proof/target.ll", &wrong);
    sandbox.run("recheck proof").exits(2).says("proof/target.ll").says("has changed");
    let digest = blake3::hash(wrong.trim_end_matches('\n').as_bytes()).to_hex().to_string();
    edit_steps(&sandbox, |steps| steps["target"]["blake3"] = digest.into());
    sandbox.run("recheck proof").exits(3).says("the certificate does not hold");
}

#[test]
fn a_changed_step_is_rejected() {
    let sandbox = certified();
    edit_steps(&sandbox, |steps| {
        steps["certificate"]["proof"]["matching"]["loops"][0]["relation"]["links"].as_array_mut().unwrap().reverse()
    });
    sandbox.run("recheck proof").exits(3).says("the certificate does not hold");
}

#[test]
fn a_dropped_step_is_rejected() {
    let sandbox = certified();
    edit_steps(&sandbox, |steps| {
        let steps = steps["certificate"]["proof"]["matching"]["steps"].as_array_mut().unwrap();
        steps.remove(steps.iter().position(|step| step["does"].get("move").is_some()).unwrap());
    });
    sandbox.run("recheck proof").exits(3).says("the certificate does not hold");
}

#[test]
fn a_damaged_certificate_is_an_error_that_costs_no_other() {
    let sandbox = certified();
    sandbox.sh("for name in cut lost newer; do cp -r proof proofs/$name; done; mv proof proofs/whole").exits(0);
    sandbox.sh("truncate -s 200 proofs/cut/steps.json; rm proofs/lost/steps.json").exits(0);
    sandbox.write("proofs/newer/steps.json", r#"{"version": 99}"#);
    let ran = sandbox.json("recheck proofs").exits(2).says("proofs/cut/steps.json").says("is damaged");
    assert_eq!(ran.says("proofs/lost/steps.json").says("version 99").verdicts(), ["src correct"]);
    sandbox.sh("mkdir empty; llrefine recheck empty").exits(2).says("holds no certificate");
}

#[test]
fn line_endings_and_byte_order_marks_do_not_matter() {
    let sandbox = certified();
    for file in ["proof/source.ll", "proof/steps.json"] {
        sandbox.write(file, &format!("\u{feff}{}", sandbox.read(file).replace('\n', "\r\n")));
    }
    sandbox.run("recheck proof").exits(0);
}

#[test]
fn only_correct_results_are_certified() {
    let sandbox = Sandbox::new(&[("a.ll", &(pair("1", RIGHT) + &pair("2", WRONG) + &pair("3", DOUBLE)))]);
    let ran = sandbox.json("verify a.ll --certify --certificate proofs").exits(1);
    let is_confirmed = ran.fields(&["confirmed_by"]).iter().map(|by| by.starts_with("Z3 ")).collect::<Vec<_>>();
    assert_eq!(is_confirmed, [true, false, true]);
    assert_eq!(sandbox.json("recheck proofs").exits(0).verdicts(), ["src1 correct", "src3 correct"]);
}

#[test]
fn what_z3_does_not_confirm_is_unknown() {
    let sandbox = Sandbox::new(&[("a.ll", &sums("%term = add i8 %i, %n"))]);
    sandbox.sh("LLREFINE_LIBZ3=a.ll llrefine verify a.ll").exits(0);
    sandbox.sh("LLREFINE_LIBZ3=a.ll llrefine verify a.ll --certify").exits(3).says("the proof is not confirmed");
}

#[test]
fn recheck_says_which_inputs_a_proof_left_out() {
    let sandbox = Sandbox::new(&[("a.ll", &pair("", "%r = add i8 %x, %x"))]);
    sandbox.run("verify a.ll --allow undef --certificate proofs").exits(0);
    sandbox.run("recheck proofs").exits(0).says("assuming: no argument, byte of memory or result of a call is undef");
}

#[test]
fn rules_and_passes_have_certificates_too() {
    let files = [("a.opt", "%r = mul %x, 2\n=>\n%r = shl %x, 1\n"), ("a.ll", &function("f", DOUBLE))];
    let sandbox = Sandbox::new(&files);
    sandbox.run("verify a.opt --widths 4,8 --certify --certificate rule").exits(0).says("confirmed by: Z3 ");
    assert_eq!(sandbox.json("recheck rule").exits(0).verdicts().len(), 2);
    for folder in ["first", "second"] {
        sandbox.run(&format!("passes a.ll --passes instcombine --opt opt-22 --certificate {folder}")).exits(0);
        assert_eq!(sandbox.json(&format!("recheck {folder}")).exits(0).verdicts(), ["f correct"]);
    }
}

#[test]
fn a_stored_certificate_of_version_1_holds() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/stored/certificate-1");
    assert_eq!(Sandbox::new(&[]).json(&format!("recheck '{stored}'")).exits(0).verdicts(), ["src correct"]);
}

#[test]
fn a_law_of_division_is_confirmed_at_full_width() {
    let function = |name: &str, body: &str| {
        format!("define i64 @{name}(i64 noundef %x, i64 noundef %y) {{\n{body}\nret i64 %r\n}}\n")
    };
    let source = function("src", "%q = udiv i64 %x, %y\n%r = mul i64 %q, %y");
    let target = function("tgt", "%m = urem i64 %x, %y\n%r = sub i64 %x, %m");
    Sandbox::new(&[("a.ll", &(source + &target))]).run("verify a.ll --certify").exits(0).says("confirmed by: Z3 ");
}
