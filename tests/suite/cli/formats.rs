//! Each format is well-formed, and the user's names stay text in it.

use super::*;

const NAME: &str = "</script><script>document.title='ran'</script>|`x`\n::error::&";

fn hostile() -> Sandbox {
    let name = format!("\"{}\"", NAME.replace('\n', "\\0A"));
    let module = |body| function(&name, body) + &function("fine", DOUBLE);
    Sandbox::new(&[("a.ll", &(module(DOUBLE) + &function("\"<script>\"", DOUBLE))), ("b.ll", &module(WRONG))])
}

fn report(at: &Sandbox, format: &str) -> String {
    at.run(&format!("verify a.ll b.ll --stats --format {format}")).exits(1).out
}

/// Every field is in the schema, and every required one is there.
pub fn conforms(value: &Value, schema: &Value, root: &Value) {
    if let Some(name) = schema["$ref"].as_str() {
        return conforms(value, root.pointer(&name[1..]).unwrap(), root);
    }
    match value {
        Value::Object(_) if schema["anyOf"].is_array() => conforms(value, &schema["anyOf"][1], root),
        Value::Object(fields) if schema["properties"].is_object() => {
            for name in schema["required"].as_array().unwrap() {
                assert!(fields.contains_key(name.as_str().unwrap()), "{name} is missing");
            }
            for (name, field) in fields {
                conforms(
                    field,
                    schema["properties"].get(name).unwrap_or_else(|| panic!("{name} is not in the schema")),
                    root,
                );
            }
        }
        Value::Array(items) => items.iter().for_each(|item| conforms(item, &schema["items"], root)),
        _ => assert!(schema["enum"].as_array().is_none_or(|choices| choices.contains(value))),
    }
}

#[test]
fn json_follows_its_schema() {
    let schema = serde_json::from_str(include_str!("../../../docs/report.schema.json")).unwrap();
    let report: Value = serde_json::from_str(&report(&hostile(), "json")).unwrap();
    assert_eq!(report["results"][0]["function"], NAME);
    conforms(&report, &schema, &schema);
}

#[test]
fn junit_is_xml() {
    let text = report(&hostile(), "junit");
    let document = roxmltree::Document::parse(&text).unwrap();
    let tags: Vec<_> =
        document.descendants().filter(|node| node.is_element()).map(|node| node.tag_name().name()).collect();
    assert_eq!(tags, ["testsuites", "testsuite", "testcase", "failure", "testcase", "testcase", "skipped"]);
    assert!(document.descendants().any(|node| node.attribute("name") == Some("@\"<script>\"")));
}

#[test]
fn sarif_locates_the_miscompile() {
    let sarif: Value = serde_json::from_str(&report(&hostile(), "sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!((&sarif["version"], &result["level"]), (&"2.1.0".into(), &"error".into()));
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 2);
    assert_eq!(result["locations"][0]["logicalLocations"][0]["name"], NAME);
}

#[test]
fn sarif_describes_its_rules_and_gives_each_result_a_state() {
    let at = hostile();
    let sarif = |more: &str| at.run(&format!("verify a.ll b.ll --format sarif {more}")).report()["runs"][0].take();
    let states = |run: Value| run["results"].as_array().unwrap().iter().map(|it| it["baselineState"].clone()).collect();
    let plain = sarif("");
    for rule in plain["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string(), "{rule}");
    }
    let [none, first, second]: [Vec<Value>; 3] =
        [plain, sarif("--baseline k.json --update-baseline"), sarif("--baseline k.json")].map(states);
    assert_eq!(
        [none, first, second],
        [[Value::Null, Value::Null], ["new", "new"].map(Value::from), ["unchanged", "unchanged"].map(Value::from)]
    );
}

#[test]
fn names_start_no_line_and_make_no_markup() {
    let at = hostile();
    assert!(!report(&at, "text").contains("\n::"));
    let github = report(&at, "github");
    assert_eq!(
        github.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(),
        ["::error", "::notice", "::notice"]
    );
    let markdown = report(&at, "markdown");
    assert!(markdown.contains("&#60;script&#62;"));
    assert!(markdown.split("```").step_by(2).all(|prose| !prose.contains(['<', '`'])), "{markdown}");
}

/// What Chromium makes of `report.html`.
pub fn open_page(at: &Sandbox, fragment: &str) -> Ran {
    at.sh(&format!(
        "chromium --headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
         --disable-sync --user-data-dir=profile $([ $(id -u) = 0 ] && echo --no-sandbox) \
         --dump-dom \"file://$PWD/report.html{fragment}\""
    ))
    .exits(0)
}

#[test]
fn the_page_works_in_chromium() {
    let at = hostile();
    at.write("report.html", &report(&at, "html"));
    let page = |fragment| open_page(&at, fragment);
    let first =
        page("").says("<title>llrefine report</title>").says("<h1>llrefine: 1 correct, 1 incorrect, 1 unknown</h1>");
    let first = first.says(">@&lt;script&gt;</th>").says("class=\"incorrect open\"");
    first.says("class=\"added blamed\">  %r = shl nsw i8 %x, 1<span class=\"value\">poison");
    page("#1").says("class=\"correct open\"").says("define i8 @fine(i8 %x) {</td>");
}

#[test]
fn completions_and_the_manual_page() {
    let at = Sandbox::new(&[]);
    at.sh("source <(llrefine completions bash) && complete -p llrefine").exits(0);
    at.run("completions zsh").says("--from-checks");
    at.run("man").exits(0).says(".SH \"LLREFINE PASSES\"").says("\\-\\-baseline").says("some result is incorrect");
}
