//! A module of the root package imports only from lower levels. Cargo keeps the crates below it in order.

use std::path::{Path, PathBuf};

/// From the lowest up.
const LEVELS: [&[&str]; 9] = [
    &["slice"],
    &["verify"],
    &["report", "worker"],
    &["driver"],
    &["passes", "reduce", "lint"],
    &["build", "lit", "audit", "rule"],
    &["infer"],
    &["generalize"],
    &["api", "cli", "main", "lib"],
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
fn workflows_have_no_semantics_of_their_own() {
    for (_, path, text) in modules().into_iter().filter(|(module, ..)| level(module) > level("verify")) {
        for engine in ["llrefine_term", "llrefine_sem", "llrefine_kernel", "llrefine_search"] {
            assert!(!text.contains(engine), "{} uses {engine}", path.display());
        }
    }
}
