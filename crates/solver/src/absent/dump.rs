//! Stands in for the folder of queries in a build without the `processes` feature.

use std::io;
use std::path::Path;

pub fn write(_folder: &Path, _script: &str) -> io::Result<()> {
    Err(io::Error::other("this build of llrefine writes no files"))
}
