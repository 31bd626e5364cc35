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

#[test]
fn the_action_keeps_to_the_baseline_and_to_this_runs_report() {
    let at = Sandbox::new(&[("a.ll", &pair("", WRONG))]);
    let action = |arguments: &str| {
        let files = "REPORT=r.json GITHUB_OUTPUT=out GITHUB_STEP_SUMMARY=summary";
        at.sh(&format!(
            "COMMAND=verify ARGUMENTS=$'{arguments}' {files} '{}/scripts/action' llrefine",
            env!("CARGO_MANIFEST_DIR")
        ))
    };
    at.run("verify a.ll --baseline known.json --update-baseline").exits(0);
    let known = action("a.ll\\n--baseline=known.json").exits(0).says("1 known");
    assert!(!known.out.contains("file=a.ll") && at.path("r.json").exists(), "{}", known.out);
    let failed = action("a.ll\\n--no-such-flag").exits(2);
    assert!(failed.out.is_empty() && !at.path("r.json").exists(), "{}", failed.out);
    assert!(at.read("summary").ends_with("wrote no report\n"));
}

#[test]
fn updating_a_baseline_keeps_what_the_run_did_not_check() {
    let two = pair("1", WRONG) + &pair("2", WRONG);
    let at = Sandbox::new(&[("a.ll", &two), ("b.ll", &two)]);
    let gate = "verify --each a.ll b.ll --baseline known.json";
    at.run(&format!("{gate} --update-baseline")).exits(0);
    at.write("a.ll", &(pair("1", RIGHT) + &pair("2", WRONG)));
    at.run("verify a.ll --func src1 --baseline known.json --update-baseline").exits(0);
    at.run(gate).exits(0).says("0 new miscompiles, 3 known");
    at.write("a.ll", &two);
    at.run(gate).exits(1).says("1 new miscompiles, 3 known");
}

#[test]
fn a_baseline_knows_a_rust_function_under_another_hash() {
    let at = Sandbox::new(&[]);
    for (hash, more) in [("0123456789abcdef", "--update-baseline"), ("fedcba9876543210", "")] {
        let name = format!("_ZN3geo4area17h{hash}E");
        at.write("a.ll", &function(&name, DOUBLE));
        at.write("b.ll", &function(&name, WRONG));
        at.run(&format!("verify a.ll b.ll --baseline known.json {more}")).exits(0).says("geo::area");
    }
}

#[test]
fn a_gate_that_checked_nothing_does_not_pass() {
    let test = format!("; RUN: opt %s -passes=instcombine\n{}", pair("", RIGHT));
    let at = Sandbox::new(&[("a.ll", &test), ("slow", "#!/bin/sh\nexec sleep 600\n")]);
    for command in ["lit a.ll", "passes a.ll", "verify a.ll --passes=dce"] {
        let gate = format!("{command} --opt ./slow --budget 50ms --fail-on miscompile");
        at.run(&format!("{gate} --format json -o r.json")).exits(3).says("nothing was checked");
        at.run("merge r.json --fail-on miscompile").exits(3);
    }
}

#[test]
fn baselines_and_reports_are_read_as_windows_saves_them() {
    let at = Sandbox::new(&[("a.ll", &pair("", WRONG))]);
    at.run("verify a.ll --baseline known.json --update-baseline --format json -o r.json").exits(0);
    for save in ["iconv -t UTF-16", "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'"] {
        at.sh(&format!("{save} known.json > k.json && {save} r.json > s.json")).exits(0);
        at.run("merge s.json --baseline k.json").exits(0).says("1 known");
    }
}
