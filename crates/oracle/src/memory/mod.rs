//! Allocated objects, and the bytes in them.

mod access;
mod alias;
mod bytes;
mod heap;
mod instruction;
mod loan;
mod pointer;
mod threads;

pub use access::{Access, Place};
pub use alias::Tags;
pub use bytes::{Blob, Byte, encode_scalar};
pub use heap::Allocator;
pub use instruction::address;
pub use loan::{Loan, LoanId};
pub use threads::{OtherThreads, Threads};

use crate::constant::{is_internal, is_interposable};
use crate::environment::Origin;
use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::Scalar;
use alias::Touch;
use llrefine_ir::{Global, Linkage, Name};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// No object has more bytes than this.
pub const MOST_BYTES: u64 = 1 << 24;
/// A run's own objects lie above those of the environment, and all lie below 2^31.
pub const FIRST_OWN_ADDRESS: u64 = 0x4000_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectId {
    /// It belongs to the environment, and has the same address in every run.
    Shared(u32),
    /// The run allocated it, so its address is one of the run's choices.
    Own(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Memory of the caller's, which may be from any allocator.
    Caller,
    /// Not memory: only volatile accesses are defined.
    Device,
    Variable {
        is_thread_local: bool,
    },
    Constant,
    Function,
    /// An `alloca`, or the copy that `byval` makes, with the frame that it dies with.
    Stack {
        frame: u64,
        is_static: bool,
        is_argument: bool,
    },
    Heap {
        family: Option<Name>,
    },
}

/// What a byte holds until it is first written.
#[derive(Clone)]
pub enum Fill {
    Same(Byte),
    Unknown(Blob),
    /// The initialiser of the global with this name, which is laid out when it is first read.
    Initializer(Name),
    Bytes(Rc<[Byte]>),
}

pub struct Object {
    pub kind: Kind,
    pub address: u64,
    pub size: u64,
    /// All that is known of an own object's address.
    pub align: u64,
    pub is_alive: bool,
    pub born: u64,
    /// It was called `dereferenceable`, which LLVM takes to last.
    pub is_pinned: bool,
    pub fill: Fill,
    pub cells: FxHashMap<u64, Cell>,
}

/// A byte that has been accessed.
#[derive(Default)]
pub struct Cell {
    pub byte: Option<Byte>,
    /// When it was last written, or 0.
    pub written: u64,
    pub writes: u32,
    /// A write has given it another value.
    has_changed: bool,
    /// What promised that it never changes.
    invariant: Option<llrefine_ir::MetadataKind>,
    /// It was accessed through a `noalias` argument, so no other thread may look.
    pub is_exclusive: bool,
    history: Vec<Touch>,
}

#[derive(Default)]
pub struct Memory {
    pub shared: Vec<Option<Object>>,
    pub own: Vec<Object>,
    /// When `llvm.experimental.noalias.scope.decl` last ran.
    pub scopes_declared: u64,
}

impl Object {
    fn new(kind: Kind, address: u64, size: u64, fill: Fill) -> Object {
        let cells = FxHashMap::default();
        Object { kind, address, size, align: 1, is_alive: true, born: 0, is_pinned: false, fill, cells }
    }

    /// Where `size` bytes at `address` lie in the object, if they all do.
    pub fn offset_of(&self, address: u64, size: u64) -> Option<u64> {
        address.checked_sub(self.address).filter(|offset| offset.checked_add(size).is_some_and(|end| end <= self.size))
    }

    /// A byte that is being accessed.
    pub fn cell(&mut self, offset: u64) -> &mut Cell {
        // Room for a pointer's bytes spares most objects from growing.
        self.cells.reserve(if self.cells.is_empty() { 8 } else { 0 });
        self.cells.entry(offset).or_default()
    }

    /// The offsets that the run has written, in order.
    pub fn written(&self) -> Vec<u64> {
        let mut offsets: Vec<u64> = self.cells.iter().filter(|(_, cell)| cell.written > 0).map(|(at, _)| *at).collect();
        offsets.sort_unstable();
        offsets
    }

    pub fn written_at(&self, offset: u64) -> u64 {
        self.cells.get(&offset).map_or(0, |cell| cell.written)
    }
}

/// LangRef "Global Variables": whether the program starts with the initialiser that the module shows.
fn has_definite_initializer(global: &Global) -> bool {
    global.init.is_some() && !is_interposable(global.linkage) && !global.externally_initialized
}

impl Machine<'_> {
    pub fn object(&mut self, id: ObjectId) -> Step<&mut Object> {
        let index = match id {
            ObjectId::Own(index) => return Ok(&mut self.memory.own[index as usize]),
            ObjectId::Shared(index) => index as usize,
        };
        if self.memory.shared.len() <= index {
            self.memory.shared.resize_with(index + 1, || None);
        }
        if self.memory.shared[index].is_none() {
            self.memory.shared[index] = Some(self.shared_object(index)?);
        }
        Ok(self.memory.shared[index].as_mut().expect("it has just been made"))
    }

    /// An object of the environment, as this side's module describes it.
    fn shared_object(&self, index: usize) -> Step<Object> {
        let shared = &self.scenario.objects[index];
        let unknown = Fill::Unknown(Blob::Object(index as u32));
        let name = match &shared.origin {
            Origin::Caller => return Ok(Object::new(Kind::Caller, shared.address, shared.size, unknown)),
            Origin::Device => return Ok(Object::new(Kind::Device, shared.address, shared.size, unknown)),
            Origin::Global(name) => name,
        };
        let described = self.module.global(name).or_else(|| self.scenario.global(name));
        let Some(global) = described else { return Ok(Object::new(Kind::Function, shared.address, 0, unknown)) };
        let is_supplied_elsewhere = global.init.is_none()
            && self.scenario.globals(name).any(|other| other.linkage == Linkage::AvailableExternally);
        if is_supplied_elsewhere {
            return Err(Stop::Unsure("a global whose initialiser only one side knows"));
        }
        // Only its module can change an internal variable, so no other value is sure to occur.
        let is_fresh = self.scenario.globals(name).any(|it| is_internal(it.linkage));
        let is_known = has_definite_initializer(global) && (global.constant || is_fresh);
        let fill =
            if is_known && self.module.global(name).is_some() { Fill::Initializer(name.clone()) } else { unknown };
        let kind =
            if global.constant { Kind::Constant } else { Kind::Variable { is_thread_local: global.thread_local } };
        // LangRef "Global Variables": a declaration stands for a definition that may be larger.
        let size = if global.init.is_none() { shared.size } else { self.layout.alloc_size(&global.ty) + shared.excess };
        Ok(Object::new(kind, shared.address, size, fill))
    }

    /// A new object of the run's own. Its address is as badly aligned as `align` allows, and touches no other object.
    pub fn allocate(&mut self, kind: Kind, size: u64, align: u64, fill: Fill, width: u32) -> Step<Scalar> {
        let end = self.memory.own.last().map_or(FIRST_OWN_ADDRESS, |last| last.address + last.size);
        if size > MOST_BYTES || align > MOST_BYTES || end > 0x7000_0000 {
            return Err(Stop::Unsure("an allocation that is too large"));
        }
        let address = (end + 4096).next_multiple_of(2 * align) + align;
        let born = self.tick();
        self.progress += 1;
        self.memory.own.push(Object { align, born, ..Object::new(kind, address, size, fill) });
        Ok(Scalar::pointer(width, address, ObjectId::Own(self.memory.own.len() as u32 - 1)))
    }

    /// Whether the source could have had the object at another address. The target's objects are where they are.
    pub fn is_movable(&self, id: ObjectId) -> bool {
        self.is_source()
            && match id {
                ObjectId::Own(_) => true,
                ObjectId::Shared(index) => self.scenario.objects[index as usize].is_movable,
            }
    }

    /// A byte, with no check and no trace.
    pub fn peek(&mut self, id: ObjectId, offset: u64) -> Step<Byte> {
        let object = self.object(id)?;
        if let Some(byte) = object.cells.get(&offset).and_then(|cell| cell.byte.clone()) {
            return Ok(byte);
        }
        match &object.fill {
            Fill::Same(byte) => Ok(byte.clone()),
            Fill::Unknown(blob) => Ok(Byte::Unknown(*blob, offset)),
            Fill::Bytes(bytes) => Ok(bytes.get(offset as usize).cloned().unwrap_or(Byte::UNDEF)),
            Fill::Initializer(name) => {
                let name = name.clone();
                self.object(id)?.fill = self.initial_fill(&name)?;
                self.peek(id, offset)
            }
        }
    }

    /// Changes a byte, with no check.
    pub fn poke(&mut self, id: ObjectId, offset: u64, byte: Byte) -> Step<()> {
        let old = self.peek(id, offset)?;
        let is_changed = self.scenario.known(&old) != self.scenario.known(&byte);
        let now = self.clock;
        self.progress += u64::from(is_changed);
        let cell = self.object(id)?.cell(offset);
        (cell.byte, cell.written) = (Some(byte), now);
        cell.writes += 1;
        cell.has_changed |= is_changed;
        Ok(())
    }
}
