//! Finds or fetches Z3, and arranges for it to be loaded on first use.
//!
//! Loading Z3 costs more than most functions take to verify, so the binary does not link to it. Each `Z3_*` symbol is
//! instead a jump through a table, which `src/z3/library.rs` fills when a query first needs Z3.

mod locate;
mod stubs;

use std::path::PathBuf;
use std::{env, fs, process};

/// The platform that is being built for.
struct Target {
    os: String,
    arch: String,
}

fn main() {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rustc-check-cfg=cfg(lazy_z3)");
    if env::var_os("CARGO_FEATURE_Z3").is_none() {
        return;
    }
    if let Err(problem) = run() {
        eprintln!("error: {problem}\n");
        eprintln!("llrefine needs Z3 {} or later. Do one of these, then build again:", locate::OLDEST);
        eprintln!("  - install python3 and pip, so that the build can fetch Z3;");
        eprintln!("  - install Z3 with its headers, where pkg-config finds it;");
        eprintln!("  - set LLREFINE_Z3_DIR to a folder that holds Z3's include/ and its lib/ or bin/.");
        process::exit(1);
    }
}

fn run() -> Result<(), String> {
    let setting = |name: &str| env::var(name).map_err(|error| format!("{name}: {error}"));
    let target = Target { os: setting("CARGO_CFG_TARGET_OS")?, arch: setting("CARGO_CFG_TARGET_ARCH")? };
    let out = PathBuf::from(setting("OUT_DIR")?);
    let write = |name: &str, text: &str| fs::write(out.join(name), text).map_err(|error| format!("{name}: {error}"));

    let z3 = locate::z3(&target)?;
    let symbols = stubs::symbols(&z3.include)?;
    println!("cargo::rerun-if-changed={}", z3.library.display());
    println!("cargo::rustc-env=LLREFINE_Z3_LIBRARY={}", z3.library.display());
    if let Some(assembly) = stubs::assembly(&target, &symbols) {
        write("z3_stubs.s", &assembly)?;
        write("z3_symbols.txt", &symbols.join("\n"))?;
        // The `z3` crate asks the linker for `-lz3`, which this empty archive satisfies.
        write("libz3.a", "!<arch>\n")?;
        println!("cargo::rustc-link-search=native={}", out.display());
        println!("cargo::rustc-cfg=lazy_z3");
    } else if let Some(folder) = z3.library.parent() {
        println!("cargo::rustc-link-search=native={}", folder.display());
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
    Ok(())
}
