//! Modules, functions and global variables.

use super::{
    Attrs, BlockId, DataLayout, FunctionType, Inst, Metadata, MetadataId, ModuleExtra, Name, Operand, SymbolExtra, Type,
};
use crate::span::Span;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub layout: DataLayout,
    pub triple: Option<Name>,
    pub globals: Vec<Global>,
    pub aliases: Vec<Alias>,
    pub functions: Vec<Function>,
    pub metadata: BTreeMap<MetadataId, Metadata>,
    /// Every global name. Whoever adds, removes or renames one keeps this in step.
    pub symbols: FxHashMap<Name, Symbol>,
    pub extra: ModuleExtra,
}

/// An index into one of the module's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Global(usize),
    Alias(usize),
    Function(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    External,
    Private,
    Internal,
    AvailableExternally,
    LinkOnce,
    LinkOnceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    ExternWeak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnnamedAddr {
    None,
    Local,
    Global,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub linkage: Linkage,
    pub unnamed_addr: UnnamedAddr,
    pub address_space: u32,
    pub constant: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
    pub ty: Type,
    pub init: Option<Operand>,
    pub align: Option<u64>,
    pub span: Span,
    pub extra: SymbolExtra,
}

/// An alias or an ifunc.
#[derive(Clone, Debug)]
pub struct Alias {
    pub name: Name,
    pub linkage: Linkage,
    pub ifunc: bool,
    pub ty: Type,
    pub target: Operand,
    pub span: Span,
    pub extra: SymbolExtra,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub linkage: Linkage,
    pub unnamed_addr: UnnamedAddr,
    pub address_space: u32,
    /// `None` is `ccc`.
    pub convention: Option<Name>,
    pub signature: Arc<FunctionType>,
    pub attrs: Attrs,
    pub ret_attrs: Attrs,
    /// One for each parameter.
    pub param_attrs: Vec<Attrs>,
    pub align: Option<u64>,
    pub personality: Option<Operand>,
    /// The parameters, in order, and then the instructions' results.
    pub values: Vec<Local>,
    /// The entry block comes first. A declaration has none.
    pub blocks: Vec<Block>,
    pub span: Span,
    pub extra: SymbolExtra,
}

#[derive(Clone, Debug)]
pub struct Local {
    /// As the user wrote it; digits for a numbered value.
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub name: Name,
    /// Phis first, and the terminator last.
    pub insts: Vec<Inst>,
}

impl Module {
    pub fn function(&self, name: &str) -> Option<&Function> {
        match self.symbols.get(name)? {
            Symbol::Function(index) => Some(&self.functions[*index]),
            _ => None,
        }
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        match self.symbols.get(name)? {
            Symbol::Global(index) => Some(&self.globals[*index]),
            _ => None,
        }
    }

    /// The named metadata that marks a module as cut out of a larger one.
    pub const EXCERPT: &str = "llrefine.excerpt";

    /// Whether there may be further uses of its internal symbols, which were left out.
    pub fn is_excerpt(&self) -> bool {
        self.extra.named_metadata.iter().any(|(name, _)| &**name == Module::EXCERPT)
    }

    /// The node that `metadata` refers to, or `metadata` itself.
    pub fn node<'a>(&'a self, metadata: &'a Metadata) -> &'a Metadata {
        match metadata {
            Metadata::Ref(id) => self.metadata.get(id).unwrap_or(&Metadata::Null),
            other => other,
        }
    }
}

impl Function {
    /// With no attributes.
    pub fn declaration(name: Name, signature: Arc<FunctionType>) -> Function {
        let param = |(index, ty): (usize, &Type)| Local { name: index.to_string().into(), ty: ty.clone() };
        Function {
            name,
            linkage: Linkage::External,
            unnamed_addr: UnnamedAddr::None,
            address_space: 0,
            convention: None,
            attrs: Attrs::default(),
            ret_attrs: Attrs::default(),
            param_attrs: vec![Attrs::default(); signature.params.len()],
            align: None,
            personality: None,
            values: signature.params.iter().enumerate().map(param).collect(),
            blocks: Vec::new(),
            signature,
            span: Span::default(),
            extra: SymbolExtra::default(),
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }
}

impl Block {
    /// # Panics
    /// If the block is empty, which it is not in a well-formed function.
    pub fn terminator(&self) -> &Inst {
        self.insts.last().expect("a well-formed block ends in a terminator")
    }

    /// One for each edge, so a block may be repeated.
    pub fn successors(&self) -> &[BlockId] {
        self.insts.last().filter(|inst| inst.op.is_terminator()).map_or(&[], |inst| &inst.blocks)
    }
}
