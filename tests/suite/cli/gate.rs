//! Baselines, the cache, shards and the GitHub action.

use super::*;

#[test]
fn a_baseline_fails_only_on_what_is_new() {
    let at = Sandbox::new(&[("a.ll", &(function("f", DOUBLE) + &function("g", DOUBLE)))]);
    at.write("b.ll", &(function("f", WRONG) + &function("g", RIGHT)));
    let gate = "verify a.ll b.ll --baseline known.json";
    at.run(gate).exits(2).says("--update-baseline");
    at.run(&format!("{gate} --update-baseline")).exits(0);
    at.run(gate).exits(0).says("0 new miscompiles, 1 known");
    at.write("b.ll", &function("f", WRONG));
    assert_eq!(at.json(gate).exits(0).fields(&["baseline"]), ["known", "regressed"]);
    at.write("b.ll", &(function("f", RIGHT) + &function("g", WRONG)));
    assert_eq!(at.json(gate).exits(1).fields(&["baseline"]), ["null", "new"]);
}

#[test]
fn the_cache_ignores_names_and_nothing_else() {
    let module = "target datalayout = \"e\"\n@g = constant i8 1\ndeclare void @use() nounwind\n\
                  define i8 @callee() {\n %v = load i8, ptr @g, !range !0\n call void @use()\n ret i8 %v\n}\n!0 = !{i8 0, i8 9}\n"
        .to_string()
        + &["src", "tgt"].map(|name| function(name, "%r = call i8 @callee()")).concat();
    let at = Sandbox::new(&[]);
    let cached = |text: &str, flags: &str| {
        at.write("a.ll", text);
        at.json(&format!("verify a.ll {flags}")).exits(0).fields(&["cached"]) == ["true"]
    };
    assert!(!cached(&module, "--cache") && cached(&module, "--cache"));
    assert!(!cached(&module, "") && !cached(&module, "--cache --disable-undef-input"));
    assert!(cached(&module.replace("%v", "%renamed").replace("!0", "!7"), "--cache"));
    for (from, to) in
        [("\"e\"", "\"E\""), ("i8 1", "i8 2"), (" nounwind", ""), ("i8 9", "i8 8"), ("ret i8 %v", "ret i8 0")]
    {
        assert!(!cached(&module.replace(from, to), "--cache"), "{from}");
    }
    at.sh("for entry in cache/*/*; do sed -i 's/\"correct\"/\"bounded\"/' $entry; done").exits(0);
    assert!(!cached(&module, "--cache") && cached(&module, "--cache"));
}

#[test]
fn a_cached_counterexample_keeps_the_users_names() {
    let at = Sandbox::new(&[("a.ll", &pair("", WRONG)), ("b.ll", &pair("", WRONG).replace("%x", "%other"))]);
    at.run("verify a.ll --cache").exits(1);
    at.json("verify a.ll --cache").exits(1).says("\"cached\": true");
    at.run("verify b.ll --cache").exits(1).says("i8 %other = ");
}

#[test]
fn merged_shards_equal_one_run() {
    let text: String = (1..=5).map(|n| pair(&n.to_string(), if n == 2 { WRONG } else { RIGHT })).collect();
    let test = format!("; RUN: opt < %s -passes=instcombine\n{text}");
    let at = Sandbox::new(&[("t/a.ll", &test), ("t/b.ll", &test)]);
    let timeless = |ran: Ran| {
        let mut report = ran.report();
        report["results"].as_array_mut().unwrap().iter_mut().for_each(|result| result["seconds"] = 0.into());
        (ran.code, report)
    };
    for command in ["verify t/a.ll", "verify t", "lit t", "passes t/a.ll --passes=instcombine"] {
        let command = format!("{command} --no-cache");
        at.sh(&format!("parallel --will-cite llrefine {command} --shard {{}}/3 --format json -o {{}}.json ::: 1 2 3"));
        assert_eq!(timeless(at.json("merge 3.json 1.json 2.json")), timeless(at.json(&command)), "{command}");
    }
    at.run("merge 1.json 3.json").exits(2).says("shard 2/3 of this run is missing");
    at.run("merge 1.json 2.json 3.json 3.json").exits(2).says("shard 3/3 is also in");
    at.run("verify t --shard 2/3 --format json -o 2.json");
    at.run("merge 1.json 2.json 3.json").exits(2).says("missing");
}

#[test]
fn the_action_passes_actionlint_and_reports() {
    let at = Sandbox::new(&[("a b.ll", &pair("", WRONG))]);
    let root = env!("CARGO_MANIFEST_DIR");
    at.sh(&format!(
        "git init -q && mkdir -p .github/workflows third-party/llrefine && cp '{root}'/docs/examples/*.yml .github/workflows \
         && cp '{root}/action.yml' third-party/llrefine && actionlint"
    ))
    .exits(0);
    let environment =
        "COMMAND=verify ARGUMENTS=$'a b.ll\\n--quiet\\n' REPORT=r.json GITHUB_OUTPUT=out GITHUB_STEP_SUMMARY=summary";
    at.sh(&format!("{environment} '{root}/scripts/action' llrefine")).exits(1).says("::error file=a b.ll,line=6,");
    assert_eq!(at.read("out"), "exit-code=1\n");
    assert!(at.read("summary").starts_with("## llrefine: 1 incorrect"));
}
