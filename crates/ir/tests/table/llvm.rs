//! Every name in the lists of LLVM 22's headers has a row.

use crate::{entries, read};
use llrefine_ir::table::Places;
use llrefine_ir::{Attribute, BundleTag, Intrinsic, Listed, MetadataKind, StringAttribute};
use std::path::{Path, PathBuf};
use std::process::Command;

fn headers() -> PathBuf {
    let output = Command::new("llvm-config-22").arg("--includedir").output().expect("llvm-config-22 is installed");
    let folder = Path::new(String::from_utf8(output.stdout).unwrap().trim()).join("llvm/IR");
    assert!(folder.is_dir(), "LLVM's headers are missing; scripts/test installs them from llvm-22-dev");
    folder
}

fn first_quoted(text: &str) -> Option<&str> {
    text.split('"').nth(1)
}

/// `least` guards against a header whose form has changed, so that no name is found in it.
fn assert_all_listed<'a, T>(names: impl Iterator<Item = &'a str>, least: usize, row: impl Fn(&str) -> Option<T>) {
    let names: Vec<&str> = names.collect();
    assert!(names.len() >= least, "only {} names were found in the header", names.len());
    let missing: Vec<&str> = names.into_iter().filter(|name| row(name).is_none()).collect();
    assert!(missing.is_empty(), "the table has no row for {missing:?}");
}

/// The definitions in Attributes.td, such as `def Cold : EnumAttr<"cold", IntersectAnd, [FnAttr]>`: the name of each
/// keyword or of each string attribute, and what follows it.
fn attributes(text: &str, strings: bool) -> impl Iterator<Item = (&str, &str)> {
    let definitions = text.split("\ndef ").skip(1).filter_map(|rest| rest.split(';').next()?.split_once("Attr<\""));
    let is_string = |head: &str| head.ends_with("StrBool") || head.ends_with("ComplexStr");
    let is_named = |head: &str| !head.starts_with(':');
    let wanted = definitions.filter(move |(head, _)| is_named(head) && is_string(head) == strings);
    wanted.filter_map(|(_, arguments)| arguments.split_once('"'))
}

#[test]
fn every_attribute_has_a_row() {
    let text = read(&headers().join("Attributes.td"));
    assert_all_listed(attributes(&text, false).map(|(name, _)| name), 100, Attribute::named);
    assert_all_listed(attributes(&text, true).map(|(name, _)| name), 13, StringAttribute::named);
}

#[test]
fn every_attribute_may_stand_where_llvm_allows_it() {
    let text = read(&headers().join("Attributes.td"));
    let words = [("FnAttr", Places::FUNCTION), ("ParamAttr", Places::PARAMETER), ("RetAttr", Places::RESULT)];
    for (name, properties) in attributes(&text, false) {
        let allowed: Places = words.iter().filter(|(word, _)| properties.contains(word)).map(|it| it.1).collect();
        let listed = Attribute::named(name).map(|attribute| attribute.row().places);
        assert!(listed.is_some_and(|it| it.contains(allowed)), "`{name}` may stand at {allowed:?}, not {listed:?}");
    }
}

#[test]
fn every_metadata_kind_has_a_row() {
    let text = read(&headers().join("FixedMetadataKinds.def"));
    assert_all_listed(text.split("LLVM_FIXED_MD_KIND(MD_").skip(1).filter_map(first_quoted), 47, MetadataKind::named);
}

#[test]
fn every_bundle_tag_has_a_row() {
    let text = read(&headers().join("LLVMContext.h"));
    let tags = text.lines().filter(|line| line.trim_start().starts_with("OB_")).filter_map(first_quoted);
    assert_all_listed(tags, 12, BundleTag::named);
}

/// IntrinsicEnums.inc has the generic intrinsics, and a header such as IntrinsicsX86.h has each target's.
#[test]
fn every_intrinsic_has_a_row() {
    let is_list = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name == "IntrinsicEnums.inc" || name.starts_with("Intrinsics") && name.ends_with(".h")
    };
    let text: String = entries(&headers()).into_iter().filter(is_list).map(|path| read(&path)).collect();
    let comments = text.lines().filter_map(|line| line.split_once(" // ")?.1.split(' ').next());
    assert_all_listed(comments.filter(|name| Intrinsic::reserves(name)), 15_000, Intrinsic::of);
}
