//! The blocks of global variables and functions, and what the rest of each module says of them.

use super::{
    BLOCK_BITS, Contents, GlobalBlock, HANDLE_BITS, Mem, OBJECT, Object, ObjectId, ObjectKey, ObjectKind, STATIC_BLOCKS,
};
use crate::exec::{Exec, Res};
use crate::value::{Lane, Val};
use crate::world::Role;
use llrefine_ir::analysis::VariableUse;
use llrefine_ir::{
    Attribute, DataLayout, Global, Linkage, MetadataKind, Name, Operand, Symbol, Type, UnnamedAddr, Value,
};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

/// The largest constant whose contents are followed.
pub(super) const MAX_TABLE: u64 = 1 << 16;

/// What has been worked out about the globals of a pair.
#[derive(Default)]
pub(crate) struct Globals {
    /// Those that have been compared between the two modules.
    pub(super) compared: FxHashSet<Name>,
    /// The internal variables that the two functions use, if no pointer can reach them.
    uses: FxHashMap<Name, VariableUse>,
}

/// Whether the linker may put another definition in its place.
pub fn is_interposable(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak | Linkage::Appending)
}

pub(super) fn fixed_contents(global: &Global) -> Option<&Operand> {
    global
        .init
        .as_ref()
        .filter(|_| global.constant && !is_interposable(global.linkage) && !global.externally_initialized)
}

pub(super) fn size_of(layout: &DataLayout, global: &Global) -> Option<u64> {
    global.ty.is_sized().then(|| layout.alloc_size(&global.ty))
}

pub(super) fn align_of(layout: &DataLayout, global: &Global) -> u64 {
    match (global.align, size_of(layout, global)) {
        (Some(align), _) => align,
        // LLVM gives a large variable at least this much.
        (None, Some(size)) if is_definitive(global) => {
            layout.preferred_align(&global.ty).max(if size > 16 { 16 } else { 1 })
        }
        (None, Some(_)) => layout.abi_align(&global.ty),
        (None, None) => 1,
    }
}

/// Whether this very definition, or one like it, is the one that the program gets.
fn is_definitive(global: &Global) -> bool {
    global.init.is_some() && !is_interposable(global.linkage)
}

impl<'a> Exec<'a, '_> {
    /// Notes, before anything runs, what holds for the whole pair: whether null may be memory, and which internal
    /// variables only their names lead to.
    pub(crate) fn survey_globals(&mut self) -> Res<()> {
        let (modules, inlined) = ([self.contract.0, self.led.0], self.inlined.clone());
        let followed =
            || modules.into_iter().flat_map(|module| inlined.iter().filter_map(|name| module.function(name)));
        if followed()
            .chain([self.contract.1, self.led.1])
            .any(|function| function.attrs.has(Attribute::NullPointerIsValid))
        {
            (self.w.blocks.null_is_mapped, self.w.blocks.null_is_valid) = (true, true);
        }
        // `run` gives both sides one body, and starts it from the memory that the user describes.
        let is_whole_pair = self.w.precision.bytes && !self.w.precision.machine_leader && !self.w.precision.executes;
        let named: Vec<&Name> = if is_whole_pair { self.usage().named().collect() } else { Vec::new() };
        for name in named {
            let views = modules.into_iter().filter_map(|module| Some((module, module.global(name)?)));
            let Some(global) = views.clone().next().map(|view| view.1) else { continue };
            let mut most =
                views.map(|(module, global)| VariableUse::of(module, global)).max().unwrap_or(VariableUse::Addressed);
            if most == VariableUse::Addressed {
                continue;
            }
            let block = self.variable(global)?.block;
            if modules.iter().any(|module| module.is_excerpt()) && !self.w.precision.expand {
                continue;
            }
            if modules.iter().any(|module| module.is_excerpt()) {
                most = VariableUse::Addressed;
            } else if !self.w.blocks.unaddressed.contains(&block) {
                self.w.blocks.unaddressed.push(block);
            }
            self.globals.uses.insert(name.clone(), most);
        }
        Ok(())
    }

    /// The blocks of the variables that may be out of every pointer's reach, as far as the modules show.
    pub(crate) fn unaddressed_blocks(&mut self) -> Vec<Term> {
        let numbers =
            (1..).zip(&self.w.blocks.globals).filter(|(_, global)| self.globals.uses.contains_key(&global.name));
        numbers
            .map(|(number, _)| number)
            .collect::<Vec<u64>>()
            .into_iter()
            .map(|number| self.w.t.int(BLOCK_BITS, number))
            .collect()
    }

    /// In an excerpt of a module, it is not known whether the rest takes a variable's address. So no counterexample may
    /// need some other pointer to reach it.
    pub(super) fn doubt_unaddressed(&mut self, pointer: Lane) {
        let is_unsure = self.globals.uses.values().any(|most| *most == VariableUse::Addressed);
        for block in
            if is_unsure && self.w.t.as_const(pointer.block).is_none() { self.unaddressed_blocks() } else { Vec::new() }
        {
            let reaches = self.w.t.eq(pointer.block, block);
            self.w.doubt(reaches, "it needs a pointer to an internal variable whose address may never be taken");
        }
    }

    /// The value of the variable that an operand names, if nothing ever changes that.
    pub(super) fn kept_initializer(&self, pointer: &Operand) -> Option<&'a Operand> {
        let Value::Global(name) = &pointer.value else { return None };
        let [old, new] =
            [self.contract.0, self.led.0].map(|module| module.global(name).and_then(|global| global.init.as_ref()));
        let is_kept = self.globals.uses.get(name) == Some(&VariableUse::KeepsInitializer)
            && (old == new || old.zip(new).is_none());
        old.or(new).filter(|initializer| is_kept && !matches!(initializer.value, Value::Undef | Value::Poison))
    }

    pub(crate) fn global(&mut self, name: &Name, width: u32) -> Res<Lane> {
        let module = self.module;
        let (mut pointer, linkage, extra) = match module.symbols.get(name) {
            Some(Symbol::Global(index)) => {
                let global = &module.globals[*index];
                self.compare_global(name, false)?;
                (self.variable(self.merged(global))?, global.linkage, &global.extra)
            }
            Some(Symbol::Function(index)) => {
                let function = &module.functions[*index];
                let (one, align) =
                    (self.w.t.int(self.w.address_bits, 1), module.layout.function_pointer_align(function.align));
                let mergeable = function.unnamed_addr == UnnamedAddr::Global;
                let pointer = self.read_only(name, ObjectKind::Function, one, align, mergeable);
                self.place_in(function.address_space, pointer);
                (pointer, function.linkage, &function.extra)
            }
            Some(Symbol::Alias(index))
                if !module.aliases[*index].ifunc && !is_interposable(module.aliases[*index].linkage) =>
            {
                return Ok(self.constant(&module.aliases[*index].target)?[0]);
            }
            _ => return self.unsupported(format!("the replaceable alias @{name}")),
        };
        pointer.bits = self.w.widened(pointer, width);
        for (_, ranges) in extra.metadata.iter().filter(|(kind, _)| kind.is(MetadataKind::AbsoluteSymbol)) {
            // A range whose ends are equal stands for all addresses.
            if !matches!(&self.constants_in(ranges)[..], [low, high] if low == high) {
                self.keep_in_ranges(ranges, &mut Val::from_elem(pointer, 1), true)?;
            }
        }
        if linkage != Linkage::ExternWeak {
            return Ok(pointer);
        }
        let key = self.w.intern(name);
        let key = self.w.t.int(HANDLE_BITS, u64::from(key));
        let (missing, null) = (self.w.input("missing", &[key], 1, 0), self.zero(&Type::Ptr(0), width));
        Ok(self.w.pick(missing, null, pointer))
    }

    /// A global may lie at zero only outside address space 0.
    fn place_in(&mut self, space: u32, pointer: Lane) {
        if space == 0 {
            self.w.blocks.not_at_null.insert(pointer.block);
        } else {
            self.w.blocks.null_is_valid = true;
        }
    }

    /// LangRef "Global Variables": a constant whose address is not significant may be merged with one of the same
    /// contents. The source's is merged with one that only the target uses.
    fn merged(&self, global: &'a Global) -> &'a Global {
        let is_local = matches!(global.linkage, Linkage::Internal | Linkage::Private);
        let may_merge = self.w.follows()
            && is_local
            && global.unnamed_addr != UnnamedAddr::None
            && fixed_contents(global).is_some();
        if !may_merge || !self.usage().is_named_only_by(Role::Follower, &global.name) {
            return global;
        }
        let layout = &self.module.layout;
        let is_alike = |other: &&Global| {
            let mut names_others = false;
            other
                .init
                .iter()
                .for_each(|init| llrefine_ir::analysis::each_global(&init.value, &mut |_| names_others = true));
            fixed_contents(other) == fixed_contents(global)
                && !names_others
                && (other.address_space, other.thread_local) == (global.address_space, global.thread_local)
                && align_of(layout, other) >= align_of(layout, global)
                && self.module.global(&other.name).is_none_or(|own| fixed_contents(own) == fixed_contents(other))
        };
        let new = self.usage().named().filter(|name| self.usage().is_named_only_by(Role::Leader, name));
        new.filter_map(|name| self.led.0.global(name)).find(is_alike).unwrap_or(global)
    }

    /// A pointer to a global, as both modules describe it.
    fn variable(&mut self, global: &Global) -> Res<Lane> {
        let layout = &self.module.layout;
        let views = [self.contract.0, self.led.0].map(|module| module.global(&global.name).unwrap_or(global));
        let align = views.map(|view| align_of(layout, view)).into_iter().max().unwrap_or(1);
        let declared = size_of(layout, global).unwrap_or(0);
        let mut size = self.w.t.int(self.w.address_bits, declared);
        if !is_definitive(views[0]) {
            // LangRef "Global Variables": the definition that is linked in may be larger than this type.
            let key = self.w.intern(&global.name);
            let (key, width) = (self.w.t.int(HANDLE_BITS, u64::from(key)), self.w.address_bits - 2);
            let more = match declared {
                0 => self.w.input("global size", &[key], width, 1 << 10),
                _ => self.w.input("further size", &[key], width, 0),
            };
            let more = self.w.t.zext(more, self.w.address_bits);
            size = self.w.t.add(size, more);
        }
        let pointer = match global.constant {
            true => self.read_only(
                &global.name,
                ObjectKind::Constant,
                size,
                align,
                global.unnamed_addr != UnnamedAddr::None,
            ),
            false => self.mutable(&global.name, size, align)?,
        };
        let is_absolute = global.extra.metadata.iter().any(|(kind, _)| kind.is(MetadataKind::AbsoluteSymbol));
        self.place_in(global.address_space.max(is_absolute.into()), pointer);
        Ok(pointer)
    }

    fn mutable(&mut self, name: &Name, size: Term, align: u64) -> Res<Lane> {
        let known = self.w.blocks.globals.iter().position(|block| block.name == *name);
        let number = known.unwrap_or(self.w.blocks.globals.len()) + 1;
        if number as u64 >= STATIC_BLOCKS {
            return self.unsupported(format!("more than {STATIC_BLOCKS} globals"));
        }
        if known.is_none() {
            let base = self.global_address(name, align, number as u64);
            self.w.blocks.globals.push(GlobalBlock { name: name.clone(), base, size });
        }
        let (address, block) = (self.w.blocks.globals[number - 1].base, self.w.t.int(BLOCK_BITS, number as u64));
        let address = self.w.number(address);
        Ok(Lane { block, ..self.w.null_based(address) })
    }

    fn global_address(&mut self, name: &str, align: u64, block: u64) -> Term {
        let key = self.w.intern(name);
        let space = self.module.global(name).map_or(0, |global| global.address_space);
        let unused = self.w.address_bits.saturating_sub(self.module.layout.pointer_bits(space));
        self.w.aligned_address(align, block, |w, width| {
            let address = w.timeless(0, |w| w.var("global", &[key], width.saturating_sub(unused).max(1)));
            w.t.zext(address, width)
        })
    }

    fn read_only(&mut self, name: &Name, kind: ObjectKind, size: Term, align: u64, mergeable: bool) -> Lane {
        let key = ObjectKey { name: name.clone(), occurrence: u32::MAX };
        let id = self.w.blocks.id(key.clone(), false);
        if !self.w.side().objects.contains_key(&id) {
            let base = self.global_address(name, align, OBJECT + u64::from(id));
            let object = Object { key, kind, base, size, align, contents: None, mergeable, births: Vec::new() };
            self.w.side().objects.insert(id, object);
        }
        self.w.pointer_to(id)
    }

    /// The contents of a constant global or a function.
    pub(crate) fn constant_contents(&mut self, id: ObjectId) -> Res<Mem> {
        let object = self.w.object(id).clone();
        if let Some(contents) = object.contents {
            return Ok(contents);
        }
        let init =
            self.module.global(&object.key.name).or(self.led.0.global(&object.key.name)).and_then(fixed_contents);
        let contents = match init {
            Some(Operand { value: Value::Zero, .. }) => {
                let zero = self.byte(0);
                Contents::Fill(zero)
            }
            Some(init) if self.module.layout.alloc_size(&init.ty) <= MAX_TABLE => {
                let mut bytes = Vec::new();
                self.lay_out(init, &mut bytes)?;
                Contents::Table { base: object.base, bytes: bytes.into() }
            }
            _ => {
                if init.is_some() {
                    self.w.doubt(Term::TRUE, format!("constants of more than {MAX_TABLE} bytes are not read"));
                }
                Contents::Unknown { handle: self.w.t.zero(HANDLE_BITS), escaped: [].into() }
            }
        };
        let contents = self.w.mem(contents);
        self.w.side().objects.entry(id).and_modify(|object| object.contents = Some(contents));
        Ok(contents)
    }
}
