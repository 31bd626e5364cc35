//! Each modelled row has a right and a wrong twin in corpus/.
//!
//! A comment such as `; row: attribute nonnull` makes a twin of the next pair in its file. The file's first line says
//! whether that is right or wrong, and the corpus test checks that it gets the verdict.

use crate::{entries, listings, read, repository, uses};
use llrefine_ir::Class;
use llrefine_ir::parse::parse;
use std::collections::BTreeSet;
use std::path::Path;

/// The rows whose wrong twin gets no proof and no counterexample either. Its file says why.
const ONLY_UNKNOWN: [&str; 1] = ["intrinsic arithmetic.fence"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Twin {
    label: String,
    verdict: String,
}

/// The twins in the text of a corpus file, or else the first comment whose pair does not use its row.
fn twins_in(text: &str) -> Result<Vec<Twin>, String> {
    let marks = (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, text.strip_prefix("; row: ")?)));
    let marks: Vec<(u32, &str)> = marks.collect();
    if marks.is_empty() {
        return Ok(Vec::new());
    }
    let verdict = text.lines().next().and_then(|line| line.strip_prefix("; expect: ")).ok_or("1: no verdict")?;
    let module = parse(text).map_err(|error| error.to_string())?.module;
    let pair_after = |line: u32| {
        let source = module.functions.iter().find(|it| it.span.line > line && it.name.starts_with("src"))?;
        Some([source, module.function(&source.name.replacen("src", "tgt", 1))?])
    };
    let twin = |(line, label): (u32, &str)| {
        let pair = pair_after(line).ok_or(format!("{line}: no pair follows"))?;
        match uses::labels_used(&module, pair).contains(label) {
            true => Ok(Twin { label: label.into(), verdict: verdict.into() }),
            false => Err(format!("{line}: the pair of @{} does not use the {label}", pair[0].name)),
        }
    };
    marks.into_iter().map(twin).collect()
}

fn corpus_twins() -> BTreeSet<Twin> {
    let folders = entries(&repository().join("corpus")).into_iter().filter(|path| path.is_dir());
    let files = folders.flat_map(|folder| entries(&folder)).filter(|path| path.extension() == Some("ll".as_ref()));
    let of_file = |path: &Path| twins_in(&read(path)).unwrap_or_else(|error| panic!("{}:{error}", path.display()));
    files.flat_map(|path| of_file(&path)).collect()
}

#[test]
fn every_modelled_row_has_a_right_and_a_wrong_twin() {
    let rows = listings().into_iter().flat_map(|listing| listing.rows);
    let modelled = rows.filter(|(_, row)| row.class == Class::Modelled).map(|(label, _)| label);
    let twins_of = |label: String| {
        let wrong = if ONLY_UNKNOWN.contains(&label.as_str()) { "unknown" } else { "incorrect" };
        ["correct", wrong].map(|verdict| Twin { label: label.clone(), verdict: verdict.into() })
    };
    let (needed, found): (BTreeSet<Twin>, _) = (modelled.flat_map(twins_of).collect(), corpus_twins());
    let missing: Vec<&Twin> = needed.difference(&found).collect();
    assert!(missing.is_empty(), "the corpus lacks these twins: {missing:#?}");
    let stray: Vec<&Twin> = found.difference(&needed).collect();
    assert!(stray.is_empty(), "no modelled row asks for these twins: {stray:#?}");
}

#[test]
fn a_row_that_only_another_pair_uses_makes_no_twin() {
    let pair = |name: &str, attribute: &str| {
        let function = |side| format!("define void @{side}_{name}(ptr {attribute} %p) {{\n  ret void\n}}\n");
        format!("; row: attribute nonnull\n{}{}", function("src"), function("tgt"))
    };
    let marked = format!("; expect: correct\n{}", pair("marked", "nonnull"));
    assert_eq!(twins_in(&marked), Ok(vec![Twin { label: "attribute nonnull".into(), verdict: "correct".into() }]));
    let refusal = "9: the pair of @src_plain does not use the attribute nonnull";
    assert_eq!(twins_in(&(marked + &pair("plain", ""))), Err(refusal.into()));
}
