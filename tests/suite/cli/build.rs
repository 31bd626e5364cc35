//! `build`, on small projects, with real CMake, Ninja, Make, clang and Cargo.

use super::formats::conforms;
use super::*;

const CMAKE_LISTS: &str = "cmake_minimum_required(VERSION 3.20)\nproject(small C)\nadd_library(parts STATIC parts.c)\n\
                           add_executable(app main.c)\ntarget_link_libraries(app parts)\n";
const PARTS: &str = "int twice(int x) {\n  return x * 2;\n}\n";
const MAIN: &str = "int twice(int);\nint main(int count, char **words) {\n  return twice(count);\n}\n";
/// The back end rewrites the loop's counter.
const LOOP: &str = "void step(long);\nvoid walk(long n) {\n  for (long i = 0; i < n; i++)\n    step(i * 12);\n}\n";

fn configured(generator: &str, flags: &str) -> Sandbox {
    let at = Sandbox::new(&[("CMakeLists.txt", CMAKE_LISTS), ("parts.c", PARTS), ("main.c", MAIN)]);
    let options = "-DCMAKE_C_COMPILER=clang-22 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
    at.sh(&format!("cmake -S . -B build -G '{generator}' {options} '-DCMAKE_C_FLAGS={flags}'")).exits(0);
    at
}

/// A database of these files and commands.
fn with_database(files: &[(&str, &str, &str)]) -> Sandbox {
    let entry = |(file, _, command): &(&str, &str, &str)| serde_json::json!({"directory": ".", "file": file, "command": command});
    let at = Sandbox::new(&[("compile_commands.json", &Value::from_iter(files.iter().map(entry)).to_string())]);
    files.iter().for_each(|(file, text, _)| at.write(file, text));
    at
}

/// Each file outside the cache and the saved pairs, with its time and size.
fn files(at: &Sandbox) -> String {
    at.sh("find . -type f ! -path './cache/*' ! -path './llrefine-out/*' -printf '%p %T@ %s\\n' | sort").out
}

#[test]
fn a_cmake_project_is_checked_and_left_as_it_was() {
    let at = configured("Ninja", "-O2 -g -MD");
    at.sh("ninja -C build").exits(0);
    let before = files(&at);
    let ran = at.json("build").exits(0).says("clang version 22.");
    let results = ran.fields(&["file", "pass", "function", "verdict", "location"]);
    assert!(
        results.contains(&r#"parts.c instcombine twice correct {"file":"parts.c","line":1}"#.into()),
        "{results:?}"
    );
    assert!(results.iter().any(|result| result.starts_with("main.c sroa main correct")));
    assert_eq!(files(&at), before);
    assert!(at.json("build build --file main.c").fields(&["file", "cached"]).iter().all(|it| it == "main.c true"));
    let schema = serde_json::from_str(include_str!("../../../docs/report.schema.json")).unwrap();
    conforms(&ran.report(), &schema, &schema);
}

#[test]
fn meson_and_bear_write_databases_that_serve() {
    let at = Sandbox::new(&[
        ("meson.build", "project('small', 'c')\nexecutable('app', 'main.c', 'parts.c')\n"),
        ("Makefile", "CC = clang-22\nCFLAGS = -O2 -MMD\nparts.o: parts.c\n"),
        ("parts.c", PARTS),
        ("main.c", MAIN),
    ]);
    at.sh("CC=clang-22 meson setup out --buildtype=release -Db_lto=true && bear -- make").exits(0);
    let before = files(&at);
    for (path, change) in [("out", "out/app inline main"), (".", "parts.c instcombine twice")] {
        let ran = at.json(&format!("build {path}")).exits(0);
        assert!(ran.fields(&["file", "pass", "function"]).contains(&change.into()), "{}", ran.out);
    }
    assert_eq!(files(&at), before);
    at.sh("LLREFINE_TRACE=info llrefine build").exits(0).says(r#""-O2" "parts.c""#);
}

#[test]
fn the_link_is_checked_where_it_optimizes() {
    for (generator, flags) in [("Ninja", "-O2 -flto"), ("Unix Makefiles", "-O2 -flto=thin")] {
        let at = configured(generator, flags);
        let before = files(&at);
        let ran = at.json("build build/compile_commands.json --file build/app").exits(0);
        assert!(ran.fields(&["file", "pass", "function"]).contains(&"build/app inline main".into()), "{}", ran.out);
        assert_eq!(files(&at), before);
    }
    let at = with_database(&[("a.c", PARTS, "clang-22 -O2 -flto -c a.c"), ("b.c", MAIN, "clang-22 -O2 -flto -c b.c")]);
    let ran = at.json("build").exits(0).says("the real link is not checked");
    assert!(ran.fields(&["pass", "function"]).contains(&"inline main".into()));
}

#[test]
fn the_back_end_is_checked_in_small_files_and_in_large() {
    let padding: String = (0..30).map(|n| format!("int f{n}(int x) {{ return x + {n}; }}\n")).collect();
    let [small, large] = [LOOP.to_string(), format!("{LOOP}{padding}")].map(|source| {
        let at = with_database(&[("a.c", &source, "ccache clang-22 @flags -c a.c -o a.o")]);
        at.write("flags", "-O2 -fno-unroll-loops");
        at.json("build --func walk --timeout 1s").exits(0).fields(&["pass"])
    });
    assert!(small.contains(&"loop-reduce".into()), "{small:?}");
    assert!(small.contains(&"loop-simplify".into()) && !small.contains(&"an unlisted pass".into()), "{small:?}");
    assert_eq!(small, large);
}

/// LLVM 22 keeps `nneg` on an extension that it hoists out of the branch that made it true.
#[test]
fn a_real_miscompile_in_the_back_end_is_found() {
    let source = "void small(int), large(char);\nvoid f(signed char *p) {\n  signed char c = *p;\n  if (c >= 0)\n    small(c);\n  \
                  else\n    large(c & 31);\n}\n";
    let at = with_database(&[("a.c", source, "clang-22 -O2 --target=x86_64-linux-gnu -c a.c")]);
    for command in ["build", "build --func f"] {
        at.run(command).exits(1).says("codegenprepare @f  a.c:7");
    }
}

#[test]
fn a_planted_miscompile_lands_on_its_line() {
    let source = "unsigned before(unsigned n) {\n  unsigned less = n - 1;\n  return less;\n}\n";
    let faulty = "#!/bin/sh\n[ \"$1\" = --version ] && exec echo clang version 19.0.0\n\
                  clang-22 \"$@\" 2>&1 | sed 's/= add i32 %0, -1/= add nuw i32 %0, -1/' >&2\n";
    let at = with_database(&[("src/a.c", source, "./clang -O1 -c src/a.c")]);
    at.write("clang", faulty);
    let ran = at.run("build --exit-on-error").exits(1).says("instcombine @before  src/a.c:2");
    ran.says("compiler: clang version 19.0.0").says("in the IR: llrefine-out/1-a_c/");
    let sarif = at.run("build --exit-on-error --format sarif").report();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!((&place["artifactLocation"]["uri"], &place["region"]["startLine"]), (&"src/a.c".into(), &2.into()));
}

#[test]
fn a_file_that_cannot_be_checked_costs_only_itself() {
    let at = with_database(&[
        ("broken.c", "int broken(", "clang-22 -O2 -c broken.c"),
        ("other.c", PARTS, "./gcc -O2 -c other.c"),
        ("start.S", "", "clang-22 -c start.S"),
        ("good.c", "int get(int *p) { return *p * 2; }", "clang-22 -O2 -fsanitize=thread -Werror -Wall -c good.c"),
    ]);
    at.write("gcc", "#!/bin/sh\necho 'gcc 12.2.0'\n");
    let ran = at.run("build --skip-pass sroa").exits(2).says("error: broken.c: ").says("broken.c:1:12");
    let ran = ran.says("gcc is not clang").says("start.S: not checked").says("good.c: tsan is not checked");
    assert!(!ran.says("sroa is not checked").out.contains("  0 correct"));
    at.run("build --file other.c").exits(2).says("nothing to check");
    at.run("build --file other.c --clang clang-22").exits(0);
    at.run("build --file good.c --budget 1ms").exits(3).says("nothing was checked");
    at.run("build src").exits(2).says("cannot read it");
    at.write("compile_commands.json", "[\n{\"file\": 1}]");
    at.run("build").exits(2).says("compile_commands.json:2: not a compilation database");
}

#[test]
fn shards_of_a_build_add_up() {
    let at = with_database(&[("a.c", PARTS, "clang-22 -O1 -c a.c"), ("b.c", MAIN, "clang-22 -O1 -c b.c")]);
    let changes = |ran: Ran| ran.exits(0).fields(&["file", "change", "pass", "function", "verdict"]);
    let whole = changes(at.json("build"));
    for count in [2, 3] {
        (1..=count).for_each(|index| _ = at.json(&format!("build --shard {index}/{count} -o {count}-{index}.json")));
        assert_eq!(changes(at.json(&format!("merge {count}-*.json"))), whole);
    }
}

#[test]
fn a_cargo_workspace_is_checked_and_left_as_it_was() {
    let package = |name: &str| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    let library = "pub mod a {\n#[inline(never)]\npub fn twice(x: u32) -> u32 { x.wrapping_mul(2) }\n}\n\
                   pub mod b {\n#[inline(never)]\npub fn half(x: u32) -> u32 { x / env!(\"TWO\").len() as u32 }\n}\n";
    let at = Sandbox::new(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"good\", \"broken\"]\nresolver = \"2\"\n"),
        ("good/Cargo.toml", &package("good")),
        ("good/build.rs", "fn main() { println!(\"cargo:rustc-env=TWO=ab\"); }"),
        ("good/src/lib.rs", library),
        ("broken/Cargo.toml", &package("broken")),
        ("broken/src/lib.rs", "fn broken("),
    ]);
    let before = files(&at);
    let ran = at.json("build Cargo.toml").exits(2).says("broken/src/lib.rs:1").says("build.rs").says(", LLVM ");
    let results = ran.fields(&["pass", "demangled", "verdict", "location"]);
    for (name, line) in [("a::twice", 3), ("b::half", 7)] {
        let expected = format!(r#"instcombine good::{name} correct {{"file":"good/src/lib.rs","line":{line}}}"#);
        assert!(results.contains(&expected), "{results:?}");
    }
    assert_eq!(files(&at), before);
}

#[test]
fn llvms_habits_are_allowed_and_counted() {
    let uses_twice = "#!/bin/sh\n[ \"$1\" = --version ] && exec clang-22 --version\n\
                      clang-22 \"$@\" 2>&1 | sed 's/= shl i32 %0, 1/= add i32 %0, %0/' >&2\n";
    let source = "unsigned twice(unsigned x) {\n  return x * 2;\n}\n";
    let at = with_database(&[("a.c", source, "./clang -O1 -Xclang -no-enable-noundef-analysis -c a.c")]);
    at.write("clang", uses_twice);
    at.run("build").exits(0).says(" passed only with --allow undef");
    for flag in ["--strict", "--allow poison-in-memory"] {
        at.run(&format!("build {flag}")).exits(1).says("instcombine @twice  a.c:");
    }
}
