//! Generates, for each function of Z3's C interface, a stub that jumps through a table.

use crate::Target;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The functions that the headers in `include` declare, sorted.
pub fn symbols(include: &Path) -> Result<Vec<String>, String> {
    let unreadable = |error| format!("cannot read Z3's headers in {}: {error}", include.display());
    let mut symbols = BTreeSet::new();
    for entry in fs::read_dir(include).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        if !entry.file_name().to_string_lossy().starts_with("z3_") {
            continue;
        }
        let header = fs::read(entry.path()).map_err(unreadable)?;
        for declaration in String::from_utf8_lossy(&header).split("Z3_API").skip(1) {
            let name = declaration.trim_start().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
            symbols.extend(name.filter(|name| name.starts_with("Z3_")).map(str::to_owned));
        }
    }
    Ok(symbols.into_iter().collect())
}

/// The table and the stubs, in the order of `symbols`; `None` on a platform for which we have no stub.
pub fn assembly(target: &Target, symbols: &[String]) -> Option<String> {
    let (prefix, hidden) = match target.os.as_str() {
        "linux" => ("", ".hidden"),
        "macos" => ("_", ".private_extern"),
        _ => return None,
    };
    let label = |name: &str| format!(".globl {prefix}{name}\n{hidden} {prefix}{name}\n{prefix}{name}:\n");
    let table = format!("{prefix}llrefine_z3_table");
    let mut text = format!(".data\n.p2align 3\n{}.zero {}\n", label("llrefine_z3_table"), 8 * symbols.len());
    text += ".text\n.p2align 2\n";
    for (index, symbol) in symbols.iter().enumerate() {
        let slot = 8 * index;
        let jump = format!("ldr x16, [x16, #{slot}]\nbr x16\n");
        text += &label(symbol);
        text += &match (target.arch.as_str(), target.os.as_str()) {
            ("x86_64", _) => format!("jmp qword ptr [rip + {table} + {slot}]\n"),
            ("aarch64", "linux") => format!("adrp x16, {table}\nadd x16, x16, :lo12:{table}\n{jump}"),
            ("aarch64", _) => format!("adrp x16, {table}@PAGE\nadd x16, x16, {table}@PAGEOFF\n{jump}"),
            _ => return None,
        };
    }
    Some(text)
}
