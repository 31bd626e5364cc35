//! Writes queries into a folder as SMT-LIB files.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// A file is named after its contents, so workers can share the folder and a repeated query is kept once.
pub fn write(folder: &Path, script: &str) -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    script.hash(&mut hasher);
    fs::create_dir_all(folder)?;
    fs::write(folder.join(format!("{:016x}.smt2", hasher.finish())), script)
}
