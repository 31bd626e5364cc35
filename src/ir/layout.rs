//! The data layout: sizes, alignments and endianness.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
}
