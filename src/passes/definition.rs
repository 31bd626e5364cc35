//! The printed definitions that snapshots share, and the modules that are made of them.
//!
//! A definition is scanned once, however many changes it stands in. So what a change costs here follows the number of
//! definitions that its function reaches, and not their size.

use super::snapshot::defined_by;
use super::tokens::references;
use crate::driver::{Digest, Key};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A function, or a line that defines something else. The types and attribute groups that it names never change.
pub struct Definition {
    print: Rc<String>,
    range: Range<usize>,
    serial: u64,
    summary: OnceCell<Summary>,
}

pub struct Summary {
    /// What it names, each once and in order.
    pub references: Vec<Box<str>>,
    /// Of the text, with the place among `references` for each `#1` and `!1`, whose numbers shift from run to run.
    pub digest: Key,
    pub is_internal_variable: bool,
}

/// Definitions that make a module.
pub struct Slice {
    definitions: Vec<Rc<Definition>>,
    is_excerpt: bool,
    /// The same for two slices that differ only in their order, and in how attribute groups and metadata are numbered.
    pub meaning: Key,
}

/// A slice as a worker gets it.
#[derive(Serialize, Deserialize)]
pub struct Text {
    pub text: String,
    /// Where each function with a body stands, and its serial number.
    pub bodies: Vec<(Range<usize>, u64)>,
    /// How many symbols and numbered nodes it defines.
    pub count: usize,
}

impl Definition {
    pub fn new(print: Rc<String>, range: Range<usize>) -> Definition {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Definition { print, range, serial: NEXT.fetch_add(1, Ordering::Relaxed), summary: OnceCell::new() }
    }

    pub fn text(&self) -> &str {
        &self.print[self.range.clone()]
    }

    /// No other definition in this process has it.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// `is_defined` tells a type from a local value.
    pub fn summary(&self, is_defined: impl Fn(&str) -> bool) -> &Summary {
        self.summary.get_or_init(|| Summary::of(self.text(), is_defined))
    }
}

impl Summary {
    fn of(text: &str, is_defined: impl Fn(&str) -> bool) -> Summary {
        let (mut named, mut positions, mut digest, mut done) = (Vec::new(), FxHashMap::default(), Digest::default(), 0);
        for found in references(text) {
            let name = &text[found.clone()];
            if name.starts_with('%') && !is_defined(name) {
                continue;
            }
            let position = *positions.entry(name).or_insert(named.len());
            named.extend((position == named.len()).then(|| Box::from(name)));
            if name.starts_with(['#', '!']) {
                (&text[done..=found.start], position).hash(&mut digest);
                done = found.end;
            }
        }
        digest.write(&text.as_bytes()[done..]);
        // A bare `comdat` is named after its symbol.
        named.extend(defined_by(text).and_then(|name| name.strip_prefix('@')).map(|name| format!("${name}").into()));
        let is_internal_variable = text.starts_with('@')
            && [" internal ", " private "].iter().any(|linkage| text.contains(linkage))
            && text.contains(" global ");
        Summary { references: named, digest: digest.key(), is_internal_variable }
    }
}

impl Slice {
    pub fn new(definitions: Vec<Rc<Definition>>, is_excerpt: bool, meaning: Key) -> Slice {
        Slice { definitions, is_excerpt, meaning }
    }

    pub fn text(&self) -> String {
        self.for_worker().text
    }

    pub fn for_worker(&self) -> Text {
        let size: usize = self.definitions.iter().map(|definition| definition.range.len()).sum();
        let mut whole = Text { text: String::with_capacity(size + 100), bodies: Vec::new(), count: 0 };
        for definition in &self.definitions {
            let (text, start) = (definition.text(), whole.text.len());
            whole.text += text;
            whole.bodies.extend(text.starts_with("define ").then_some((start..start + text.len(), definition.serial)));
            whole.count += usize::from(matches!(text.as_bytes(), [b'@' | b'd', ..] | [b'!', b'0'..=b'9', ..]));
        }
        if self.is_excerpt {
            whole.text += &format!("!{} = !{{}}\n", llrefine_ir::Module::EXCERPT);
        }
        whole
    }
}
