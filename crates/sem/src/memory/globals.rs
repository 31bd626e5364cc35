//! The blocks of global variables and functions, and what the rest of each module says of them.

use super::blocks;
use super::changes;
use super::log;
use super::{
    BLOCK_BITS, Contents, GlobalBlock, HANDLE_BITS, Mem, OBJECT, Object, ObjectId, ObjectKey, ObjectKind, STATIC_BLOCKS,
};
use crate::Unknown;
use crate::attr;
use crate::exec::{Exec, Res};
use crate::library;
use crate::value::{Lane, Val};
use crate::world::Role;
use crate::world::World;
use llrefine_ir::analysis::VariableUse;
use llrefine_ir::{
    Attribute, DataLayout, Global, Linkage, MetadataKind, Name, Op, Operand, Symbol, Type, UnnamedAddr, Value,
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
    let has_no_other_copy = matches!(global.linkage, Linkage::External | Linkage::Internal | Linkage::Private);
    match (global.align, size_of(layout, global)) {
        (Some(align), _) => align,
        // LLVM gives a large variable at least this much, but another module's copy need not have it.
        (None, Some(size)) if is_definitive(global) && has_no_other_copy => {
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

/// Notes, before anything runs, what holds for the whole pair: whether null may be memory, whether pointers are loaded,
/// and which internal variables only their names lead to.
pub(crate) fn survey_globals(x: &mut Exec) -> Res<()> {
    let (modules, inlined) = ([x.source.module, x.target.module], x.inlined.clone());
    let followed = || modules.into_iter().flat_map(|module| inlined.iter().filter_map(|name| module.function(name)));
    if followed()
        .chain([x.source.function, x.target.function])
        .any(|function| function.attrs.has(Attribute::NullPointerIsValid))
    {
        (x.w.blocks.null_is_mapped, x.w.blocks.null_is_valid) = (true, true);
    }
    let may_hold_pointer = |ty: &Type| matches!(ty.scalar(), Type::Ptr(_) | Type::Struct(_) | Type::Array { .. });
    let mut insts = followed().chain([x.source.function]).flat_map(llrefine_ir::edit::insts);
    x.w.blocks.loads_pointers = insts.any(|inst| {
        let reads = matches!(inst.op, Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg);
        may_hold_pointer(&inst.ty) && (reads || inst.intrinsic().is_some())
    });
    let mut of_both = [x.source.function, x.target.function].into_iter().flat_map(llrefine_ir::edit::insts);
    x.w.blocks.may_allocate = of_both.any(|inst| inst.call().is_some() && inst.intrinsic().is_none());
    // `run` gives both sides one body, and starts it from the memory that the user describes.
    let is_whole_pair = x.w.precision.bytes && !x.w.precision.machine_target && !x.w.precision.executes;
    let named: Vec<&Name> = if is_whole_pair { library::usage(x).named().collect() } else { Vec::new() };
    for name in named {
        let views = modules.into_iter().filter_map(|module| Some((module, module.global(name)?)));
        let Some(global) = views.clone().next().map(|view| view.1) else { continue };
        let mut most =
            views.map(|(module, global)| VariableUse::of(module, global)).max().unwrap_or(VariableUse::Addressed);
        if most == VariableUse::Addressed {
            continue;
        }
        let block = variable(x, global)?.block;
        if modules.iter().any(|module| module.is_excerpt()) && !x.w.precision.expand {
            continue;
        }
        if modules.iter().any(|module| module.is_excerpt()) {
            most = VariableUse::Addressed;
        } else if !x.w.blocks.unaddressed.contains(&block) {
            x.w.blocks.unaddressed.push(block);
        }
        x.globals.uses.insert(name.clone(), most);
    }
    Ok(())
}

/// The blocks of the variables that may be out of every pointer's reach, as far as the modules show.
pub(crate) fn unaddressed_blocks(x: &mut Exec) -> Vec<Term> {
    let numbers = (1..).zip(&x.w.blocks.globals).filter(|(_, global)| x.globals.uses.contains_key(&global.name));
    numbers
        .map(|(number, _)| number)
        .collect::<Vec<u64>>()
        .into_iter()
        .map(|number| x.w.t.int(BLOCK_BITS, number))
        .collect()
}

/// In an excerpt of a module, it is not known whether the rest takes a variable's address. So no counterexample may
/// need some other pointer to reach it.
pub(super) fn approximate_unaddressed(x: &mut Exec, pointer: Lane) {
    let is_unsure = x.globals.uses.values().any(|most| *most == VariableUse::Addressed);
    for block in if is_unsure && x.w.t.as_const(pointer.block).is_none() { unaddressed_blocks(x) } else { Vec::new() } {
        let reaches = x.w.t.eq(pointer.block, block);
        x.w.approximate_if(reaches, "it needs a pointer to an internal variable whose address may never be taken");
    }
}

/// The value of the variable that an operand names, if nothing ever changes that.
pub(super) fn kept_initializer<'a>(x: &Exec<'a, '_>, pointer: &Operand) -> Option<&'a Operand> {
    let Value::Global(name) = &pointer.value else { return None };
    let [old, new] =
        [x.source.module, x.target.module].map(|module| module.global(name).and_then(|global| global.init.as_ref()));
    let is_kept =
        x.globals.uses.get(name) == Some(&VariableUse::KeepsInitializer) && (old == new || old.zip(new).is_none());
    old.or(new).filter(|initializer| is_kept && !matches!(initializer.value, Value::Undef | Value::Poison))
}

pub(crate) fn global(x: &mut Exec, name: &Name, width: u32) -> Res<Lane> {
    let module = x.module;
    let (mut pointer, linkage, extra) = match module.symbols.get(name) {
        Some(Symbol::Global(index)) => {
            let global = &module.globals[*index];
            changes::compare_global(x, name, false)?;
            (variable(x, merged(x, global))?, global.linkage, &global.extra)
        }
        Some(Symbol::Function(index)) => {
            let function = &module.functions[*index];
            if x.source.module.function(name).is_some() && x.target.module.function(name).is_some() {
                changes::compare_global(x, name, false)?;
            }
            let (one, align) = (x.w.t.int(x.w.address_bits, 1), module.layout.function_pointer_align(function.align));
            let mergeable = function.unnamed_addr == UnnamedAddr::Global;
            let pointer = read_only(x, name, ObjectKind::Function, one, align, mergeable);
            place_in(x.w, function.address_space, pointer);
            (pointer, function.linkage, &function.extra)
        }
        Some(Symbol::Alias(index))
            if !module.aliases[*index].ifunc && !is_interposable(module.aliases[*index].linkage) =>
        {
            return Ok(x.constant(&module.aliases[*index].target)?[0]);
        }
        _ => return x.unsupported(format!("the replaceable alias @{name}")),
    };
    pointer.bits = blocks::widened(x.w, pointer, width);
    for (_, ranges) in extra.metadata.iter().filter(|(kind, _)| kind.is(MetadataKind::AbsoluteSymbol)) {
        // A range whose ends are equal stands for all addresses.
        if !matches!(&attr::constants_in(x, ranges)[..], [low, high] if low == high) {
            attr::keep_in_ranges(x, ranges, &mut Val::from_elem(pointer, 1), true)?;
        }
    }
    if linkage != Linkage::ExternWeak {
        return Ok(pointer);
    }
    let key = x.w.intern(name);
    let key = x.w.t.int(HANDLE_BITS, u64::from(key));
    let (missing, null) = (x.w.input(Unknown::Missing, &[key], 1, 0), x.zero(&Type::Ptr(0), width));
    Ok(x.w.pick(missing, null, pointer))
}

/// A global may lie at zero only outside address space 0.
fn place_in(w: &mut World, space: u32, pointer: Lane) {
    if space == 0 {
        w.blocks.not_at_null.insert(pointer.block);
    } else {
        w.blocks.null_is_valid = true;
    }
}

/// LangRef "Global Variables": a constant whose address is not significant may be merged with one of the same
/// contents. The source's is merged with one that only the target uses.
fn merged<'a>(x: &Exec<'a, '_>, global: &'a Global) -> &'a Global {
    let is_local = matches!(global.linkage, Linkage::Internal | Linkage::Private);
    let may_merge =
        x.w.is_source() && is_local && global.unnamed_addr != UnnamedAddr::None && fixed_contents(global).is_some();
    if !may_merge || !library::usage(x).is_named_only_by(Role::Source, &global.name) {
        return global;
    }
    let layout = &x.module.layout;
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
            && x.module.global(&other.name).is_none_or(|own| fixed_contents(own) == fixed_contents(other))
    };
    let new = library::usage(x).named().filter(|name| library::usage(x).is_named_only_by(Role::Target, name));
    // If the target had two such constants, other functions might take the other one, and the source's would be split.
    let is_the_only_one = |_: &&Global| {
        std::ptr::eq(x.source.module, x.target.module) || x.target.module.globals.iter().filter(is_alike).count() == 1
    };
    new.filter_map(|name| x.target.module.global(name)).find(is_alike).filter(is_the_only_one).unwrap_or(global)
}

/// A pointer to a global, as both modules describe it.
fn variable(x: &mut Exec, global: &Global) -> Res<Lane> {
    let layout = &x.module.layout;
    let views = [x.source.module, x.target.module].map(|module| module.global(&global.name).unwrap_or(global));
    let align = views.map(|view| align_of(layout, view)).into_iter().max().unwrap_or(1);
    let declared = size_of(layout, global).unwrap_or(0);
    let mut size = x.w.t.int(x.w.address_bits, declared);
    if !is_definitive(views[0]) {
        // LangRef "Global Variables": the definition that is linked in may be larger than this type.
        let key = x.w.intern(&global.name);
        let (key, width) = (x.w.t.int(HANDLE_BITS, u64::from(key)), x.w.address_bits - 2);
        let more = match declared {
            0 => x.w.input(Unknown::GlobalSize, &[key], width, 1 << 10),
            _ => x.w.input(Unknown::FurtherSize, &[key], width, 0),
        };
        let more = x.w.t.zext(more, x.w.address_bits);
        size = x.w.t.add(size, more);
    }
    let pointer = match global.constant {
        true => read_only(x, &global.name, ObjectKind::Constant, size, align, global.unnamed_addr != UnnamedAddr::None),
        false => mutable(x, &global.name, size, align)?,
    };
    let is_absolute = global.extra.metadata.iter().any(|(kind, _)| kind.is(MetadataKind::AbsoluteSymbol));
    place_in(x.w, global.address_space.max(is_absolute.into()), pointer);
    Ok(pointer)
}

fn mutable(x: &mut Exec, name: &Name, size: Term, align: u64) -> Res<Lane> {
    let known = x.w.blocks.globals.iter().position(|block| block.name == *name);
    let number = known.unwrap_or(x.w.blocks.globals.len()) + 1;
    if number as u64 >= STATIC_BLOCKS {
        return x.unsupported(format!("more than {STATIC_BLOCKS} globals"));
    }
    if known.is_none() {
        let base = global_address(x, name, align, number as u64);
        x.w.blocks.globals.push(GlobalBlock { name: name.clone(), base, size });
    }
    let (address, block) = (x.w.blocks.globals[number - 1].base, x.w.t.int(BLOCK_BITS, number as u64));
    let address = x.w.number(address);
    Ok(Lane { block, ..x.w.null_based(address) })
}

fn global_address(x: &mut Exec, name: &str, align: u64, block: u64) -> Term {
    let key = x.w.intern(name);
    let space = x.module.global(name).map_or(0, |global| global.address_space);
    let unused = x.w.address_bits.saturating_sub(x.module.layout.pointer_bits(space));
    blocks::aligned_address(x.w, align, block, |w, width| {
        let address = w.in_instance(0, |w| w.var(Unknown::Global, &[key], width.saturating_sub(unused).max(1)));
        w.t.zext(address, width)
    })
}

fn read_only(x: &mut Exec, name: &Name, kind: ObjectKind, size: Term, align: u64, mergeable: bool) -> Lane {
    let key = ObjectKey { name: name.clone(), occurrence: u32::MAX };
    let id = x.w.blocks.id(key.clone(), false);
    if !blocks::side(x.w).objects.contains_key(&id) {
        let base = global_address(x, name, align, OBJECT + u64::from(id));
        let object = Object { key, kind, base, size, align, contents: None, mergeable, births: Vec::new() };
        blocks::side(x.w).objects.insert(id, object);
    }
    blocks::pointer_to(x.w, id)
}

/// The contents of a constant global or a function.
pub(super) fn constant_contents(x: &mut Exec, id: ObjectId) -> Res<Mem> {
    let object = blocks::object(x.w, id).clone();
    if let Some(contents) = object.contents {
        return Ok(contents);
    }
    let init = x.module.global(&object.key.name).or(x.target.module.global(&object.key.name)).and_then(fixed_contents);
    let contents = match init {
        Some(Operand { value: Value::Zero, .. }) => {
            let zero = x.byte(0);
            Contents::Fill(zero)
        }
        Some(init) if x.module.layout.alloc_size(&init.ty) <= MAX_TABLE => {
            let mut bytes = Vec::new();
            x.lay_out(init, &mut bytes)?;
            Contents::Table { base: object.base, bytes: bytes.into() }
        }
        _ => {
            if init.is_some() {
                x.w.approximate_if(Term::TRUE, format!("constants of more than {MAX_TABLE} bytes are not read"));
            }
            Contents::foreign(x.w.t.zero(HANDLE_BITS), [].into())
        }
    };
    let contents = log::mem(x.w, contents);
    blocks::side(x.w).objects.entry(id).and_modify(|object| object.contents = Some(contents));
    Ok(contents)
}
