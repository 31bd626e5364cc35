//! Reports stay small and usable however many results there are.

use super::formats::open_page;
use super::*;
use serde_json::json;

/// A report of 50,000 changes to 2,000 functions. The last is a miscompile, and one in ten is undecided.
fn large_report() -> Sandbox {
    let result = |number: usize| {
        let (verdict, reason) = match number {
            50_000 => ("incorrect", "Value mismatch".into()),
            _ if number.is_multiple_of(10) => ("unknown", format!("Timeout; {number} tests passed")),
            _ => ("correct", String::new()),
        };
        json!({
            "function": format!("f{}", (number - 1) / 25), "file": "a.c", "pass": format!("pass{}", number % 40),
            "change": number, "verdict": verdict, "reason": reason, "method": "", "assumptions": [],
            "location": {"file": "a.c", "line": 1}, "counterexample": null, "seconds": 0,
        })
    };
    let report = json!({"schema": 1, "results": (1..=50_000).map(result).collect::<Vec<_>>()});
    Sandbox::new(&[("r.json", &report.to_string())])
}

#[test]
fn fifty_thousand_changes_make_a_short_text_and_a_page_that_opens() {
    let at = large_report();
    let text = at.run("merge r.json").exits(1).says("4999  unknown: Timeout\n").says("#50000 pass0 @f1999");
    assert!(text.out.lines().count() < 60, "{}", text.out);
    assert!(at.run("merge r.json --format github").out.lines().count() < 60);
    at.run("merge r.json --format html -o report.html").exits(1);
    let page = open_page(&at, "").out;
    assert!(page.contains("1 to 100 of 2000 functions") && page.contains("class=\"incorrect open\""));
    assert_eq!(page.matches("id=\"cell").count(), 100 * 25);
}

#[test]
fn markdown_fits_in_a_comment() {
    let module = |body| (0..60).map(|n| function(&format!("{}{n}", "a_".repeat(400)), body)).collect::<String>();
    let at = Sandbox::new(&[("a.ll", &module(DOUBLE)), ("b.ll", &module("%r = mul i8 %x, 3"))]);
    at.run("verify a.ll b.ll --format json -o r.json").exits(1);
    let comment = at.run("merge r.json --format markdown").says("Value mismatch").says("more results").out;
    assert!(comment.chars().count() <= 65_536 && comment.matches("```").count().is_multiple_of(2));
}

#[test]
fn thousands_of_bad_functions_are_each_named_and_cost_no_other() {
    let module = |prefix: &str, body: &str| {
        (0..3000).map(|n| function(&format!("{prefix}{n}"), body)).collect::<String>() + &function("kept", DOUBLE)
    };
    let at = Sandbox::new(&[("old.ll", &module("old_name", DOUBLE)), ("new.ll", &module("new_name", DOUBLE))]);
    let renamed = at.json("verify old.ll new.ll").exits(3);
    assert_eq!((renamed.err.matches("is not checked").count(), renamed.err.matches("did you mean").count()), (6000, 5));
    at.write("bad.ll", &module("f", "%r = add i8 %x, %missing"));
    let bad = at.json("verify bad.ll bad.ll").exits(2);
    assert_eq!(bad.report()["errors"].as_array().unwrap().len(), 3000);
    assert!([renamed, bad].iter().all(|ran| ran.verdicts().contains(&"kept correct".into())));
}

#[test]
fn the_narrowest_pointers_get_a_verdict_or_a_plain_error() {
    let load =
        |name, op| format!("define i8 @{name}(ptr %p) {{\n%v = load i8, ptr %p\n%r = {op} i8 %v, 0\nret i8 %r\n}}\n");
    for layout in ["p:1:8", "p:2:8", "p:3:8", "p:8:8:8:1", "p:16:16"] {
        let text = format!("target datalayout = \"{layout}\"\n{}{}", load("src", "add"), load("tgt", "or"));
        let ran = Sandbox::new(&[("a.ll", &text)]).run("verify a.ll");
        assert!(ran.code == 0 || ran.err.contains("narrower than the limit"), "{layout}: {ran:?}");
    }
}

#[test]
fn reduce_writes_a_long_pair_when_its_budget_ends() {
    let steps: String = (0..2000).map(|n| format!("  %v{} = xor i32 %v{n}, {n}\n", n + 1)).collect();
    let side =
        |name, n| format!("define i32 @{name}(i32 %v0) {{\n{steps}  %r = add i32 %v2000, {n}\n  ret i32 %r\n}}\n");
    let at = Sandbox::new(&[("a.ll", &(side("src", 1) + &side("tgt", 2)))]);
    at.run("reduce a.ll --budget 1ms -o b.ll").exits(0).says("the budget ran out");
    at.run("verify b.ll").exits(1);
}
