//! A module imports only from lower levels.

use std::path::{Path, PathBuf};

/// From the lowest up.
const LEVELS: [&[&str]; 12] = [
    &["num", "span", "trace"],
    &["ir", "term"],
    &["analysis", "solver"],
    &["parse", "sem", "edit"],
    &["check"],
    &["search"],
    &["verify"],
    &["report", "worker"],
    &["driver"],
    &["passes", "reduce", "lint"],
    &["lit", "audit", "rule"],
    &["cli", "main", "lib"],
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_test = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "tests");
    let files =
        paths.filter(|path| !is_test(path)).flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Each file's module and its text, without its tests.
fn modules() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let describe = |path: PathBuf| {
        let module = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap()).with_extension("");
        let text = std::fs::read_to_string(&path).unwrap();
        (module.display().to_string(), path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    sources(&root).into_iter().map(describe).collect()
}

fn imports(text: &str) -> impl Iterator<Item = &str> {
    let name = |rest| str::split(rest, |c: char| !c.is_alphanumeric()).next();
    text.split("crate::").skip(1).filter_map(name).filter(|name| !name.is_empty())
}

fn level(module: &str) -> usize {
    LEVELS.iter().position(|level| level.contains(&module)).unwrap_or_else(|| panic!("`{module}` has no level"))
}

#[test]
fn imports_go_downwards() {
    let mut upwards = Vec::new();
    for (module, path, text) in modules() {
        let wrong = imports(&text).filter(|other| *other != module && level(other) >= level(&module));
        upwards.extend(wrong.map(|other| format!("{} uses {other}", path.display())));
    }
    assert!(upwards.is_empty(), "{}", upwards.join("\n"));
}

#[test]
fn modules_do_not_know_what_is_not_theirs() {
    let strangers = [("solver", "ir"), ("analysis", "term"), ("parse", "term"), ("parse", "solver"), ("sem", "solver")];
    for (module, path, text) in modules() {
        let is_workflow = level(&module) > level("verify");
        for other in imports(&text) {
            let is_engine = matches!(other, "term" | "sem" | "check" | "search");
            assert!(
                !(strangers.contains(&(&module, other)) || is_workflow && is_engine),
                "{} uses {other}",
                path.display()
            );
        }
        assert!(module == "solver" || !text.contains("z3::") && !text.contains("rsmt2::"), "{}", path.display());
    }
}
