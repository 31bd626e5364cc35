//! The pass plugin, against the text that LLVM prints by itself.

use super::*;

/// Types, comdats, exceptions, type-based aliasing, a table for the switch, a deleted loop, and dead arguments.
const SOURCE: &str = r#"
struct Point { int x, y; ~Point(); };
extern "C" int puts(const char *), printf(const char *, ...);
template <class T> T larger(T a, T b) { return a < b ? b : a; }
static int calls;
__attribute__((noinline)) static int first(const Point *p, int unused) { return p->x + calls++; }
int price(int day) { switch (day) { case 0: return 7; case 1: return 3; case 2: return 11; case 3: return 4; } return 0; }
int odd(int) __asm__("an \"odd\" @name !1");
int odd(int n) { for (int i = 0; i < 100; i++) {} printf("!2 #3 @calls\n"); return larger(n, 2); }
int both(int n) { Point p{n, 2}; return first(&p, odd(n)); }
void walk(void (*step)(long)) { for (long i = 0; i < 1000; i++) step(i * 12); }
"#;

/// The plugin is built once for all tests.
fn run(at: &Sandbox, arguments: &str) -> Ran {
    at.sh(&format!("XDG_CACHE_HOME='{}' llrefine {arguments}", env!("CARGO_TARGET_TMPDIR")))
}

/// Each change with its functions, less the numbers of attribute groups and metadata.
fn changes(at: &Sandbox, arguments: &str) -> Vec<String> {
    let page = run(at, &format!("{arguments} --fail-on miscompile --resource-limit 20000 --format html")).exits(0).out;
    let data = page.split_once(r#"{"conclusions""#).unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(&format!(r#"{{"conclusions"{data}"#)).unwrap();
    let numbers = regex_lite::Regex::new(r"[#!]\d+").unwrap();
    let change = |result: &Value| {
        let [source, target] = ["source", "target"].map(|side| &result["listing"][side]["text"]);
        let text = format!("{} {} {}\n{source}\n{target}", result["pass"], result["function"], result["verdict"]);
        numbers.replace_all(&text, "").into()
    };
    data["report"]["results"].as_array().unwrap().iter().map(change).collect()
}

#[test]
fn the_plugin_and_the_text_give_the_same_changes_and_verdicts() {
    let database = r#"[{"directory": ".", "file": "a.cpp", "command": "clang++-22 -O2 -fno-unroll-loops -c a.cpp"}]"#;
    let numbered = "%0 = type { i8 }\n@g = global %0 { i8 1 }\n".to_string() + &function("f", DOUBLE);
    let at = Sandbox::new(&[("a.cpp", SOURCE), ("compile_commands.json", database), ("numbered.ll", &numbered)]);
    for (command, pass) in [
        ("passes a.cpp -O3 --opt opt-22 --clang clang-22", "argpromotion"),
        ("passes a.cpp -O1 --opt opt-22 --clang clang-22 --keep-debug-info --func _Z5pricei", "simplifycfg"),
        ("passes numbered.ll --opt opt-22", "instcombine"),
        ("build", "loop-reduce"),
    ] {
        let [plugin, text] = ["plugin", "text"].map(|how| changes(&at, &format!("{command} --capture {how}")));
        plugin.iter().zip(&text).for_each(|(plugin, text)| assert_eq!(plugin, text, "{command}"));
        assert_eq!(plugin.len(), text.len(), "{command}");
        assert!(plugin.iter().any(|change| change.starts_with(&format!("\"{pass}\""))), "{command}");
    }
}

#[test]
fn what_the_plugin_captures_is_saved_as_modules_that_llvm_reads() {
    let at = Sandbox::new(&[("a.cpp", SOURCE)]);
    run(&at, "passes a.cpp --opt opt-22 --clang clang-22 --capture plugin --solver false --no-rewrite").exits(3);
    at.sh("for pair in llrefine-out/*.ll; do llvm-as-22 $pair -o /dev/null || exit; done").exits(0);
}

#[test]
fn without_the_plugin_text_is_used_unless_it_was_asked_for() {
    let large = function("f", DOUBLE) + &"; padding\n".repeat(20_000);
    let at = Sandbox::new(&[("a.ll", &large), ("opt", "#!/bin/sh\nexec opt-22 \"$@\"\n")]);
    run(&at, "passes a.ll --opt ./opt").exits(0).says("no llvm-config beside ./opt");
    run(&at, "passes a.ll --opt ./opt --capture plugin").exits(2).says("cannot use the plugin");
    assert_eq!(run(&at, "passes a.ll --opt ./opt --capture text").exits(0).err, "");
}
