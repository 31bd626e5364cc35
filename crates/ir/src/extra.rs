//! What a module holds beyond what verification needs, kept so that it prints back whole.

use super::{Attachment, Attrs, Metadata, Name, Operand, Type, UnnamedAddr};

#[derive(Clone, Debug, Default)]
pub struct ModuleExtra {
    pub source_filename: Option<Name>,
    /// The lines of `module asm`.
    pub asm: Vec<Vec<u8>>,
    /// The named struct types, in the order of the text.
    pub types: Vec<Type>,
    /// Each comdat's name and selection kind.
    pub comdats: Vec<(Name, &'static str)>,
    pub named_metadata: Vec<(Name, Vec<Metadata>)>,
    /// The value of `vscale`, in a module whose scalable vectors were given their lengths for it. No text says this.
    pub vscale: Option<u32>,
}

/// Of a variable, alias, ifunc or function.
#[derive(Clone, Debug, Default)]
pub struct SymbolExtra {
    pub dso_local: bool,
    /// `hidden` or `protected`.
    pub visibility: Option<&'static str>,
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<&'static str>,
    /// `localdynamic`, `initialexec` or `localexec`.
    pub tls_model: Option<&'static str>,
    /// Of an alias; a variable has a field of its own.
    pub thread_local: bool,
    /// Of an alias; variables and functions have a field of their own.
    pub unnamed_addr: Option<UnnamedAddr>,
    pub section: Option<Name>,
    pub partition: Option<Name>,
    pub code_model: Option<Name>,
    pub comdat: Option<Name>,
    /// `no_sanitize_address` and its like.
    pub sanitizers: Vec<&'static str>,
    /// Of a variable.
    pub attrs: Attrs,
    pub gc: Option<Name>,
    pub prefix: Option<Operand>,
    pub prologue: Option<Operand>,
    pub metadata: Vec<Attachment>,
}

#[derive(Clone, Debug, Default)]
pub struct InstExtra {
    /// The debug records just before the instruction.
    pub records: Vec<DebugRecord>,
}

/// `#dbg_value(...)` and its like. The values that it names are not uses.
#[derive(Clone, Debug)]
pub struct DebugRecord {
    /// `value`, `declare`, `declare_value`, `assign` or `label`.
    pub kind: &'static str,
    /// Whether the first argument, then a tuple, is written `!DIArgList(...)`.
    pub arg_list: bool,
    pub args: Vec<Metadata>,
}
