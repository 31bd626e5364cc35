//! All that a function runs in: its arguments, the caller's memory, its callees and other threads.
//!
//! An environment is made up as it is needed, by the first run that needs each part. After that the part is fixed, so
//! every run of either side meets one and the same caller, and the same callees.

mod inputs;
mod invent;
mod notes;
mod script;

pub use notes::Notes;
pub use script::{Action, Callee, Moment, Part, Slot};

use crate::constant::{is_internal, is_interposable};
use crate::memory::{Blob, Byte, FIRST_OWN_ADDRESS, MOST_BYTES, ObjectId, OtherThreads};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value};
use crate::{Settings, Side};
use llrefine_ir::{Function, FunctionType, Global, Linkage, MetadataKind, Name, UnnamedAddr};
use llrefine_num::{Bits, Rng};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const FIRST_SHARED_ADDRESS: u64 = 0x1000_0000;

/// What the outside world sees of a run before it ends.
#[derive(Clone, Debug)]
pub enum Event {
    /// A call that leaves a trace. What the callee looks at follows.
    Call(Callee),
    Value(Lane),
    Bytes(Vec<Byte>),
    Volatile {
        address: Lane,
        size: u64,
        stored: Option<Vec<Byte>>,
        /// What memory holds for a load. There is nothing at a device.
        found: Vec<Byte>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Caller,
    Device,
    /// A variable or a function.
    Global(Name),
}

pub struct SharedObject {
    pub origin: Origin,
    pub address: u64,
    pub size: u64,
    /// How much larger a global's definition is than its type here.
    pub excess: u64,
    /// Its address is not significant, so the source may merge it with another.
    pub is_movable: bool,
}

pub struct Scenario<'m> {
    pub sides: [Side<'m>; 2],
    pub settings: Settings,
    pub notes: Notes<'m>,
    rng: Rng,
    /// Out of 16, how often a decision takes an unusual turn.
    oddness: u64,
    /// Numbers below this are common, so that loops end and indices stay in bounds.
    scale: u64,
    /// The source runs for the first time.
    pub is_first_run: bool,
    pub has_other_address_spaces: bool,
    pub has_ill_defined_input: bool,
    pub arguments: Vec<Value>,
    pub objects: Vec<SharedObject>,
    /// `None` is an `extern_weak` symbol that is null.
    symbols: FxHashMap<Name, Option<u32>>,
    pub decided: FxHashMap<(Blob, u64), Byte>,
    blobs: u32,
    pub scripts: Vec<(Moment, Rc<[Action]>)>,
    /// Whether each callee has memory of its own, in which it records its calls.
    pub remembers: FxHashMap<Callee, bool>,
    pub signatures: FxHashMap<Callee, &'m FunctionType>,
    pub families: FxHashMap<ObjectId, Name>,
    pub threads: OtherThreads,
    /// The address of `errno`, once a callee needs one.
    pub errno: Option<Scalar>,
    /// If a volatile store brings the events to this many, it does not return.
    pub last_event: Option<usize>,
    /// A volatile load gives other bytes than memory holds, as a device register does.
    pub is_volatile_fickle: bool,
    /// Blocks are only as aligned as the declaration of their allocator says.
    pub is_allocator_careless: bool,
    /// Allocations fail.
    pub is_memory_short: bool,
    /// `llvm.experimental.get.vector.length` shares what is left evenly, if that takes two rounds.
    pub shares_last_rounds: bool,
}

impl<'m> Scenario<'m> {
    pub fn new(sides: [Side<'m>; 2], settings: Settings, notes: Notes<'m>, trial: u64) -> Box<Scenario<'m>> {
        let mut rng = Rng::new(Rng::new(settings.seed).next() ^ trial);
        let (oddness, scale) = ([0, 1, 4, 2, 8, 4][trial as usize % 6], [4, 9, 3, 20, 80][trial as usize % 5]);
        let last_event = (rng.below(16) < oddness).then(|| 1 + rng.below(3) as usize).filter(|_| !notes.has_bulk);
        let is_memory_short = rng.below(32) < oddness;
        // LangRef lets a volatile `memcpy` become other volatile accesses, which would not see the same bytes.
        let is_volatile_fickle = !notes.has_bulk && rng.below(16) < oddness;
        Box::new(Scenario {
            is_volatile_fickle,
            is_allocator_careless: rng.below(16) < oddness,
            is_memory_short,
            shares_last_rounds: trial % 7 >= 4,
            sides,
            settings,
            has_other_address_spaces: notes.has_other_address_spaces,
            notes,
            rng,
            oddness,
            scale,
            is_first_run: true,
            has_ill_defined_input: false,
            arguments: Vec::new(),
            objects: Vec::new(),
            symbols: FxHashMap::default(),
            decided: FxHashMap::default(),
            blobs: 0,
            scripts: Vec::new(),
            remembers: FxHashMap::default(),
            signatures: FxHashMap::default(),
            families: FxHashMap::default(),
            threads: OtherThreads::default(),
            errno: None,
            last_event,
        })
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn is_odd(&mut self) -> bool {
        self.rng.below(16) < self.oddness
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    pub fn new_blob(&mut self) -> Blob {
        self.blobs += 1;
        Blob::Written(self.blobs)
    }

    pub fn first_address(&self) -> u64 {
        FIRST_SHARED_ADDRESS
    }

    /// What each side says of a variable.
    pub fn globals<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'m Global> + 's {
        self.sides.iter().filter_map(move |side| side.module.global(name))
    }

    pub fn global(&self, name: &str) -> Option<&'m Global> {
        self.globals(name).next()
    }

    fn functions<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'m Function> + 's {
        self.sides.iter().filter_map(move |side| side.module.function(name))
    }

    pub fn global_name(&self, id: ObjectId) -> Option<&Name> {
        let ObjectId::Shared(index) = id else { return None };
        if let Origin::Global(name) = &self.objects[index as usize].origin { Some(name) } else { None }
    }

    pub fn is_defined_on_one_side(&self, name: &str) -> bool {
        self.functions(name).any(Function::is_declaration) && !self.functions(name).all(Function::is_declaration)
    }

    /// Where whole modules are compared, no client sees an internal variable.
    pub fn is_hidden(&self, global: &Global) -> bool {
        self.settings.whole_modules && is_internal(global.linkage)
    }

    pub fn is_hidden_object(&self, id: ObjectId) -> bool {
        let is_hidden = |name: &Name| self.globals(name).any(|global| self.is_hidden(global));
        self.settings.whole_modules && self.global_name(id).is_some_and(is_hidden)
    }

    /// Places an object well apart from the others, and as badly aligned as `align` allows.
    fn add_object(&mut self, origin: Origin, size: u64, align: u64) -> Step<u32> {
        let end = self.objects.iter().map(|object| object.address + object.size).fold(FIRST_SHARED_ADDRESS, u64::max);
        if size > MOST_BYTES || align > MOST_BYTES || end + 4 * MOST_BYTES > FIRST_OWN_ADDRESS {
            return Err(Stop::Unsure("a global that is too large"));
        }
        let address = (end + 0x1_0000).next_multiple_of(2 * align) + align;
        self.objects.push(SharedObject { origin, address, size, excess: 0, is_movable: false });
        Ok(self.objects.len() as u32 - 1)
    }

    pub fn object_at(&self, address: u64) -> Option<ObjectId> {
        let holds = |object: &SharedObject| (object.address..=object.address + object.size).contains(&address);
        self.objects.iter().position(holds).map(|index| ObjectId::Shared(index as u32))
    }

    /// The memory at address zero, for functions that may access it.
    pub fn object_at_null(&mut self) -> ObjectId {
        self.object_at(0).unwrap_or_else(|| {
            self.objects.push(SharedObject {
                origin: Origin::Caller,
                address: 0,
                size: 128,
                excess: 0,
                is_movable: false,
            });
            ObjectId::Shared(self.objects.len() as u32 - 1)
        })
    }

    pub fn address_of(&mut self, name: &Name, width: u32) -> Step<Scalar> {
        if !self.symbols.contains_key(name) {
            let index = self.place_symbol(name)?;
            self.symbols.insert(name.clone(), index);
        }
        Ok(match self.symbols[name] {
            Some(index) => Scalar::pointer(width, self.objects[index as usize].address, ObjectId::Shared(index)),
            None => Bits::zero(width).into(),
        })
    }

    fn place_symbol(&mut self, name: &Name) -> Step<Option<u32>> {
        let (globals, functions): (Vec<_>, Vec<_>) = (self.globals(name).collect(), self.functions(name).collect());
        let mut linkages = globals.iter().map(|it| it.linkage).chain(functions.iter().map(|it| it.linkage));
        if linkages.all(|linkage| linkage == Linkage::ExternWeak) && self.is_odd() {
            return Ok(None);
        }
        let is_absolute =
            |global: &&Global| global.extra.metadata.iter().any(|(tag, _)| tag.is(MetadataKind::AbsoluteSymbol));
        if globals.iter().any(is_absolute) {
            return Err(Stop::Unsure("an absolute symbol"));
        } else if globals.len() + functions.len() < 2
            && self.sides.iter().all(|side| side.module.symbols.contains_key(name))
        {
            return Err(Stop::Unsure("a symbol that is an alias on one side"));
        }
        let layout = &self.sides[0].module.layout;
        let align_of = |global: &&Global| match (global.align, &global.init) {
            (Some(align), _) => align,
            (None, Some(_)) => {
                layout.preferred_align(&global.ty).max(if layout.alloc_size(&global.ty) > 16 { 16 } else { 1 })
            }
            (None, None) => layout.abi_align(&global.ty),
        };
        let align = globals.iter().map(align_of).chain(functions.iter().map(|it| it.align.unwrap_or(1).max(16))).max();
        let size = globals.iter().map(|global| layout.alloc_size(&global.ty)).max().unwrap_or(0);
        // LangRef "Global Variables": a definition elsewhere may be larger than the type here.
        let may_be_larger = globals.first().is_some_and(|it| it.init.is_none() || is_interposable(it.linkage));
        let excess = if may_be_larger && (size == 0 || self.one_in(2)) { 256 } else { 0 };
        let index = self.add_object(Origin::Global(name.clone()), size.saturating_add(excess), align.unwrap_or(1))?;
        let is_unnamed = |unnamed_addr, linkage| {
            unnamed_addr != UnnamedAddr::None || (self.settings.whole_modules && is_internal(linkage))
        };
        let is_movable = self.sides.iter().any(|side| side.function.name == *name)
            || globals.iter().any(|it| (it.constant || self.is_hidden(it)) && is_unnamed(it.unnamed_addr, it.linkage))
            || functions.iter().any(|it| is_unnamed(it.unnamed_addr, it.linkage));
        // Outside address space 0, null is an address like any other.
        if globals.iter().any(|it| it.address_space != 0)
            && self.object_at(0).is_none()
            && size < 0x1_0000
            && self.is_odd()
        {
            self.objects[index as usize].address = 0;
        }
        (self.objects[index as usize].excess, self.objects[index as usize].is_movable) = (excess, is_movable);
        Ok(Some(index))
    }
}
