//! docs/table.md is made from the rows.

use crate::{Listing, listings, read, repository};
use llrefine_ir::Class;
use llrefine_ir::table::Row;

const UPDATE: &str = "UPDATE_DOCS=1 cargo test -p llrefine-ir --test table docs";

const INTRODUCTION: &str = "\
# The table

Every attribute, kind of metadata, operand bundle, intrinsic, property of a symbol and field of the data layout has one
of these classes. [semantics.md](semantics.md) and [operations.md](operations.md) say what the modelled ones mean.

| Class | What a proof does with it |
|---|---|
| modelled | It follows LangRef. The corpus has a right and a wrong pair for each row, marked `; row: ...`. |
| must match | It belongs to the ABI, so there is a proof only where both sides have it alike. |
| opaque | Its meaning is an unknown that both sides share. The target may keep or drop it, and gets no proof by adding it. |
| ignored | Nothing. LangRef gives it no effect on behaviour, so either side may add or drop it. |

A name that is not listed is opaque, and must match too. A name that ends in `*` stands for all that start alike, and
the first row that fits counts; names joined by `/` share a row. Intrinsics are listed without `llvm.` and without
their types. An opaque one is a call to an unknown function, and so is one that a modelled `*` covers but operations.md
does not describe.
";

fn class_name(class: Class) -> &'static str {
    match class {
        Class::Modelled => "modelled",
        Class::MustMatch => "must match",
        Class::Opaque => "opaque",
        Class::Ignored => "ignored",
        Class::Unlisted => unreachable!("a row is listed"),
    }
}

/// One line for rows that differ only in their names.
fn line(rows: &[(String, Row)]) -> String {
    let spelling = |row: &Row| row.names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" / ");
    let names: Vec<String> = rows.iter().map(|(_, row)| spelling(row)).collect();
    let Row { names: _, class, places, section } = rows[0].1;
    let places: Vec<String> = places.iter_names().map(|(place, _)| place.to_lowercase()).collect();
    format!("| {} | {} | {} | {section} |\n", class_name(class), names.join(", "), places.join(", "))
}

fn section(Listing { heading, rows }: &Listing) -> String {
    let kind = |row: &Row| (row.class, row.places, row.section);
    let lines: String = rows.chunk_by(|(_, a), (_, b)| kind(a) == kind(b)).map(line).collect();
    format!("\n## {heading}\n\n| Class | Names | Where | LangRef's section |\n|---|---|---|---|\n{lines}")
}

#[test]
fn the_page_is_up_to_date() {
    let sections: String = listings().iter().map(section).collect();
    let page = format!("<!-- Made from crates/ir/src/table by `{UPDATE}`. -->\n\n{INTRODUCTION}{sections}");
    let path = repository().join("docs/table.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(read(&path) == page, "docs/table.md is stale; renew it with `{UPDATE}`");
}
