//! The names under which a function's values and blocks are printed.

use super::show;
use crate::name::Spelled;
use crate::{BlockId, Function, Name, ValueId, is_numbered};
use rustc_hash::FxHashSet;
use std::fmt::Display;

/// The default is for what stands outside any function.
#[derive(Default)]
pub(super) struct Names<'a> {
    function: Option<&'a Function>,
    /// Names that replace the function's own. A value that nothing defines has none.
    values: Option<Vec<Option<Name>>>,
    blocks: Vec<Name>,
}

/// Hands out names that LLVM accepts: each is new, and the numbers rise.
#[derive(Default)]
struct Namer {
    taken: FxHashSet<Name>,
    next_number: u64,
    clashes: u64,
}

impl Namer {
    fn name(&mut self, wanted: &Name) -> Name {
        if wanted.is_empty() || is_numbered(wanted) {
            let kept = wanted.parse::<u32>().ok().map(u64::from).filter(|&number| number >= self.next_number);
            let number = kept.unwrap_or(self.next_number);
            self.next_number = number + 1;
            return if kept.is_some() { wanted.clone() } else { number.to_string().into() };
        }
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            self.clashes += 1;
            name = format!("{wanted}.{}", self.clashes).into();
        }
        name
    }
}

impl<'a> Names<'a> {
    pub fn as_written(function: &'a Function) -> Names<'a> {
        Names { function: Some(function), ..Names::default() }
    }

    pub fn valid(function: &'a Function) -> Names<'a> {
        let mut namer = Namer::default();
        let mut values = vec![None; function.values.len()];
        let mut name_value = |namer: &mut Namer, index: usize| {
            if let Some(value) = function.values.get(index) {
                values[index] = Some(namer.name(&value.name));
            }
        };
        (0..function.signature.params.len()).for_each(|index| name_value(&mut namer, index));
        let mut blocks = Vec::with_capacity(function.blocks.len());
        for block in &function.blocks {
            blocks.push(namer.name(&block.name));
            block.insts.iter().filter_map(|inst| inst.result).for_each(|id| name_value(&mut namer, id.0 as usize));
        }
        Names { function: Some(function), values: Some(values), blocks }
    }

    pub fn in_variadic_function(&self) -> bool {
        self.function.is_some_and(|function| function.signature.variadic)
    }

    /// `None` if nothing defines the value.
    pub fn local_name(&self, id: ValueId) -> Option<&str> {
        match &self.values {
            Some(values) => values.get(id.0 as usize)?.as_deref(),
            None => Some(&self.function?.values.get(id.0 as usize)?.name),
        }
    }

    pub fn local(&self, id: ValueId) -> impl Display {
        show(move |f| write!(f, "%{}", Spelled(self.local_name(id).unwrap_or("<deleted>"))))
    }

    pub fn block_name(&self, id: BlockId) -> &str {
        let own = || Some(&self.function?.blocks.get(id.0 as usize)?.name);
        self.blocks.get(id.0 as usize).or_else(own).map_or("<deleted>", |name| name)
    }

    pub fn block(&self, id: BlockId) -> impl Display {
        show(move |f| write!(f, "%{}", Spelled(self.block_name(id))))
    }
}
