//! Coverage-guided fuzzing of the reader that `LLREFINE_READER` names. `scripts/fuzz` runs it on each.

#![no_main]

#[path = "../tests/suite/fuzz/readers.rs"]
mod readers;

use std::sync::LazyLock;

static READ: LazyLock<fn(&str) -> bool> = LazyLock::new(|| match std::env::var("LLREFINE_READER").as_deref() {
    Ok("modules") => readers::modules,
    Ok("rules") => readers::rules,
    Ok("documents") => readers::documents,
    Ok("logs") => readers::logs,
    Ok("checks") => readers::checks,
    _ => panic!("LLREFINE_READER must be modules, rules, documents, logs or checks"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = llrefine_ir::parse::decode_text(bytes) {
        READ(&text);
    }
});
