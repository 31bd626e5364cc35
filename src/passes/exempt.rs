//! Passes whose output is not meant to refine their input.

/// Each kind of pass: why it is not checked, and the names.
const EXEMPT: [(&str, &str); 3] = [
    (
        "it adds instrumentation, and so changes behaviour on purpose",
        "alloc-token asan bounds-checking cfguard cross-dso-cfi ctx-instr-gen ctx-instr-lower dfsan ee-instrument \
         hwasan insert-gcov-profiling instrprof jmc-instrumenter kcfi lower-allow-check memprof memprof-module msan \
         nsan pgo-instr-gen pgo-instr-use post-inline-ee-instrument pseudo-probe rtsan safe-stack sancov-module \
         sanmd-module stack-protector tsan tsan-module tysan",
    ),
    ("it changes what the module promises, on purpose", "forceattrs internalize metarenamer"),
    (
        "it lowers a construct to a run-time library or to the target's own rules, which the IR does not describe",
        "atomic-expand coro-cleanup coro-early coro-split dwarf-eh-prepare lower-emutls lowertypetests \
         sjlj-eh-prepare wasm-eh-prepare win-eh-prepare",
    ),
];

/// Why the pass of this name in `-passes=` is not checked, if it is not.
pub fn why_exempt(pass: &str) -> Option<&'static str> {
    EXEMPT.iter().find(|(_, names)| names.split(' ').any(|name| name == pass)).map(|(why, _)| *why)
}
