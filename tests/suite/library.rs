//! The public Rust interface.

use llrefine::{Datum, Habit, Options, Verdict, refines, verify, verify_modules};

fn define(name: &str, instruction: &str) -> String {
    format!("define i8 @{name}(i8 %x) {{\n  %r = {instruction}\n  ret i8 %r\n}}\n")
}

#[test]
fn two_modules_pair_by_name_and_give_counterexamples_as_data() {
    let source = ["wrong", "right", "lost"].map(|name| define(name, "add i8 %x, 1")).concat();
    let target = define("right", "sub i8 %x, -1") + &define("wrong", "add nsw i8 %x, 1");
    let answers = verify_modules(&source, &target, &Options::default()).unwrap();
    let verdicts: Vec<_> = answers.iter().map(|answer| (answer.function.as_str(), answer.verdict)).collect();
    assert_eq!(verdicts, [("wrong", Verdict::Incorrect), ("right", Verdict::Correct), ("lost", Verdict::Unknown)]);
    assert_eq!(answers[0].location.to_string(), "target:6");
    let example = answers[0].counterexample.as_ref().unwrap();
    assert_eq!(example.inputs[0].datum(), Some(Datum::Integer { unsigned: "127".into(), signed: "127".into() }));
    assert_eq!(example.target.steps[0].datum(), Some(Datum::Poison));
}

#[test]
fn options_change_what_is_checked() {
    let ir = define("src", "mul i8 %x, 2") + &define("tgt", "add i8 %x, %x");
    let mut options = Options::default();
    assert_eq!(verify(&ir, &options).unwrap()[0].verdict, Verdict::Incorrect);
    options.allow = vec![Habit::Undef];
    let saved_on_windows = format!("\u{feff}{}", ir.replace('\n', "\r\n"));
    let answer = verify(&saved_on_windows, &options).unwrap().remove(0);
    assert_eq!((answer.verdict, answer.assumptions.len()), (Verdict::Correct, 1));
    options.functions = vec!["scr".into()];
    assert!(verify(&ir, &options).unwrap_err().message.contains("did you mean @src"));
}

#[test]
fn nothing_passes_unchecked() {
    let (options, right) = (Options::default(), define("src", "add i8 %x, 0") + &define("tgt", "or i8 %x, 0"));
    assert_eq!(verify("", &options).unwrap_err().to_string(), "input: nothing to check: it has no @src and @tgt");
    assert_eq!(verify(&(right.clone() + &define("src2", "add i8 %x, 0")), &options).unwrap_err().location.line, 9);
    assert_eq!(verify_modules(&right, "\nnonsense", &options).unwrap_err().location.to_string(), "target:2");
    let ill_formed = define("src2", "add i8 %x, 0") + &define("tgt2", "add i8 %x, %nowhere");
    let answers = verify(&(ill_formed + &right), &options).unwrap();
    assert_eq!((answers[0].verdict, answers[0].location.line), (Verdict::Unknown, 6));
    assert_eq!(answers[1].verdict, Verdict::Correct);
}

#[test]
fn a_long_unrolled_loop_does_not_overflow_the_callers_stack() {
    let stores = "store i8 1, ptr %at\n".repeat(60);
    let ir = format!(
        "define i8 @src(ptr %p, ptr %q) {{
         entry:
           br label %loop
         loop:
           %i = phi i8 [ 0, %entry ], [ %next, %loop ]
           %at = getelementptr i8, ptr %p, i8 %i
           {stores}
           %next = add i8 %i, 1
           %more = icmp ult i8 %next, 100
           br i1 %more, label %loop, label %end
         end:
           %r = load i8, ptr %q
           ret i8 %r
         }}
         define i8 @tgt(ptr %p, ptr %q) {{
           ret i8 2
         }}"
    );
    let caller = std::thread::Builder::new().stack_size(2 << 20).spawn(move || refines(&ir, "src", "tgt"));
    let answer = caller.unwrap().join().unwrap().unwrap();
    // A slow machine may run out of time first.
    assert!(
        answer.verdict == Verdict::Incorrect
            || answer.verdict == Verdict::Bounded
            || answer.reason.starts_with("Timeout"),
        "{answer:?}"
    );
}
