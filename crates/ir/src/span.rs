//! Positions in an input file.

use serde::{Deserialize, Serialize};

/// A stretch of one line. Lines and columns count from 1; the default means "nowhere".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub line: u32,
    /// In bytes of the decoded line.
    pub column: u32,
    pub len: u32,
}
