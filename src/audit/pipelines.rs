//! Finds the passes that a document names, in a command or in prose.
//!
//! Invariant: a pipeline holds only the passes that are listed here, so a document cannot make `opt` write a file.

use super::line::{Line, is_instruction};

/// The most pipelines that are taken from one document.
const MOST: usize = 4;

/// Each pass by its name in `-passes=`, and then by the other names that people use.
#[rustfmt::skip]
const PASSES: &[&str] = &[
    "adce", "aggressive-instcombine", "alignment-from-assumptions", "always-inline", "argpromotion argumentpromotion",
    "attributor", "bdce", "break-crit-edges", "callsite-splitting", "consthoist constanthoisting", "constmerge",
    "constraint-elimination constraintelim", "correlated-propagation cvp correlatedvaluepropagation", "dce",
    "deadargelim deadargumentelimination", "dfa-jump-threading", "div-rem-pairs", "dse deadstoreelimination", "early-cse",
    "flatten-cfg", "float2int", "function-attrs", "globaldce", "globalopt", "guard-widening", "gvn", "gvn-hoist", "gvn-sink",
    "indvars indvarsimplify", "infer-address-spaces", "infer-alignment", "inferattrs", "inline inliner", "instcombine",
    "instsimplify instructionsimplify", "ipsccp", "irce", "jump-threading", "lcssa", "licm", "load-store-vectorizer",
    "loop-deletion", "loop-distribute", "loop-flatten", "loop-fusion loopfuse", "loop-idiom loopidiomrecognize",
    "loop-instsimplify", "loop-interchange", "loop-load-elim", "loop-predication", "loop-reduce lsr loopstrengthreduce",
    "loop-rotate", "loop-simplify", "loop-simplifycfg", "loop-sink", "loop-unroll looppeel", "loop-unroll-and-jam",
    "loop-unroll-full", "loop-vectorize loopvectorizer", "loop-versioning", "lower-expect", "lower-switch", "mem2reg",
    "memcpyopt", "mergefunc", "mergeicmps", "mldst-motion", "nary-reassociate", "newgvn", "reassociate", "scalarizer", "sccp",
    "separate-const-offset-from-gep", "simple-loop-unswitch", "simplifycfg", "sink", "slp-vectorizer slp slpvectorize", "sroa",
    "slsr", "speculative-execution", "tailcallelim", "vector-combine",
];
/// What holds passes, or checks them.
const STRUCTURE: [&str; 9] =
    ["module", "cgscc", "function", "loop", "loop-mssa", "default", "lto", "require", "verify"];
/// In prose these are plain English, unless they are marked as a name.
const ORDINARY_WORDS: [&str; 5] = ["inline", "sink", "reassociate", "loopsink", "functionattrs"];

/// The pipelines of the document's commands or, if it has none, each pass that it speaks of.
pub fn named(lines: &[Line]) -> Vec<String> {
    let texts = || lines.iter().map(|line| &*line.text).filter(|text| !is_instruction(text));
    let mut found: Vec<String> = texts().flat_map(of_commands).collect();
    if found.is_empty() {
        let is_prose = |text: &&str| {
            !pattern!(r"^\s*(?:define|declare|attributes|target|source_filename|[@!%;])|^\S+:\s*(?:;|$)").is_match(text)
        };
        found = texts().filter(is_prose).flat_map(of_prose).map(String::from).collect();
    }
    let mut seen = std::collections::BTreeSet::new();
    found.into_iter().filter(|pipeline| seen.insert(pipeline.clone())).take(MOST).collect()
}

fn is_pass(name: &str) -> bool {
    PASSES.iter().any(|names| names.split(' ').next() == Some(name))
}

fn of_commands(line: &str) -> Vec<String> {
    let explicit = pattern!(r#"(?:\B--?passes[= ]|\s-p[= ]\s*)['"]?([-\w,<>();=]+)"#).captures_iter(line);
    let is_known = |pipeline: &String| {
        let names = pattern!(r"<[-\w;=]*>").replace_all(pipeline, "");
        names.split([',', '(', ')']).all(|name| name.is_empty() || is_pass(name) || STRUCTURE.contains(&name))
    };
    // The sentence around a command may end right after it.
    let whole = |text: &str| {
        let surplus = text.matches(')').count().saturating_sub(text.matches('(').count());
        text[..text.len() - surplus.min(text.len() - text.trim_end_matches(')').len())]
            .trim_end_matches([',', ';'])
            .to_string()
    };
    let mut found: Vec<_> = explicit.map(|found| whole(&found[1])).filter(is_known).collect();
    if let Some(command) = pattern!(r"\bopt(?:-\d+|\.exe)? .*").find(line).filter(|_| found.is_empty()) {
        let flags = pattern!(r" --?([-\w]+)").captures_iter(command.as_str());
        let pass = |flag: regex_lite::Captures| match &flag[1] {
            level @ ("O1" | "O2" | "O3" | "Os" | "Oz") => Some(format!("default<{level}>")),
            name => is_pass(name).then(|| name.to_string()),
        };
        let passes: Vec<_> = flags.filter_map(pass).collect();
        found.extend((!passes.is_empty()).then(|| passes.join(",")));
    }
    found
}

/// A name may be written as up to four words, in any case: `early-cse`, `EarlyCSEPass`, `loop vectorizer`.
fn of_prose(line: &str) -> Vec<&'static str> {
    let words: Vec<_> = pattern!(r"https?://\S+|[A-Za-z0-9]+").find_iter(line).collect();
    let (mut found, mut next) = (Vec::new(), 0);
    while next < words.len() {
        let named = |count: usize| {
            let phrase = words.get(next..next + count)?;
            let joined: String = phrase.iter().map(|word| word.as_str().to_lowercase()).collect();
            let name = joined.strip_suffix("pass").unwrap_or(&joined);
            let is_marked = name != joined || line[..phrase[0].start()].ends_with(['`', '[']);
            let names = PASSES.iter().find(|names| names.split(' ').any(|known| known.replace('-', "") == name))?;
            (is_marked || !ORDINARY_WORDS.contains(&name)).then(|| (count, names.split(' ').next()))
        };
        let (count, pass) = (1..=4).rev().find_map(named).unwrap_or((1, None));
        found.extend(pass);
        next += count;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_are_found_in_commands_and_then_in_prose() {
        let cases: [(&str, &[&str]); 8] = [
            (
                "GVN breaks it (`opt -passes='function(sroa,instcombine<max-iterations=1>)'`)",
                &["function(sroa,instcombine<max-iterations=1>)"],
            ),
            ("(run opt -p gvn)", &["gvn"]),
            ("$ bin/opt -S -mem2reg -simplifycfg a.ll", &["mem2reg,simplifycfg"]),
            ("; RUN: opt -O3 -S < %s", &["default<O3>"]),
            ("[SLP] The loop vectorizer and EarlyCSEPass disagree", &["slp-vectorizer", "loop-vectorize", "early-cse"]),
            ("Aggressive InstCombine should not sink this, nor `inline` it", &["aggressive-instcombine", "inline"]),
            ("opt -passes=dot-cfg a.ll", &[]),
            ("define void @gvn() {\nlicm:\n  %sroa = add i8 1, 2", &[]),
        ];
        for (text, pipelines) in cases {
            assert_eq!(named(&crate::audit::line::read(text)), pipelines, "{text}");
        }
    }
}
