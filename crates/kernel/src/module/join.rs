//! The end of a proof about whole modules: symbols that share a name are alike, and each shared function is refined.
//!
//! A function's theorem assumes that its callees of one name refine each other, and that variables of one name hold the
//! same. The first is shown here for all of them at once, by induction on the depth of calls; the second holds at the
//! start and is kept by every theorem. A symbol that only one side has needs nothing: a call to it matches no call of the
//! other side, so a theorem must have followed its body, and its address equals none of the other side's.

use super::constants::is_same_constant;
use super::constructors::{CONSTRUCTORS, constructors};
use super::signatures::abi_of;
use super::symbols::{KEEP_ALIVE, alignment, is_defined, is_discardable, is_exact};
use super::uses::{Uses, is_local, linkage_of, named_by, reached_from};
use super::{Modules, Prove, Refusal, require};
use crate::goal::{Goal, Mode};
use crate::identical::are_identical;
use crate::theorem::{Hypothesis, Method};
use llrefine_ir::edit::{callee, insts, insts_mut};
use llrefine_ir::{
    Alias, Attribute, Attrs, Class, Function, Global, Inst, Linkage, Module, Name, Op, Symbol, SymbolExtra, UnnamedAddr,
};
use llrefine_sem::{Side, has_exact_body};
use std::collections::{BTreeMap, BTreeSet};

/// That no client can tell the target from the source, in this mode and under these readings. It has no hypothesis about
/// any function. Only the kernel can make one.
#[derive(Debug)]
pub struct ModuleTheorem {
    mode: Mode,
    readings: BTreeSet<String>,
    functions: BTreeMap<Name, Method>,
}

impl ModuleTheorem {
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Each is a sentence, on a point where LangRef is silent.
    pub fn readings(&self) -> &BTreeSet<String> {
        &self.readings
    }

    /// The functions whose theorems were joined, and how each was proved.
    pub fn functions(&self) -> &BTreeMap<Name, Method> {
        &self.functions
    }
}

/// That a function of the target refines its namesake in a proved refinement of the source, and that all symbols of one
/// name are alike. So it rests on no unproved fact, and the modules are joined once each function has one.
#[derive(Debug)]
pub struct FunctionTheorem {
    method: Method,
    hypotheses: Vec<Hypothesis>,
}

impl FunctionTheorem {
    pub fn method(&self) -> Method {
        self.method
    }

    pub fn hypotheses(&self) -> &[Hypothesis] {
        &self.hypotheses
    }
}

/// What keeps two symbols from being paired.
type Comparison = Result<(), &'static str>;

fn ensure(holds: bool, otherwise: &'static str) -> Comparison {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Modules {
    /// # Errors
    /// The symbols that differ, or else the functions that have no theorem.
    pub fn join(&mut self, prover: &mut dyn Prove) -> Result<ModuleTheorem, Refusal> {
        let names: BTreeSet<&Name> = self.source.symbols.keys().chain(self.target.symbols.keys()).collect();
        let uses = Uses::new(&self.source);
        let difference = |name: &Name| Some((name.clone(), compare(&uses, &self.target, name).err()?.to_string()));
        let mut failed: Vec<_> = names.into_iter().filter_map(difference).collect();
        let selections: BTreeMap<_, _> = self.source.extra.comdats.iter().cloned().collect();
        let reselected =
            self.target.extra.comdats.iter().filter(|(name, new)| selections.get(name).is_some_and(|old| old != new));
        failed.extend(reselected.map(|(name, _)| (name.clone(), "its comdat is selected in another way".into())));
        failed.extend(self.lost_from_comdat.iter().map(|name| (name.clone(), "its comdat is kept without it".into())));
        if !failed.is_empty() {
            return Err(Refusal::Symbols(failed));
        }
        self.adopt_heads();
        let promising = self.source_with_new_promises();
        for new in self.target.functions.iter().filter(|function| !function.is_declaration()) {
            let Some(old) = self.source.function(&new.name).filter(|_| !self.proved.contains_key(&new.name)) else {
                continue;
            };
            let sides = [Side { module: &self.source, function: old }, Side { module: &self.target, function: new }];
            let is_unchanged = |module| are_identical(Side { module, function: old }, sides[1]);
            let method = match is_well_founded(sides) {
                Err(why) => Err(why.into()),
                Ok(()) if is_unchanged(promising.as_ref().unwrap_or(&self.source)) => Ok(Method::Identical),
                Ok(()) => require(sides, self.mode, prover, &mut self.readings),
            };
            match method {
                Ok(method) => _ = self.proved.insert(new.name.clone(), method),
                Err(why) => failed.push((new.name.clone(), why)),
            }
        }
        if !failed.is_empty() {
            return Err(Refusal::Symbols(failed));
        }
        Ok(ModuleTheorem { mode: self.mode, readings: self.readings.clone(), functions: self.proved.clone() })
    }

    /// What the joins so far have shown, of the functions that have a theorem.
    pub fn function_theorems(&self) -> impl Iterator<Item = (&Name, FunctionTheorem)> {
        self.proved.iter().filter_map(|(name, method)| {
            let [source, target] =
                [&self.source, &self.target].map(|module| Some(Side { module, function: module.function(name)? }));
            let on_callees = Goal::new(source?, target?, self.mode).ok()?.hypotheses_on_callees();
            let hypotheses = self.readings.iter().cloned().map(Hypothesis::Reading).chain(on_callees).collect();
            Some((name, FunctionTheorem { method: *method, hypotheses }))
        })
    }

    /// The source, with the target's attributes on each function whose body is sure to be the one that runs; or `None`
    /// if that changes nothing. Such a function's own theorem covers its attributes, so a caller that differs in nothing
    /// else needs no proof.
    fn source_with_new_promises(&self) -> Option<Module> {
        let (mut module, uses) = (None, Uses::new(&self.source));
        let suits_its_calls = |old: &Function, new: &Function| {
            let mut calls = uses.of(&old.name).iter().filter_map(|found| found.inst.call());
            !calls.any(|call| llrefine_sem::is_made_undefined(call, old, new))
        };
        for (at, old) in self.source.functions.iter().enumerate().filter(|(_, old)| has_exact_body(old)) {
            if let Some(new) = self
                .target
                .function(&old.name)
                .filter(|new| !promises(new).eq(promises(old)) && suits_its_calls(old, new))
            {
                let own = &mut module.get_or_insert_with(|| self.source.clone()).functions[at];
                (own.attrs, own.ret_attrs) = (new.attrs.clone(), new.ret_attrs.clone());
                own.param_attrs.clone_from(&new.param_attrs);
            }
        }
        module
    }

    /// The source takes those of the target's properties that [`compare`] lets differ, so that no theorem meets them.
    fn adopt_heads(&mut self) {
        let is_list = |global: &&mut Global| global.linkage == Linkage::Appending;
        for old in self.source.globals.iter_mut().filter(|global| !is_list(global)) {
            if let Some(new) = self.target.global(&old.name).filter(|new| new.init.is_some() == old.init.is_some()) {
                (old.linkage, old.unnamed_addr, old.align) = (new.linkage, new.unnamed_addr, new.align);
                old.init.clone_from(&new.init);
            }
        }
        let mut conventions = BTreeMap::new();
        for old in &mut self.source.functions {
            let Some(new) = self.target.function(&old.name) else { continue };
            (old.unnamed_addr, old.align) = (new.unnamed_addr, new.align);
            if is_local(old.linkage) {
                old.linkage = new.linkage;
            }
            if old.convention != new.convention {
                old.convention.clone_from(&new.convention);
                conventions.insert(&*new.name, &new.convention);
            }
        }
        for inst in self.source.functions.iter_mut().flat_map(insts_mut) {
            let convention = callee(inst).and_then(|name| conventions.get(name).copied());
            if let (Some(convention), Op::Call(call) | Op::Invoke(call)) = (convention, &mut inst.op) {
                call.convention.clone_from(convention);
            }
        }
    }
}

/// The attributes of a function, of its result and of each parameter.
fn promises(function: &Function) -> impl Iterator<Item = &Attrs> {
    [&function.attrs, &function.ret_attrs].into_iter().chain(&function.param_attrs)
}

/// Compares what the two modules have under a name. `uses` are the source's.
fn compare(uses: &Uses, target: &Module, name: &Name) -> Comparison {
    let source = uses.module;
    if **name == *CONSTRUCTORS {
        return ensure(
            constructors(source).is_some() && constructors(source) == constructors(target),
            "the constructors differ",
        );
    } else if KEEP_ALIVE.contains(&&**name) {
        let [old, new] = [source, target].map(|module| BTreeSet::from_iter(named_by(module, name)));
        return ensure(old == new, "it lists other symbols");
    }
    let (old_linkage, new_linkage) = match (linkage_of(source, name), linkage_of(target, name)) {
        (Some(old), Some(new)) => (old, new),
        (Some(old), None) => {
            return ensure(
                !is_defined(source, name) || is_discardable(old),
                "the target lacks it, and clients may use it",
            );
        }
        (None, new) => {
            return ensure(!is_defined(target, name) || new.is_some_and(is_local), "only the target defines it");
        }
    };
    // The definition is another module's, whether or not this one has a copy.
    let loses_copy =
        old_linkage == Linkage::AvailableExternally && new_linkage == Linkage::External && !is_defined(target, name);
    let is_linked_alike = old_linkage == new_linkage || is_local(old_linkage) && is_local(new_linkage);
    ensure(loses_copy || is_defined(source, name) == is_defined(target, name), "only one side defines it")?;
    ensure(loses_copy || is_linked_alike, "its linkage changes")?;
    match (source.symbols[name], target.symbols[name]) {
        (Symbol::Global(old), Symbol::Global(new)) => {
            compare_variables(uses, &source.globals[old], &target.globals[new])
        }
        (Symbol::Function(old), Symbol::Function(new)) => {
            compare_functions(uses, &source.functions[old], &target.functions[new])
        }
        (Symbol::Alias(old), Symbol::Alias(new)) => compare_aliases(&source.aliases[old], &target.aliases[new]),
        _ => Err("it becomes another kind of symbol"),
    }
}

fn compare_placement(linkage: Linkage, old: &SymbolExtra, new: &SymbolExtra) -> Comparison {
    // A function's theorem covers its collector, and metadata is compared where it is used.
    let SymbolExtra {
        dso_local,
        visibility,
        dll_storage,
        tls_model,
        thread_local,
        unnamed_addr,
        section,
        partition,
        code_model: _,
        comdat,
        sanitizers: _,
        attrs,
        gc: _,
        prefix,
        prologue,
        metadata: _,
    } = old;
    let is_placed_alike = (visibility, dll_storage, section, partition)
        == (&new.visibility, &new.dll_storage, &new.section, &new.partition)
        && (thread_local, unnamed_addr, attrs) == (&new.thread_local, &new.unnamed_addr, &new.attrs)
        && (prefix, prologue) == (&new.prefix, &new.prologue)
        && (*comdat == new.comdat
            || new.comdat.is_none()
                && (is_local(linkage) && section.is_none() || linkage == Linkage::AvailableExternally));
    let is_found_alike = is_local(linkage) || (*dso_local || !new.dso_local) && *tls_model == new.tls_model;
    ensure(is_found_alike, "the target assumes more of where it is defined")?;
    ensure(is_placed_alike, "its visibility or its place in the object file changes")
}

/// LangRef "Global Variables": `local_unnamed_addr` says that the address is not significant in this module, and
/// `unnamed_addr` that it is not anywhere.
fn compare_significance(uses: &Uses, name: &Name, linkage: Linkage, old: UnnamedAddr, new: UnnamedAddr) -> Comparison {
    let holds = match (old, new) {
        (_, UnnamedAddr::None) | (UnnamedAddr::Global, _) | (UnnamedAddr::Local, UnnamedAddr::Local) => true,
        (UnnamedAddr::Local, UnnamedAddr::Global) if is_local(linkage) && !uses.is_address_observed(name) => true,
        (_, UnnamedAddr::Local) => !uses.is_address_observed(name),
        (_, UnnamedAddr::Global) => is_local(linkage) && !uses.is_address_observed(name),
    };
    ensure(holds, "the target says that its address is not significant, though it may be observed")
}

fn compare_variables(uses: &Uses, old: &Global, new: &Global) -> Comparison {
    let Global {
        name,
        linkage,
        unnamed_addr,
        address_space,
        constant,
        thread_local,
        externally_initialized,
        ty,
        init,
        align,
        span: _,
        extra,
    } = old;
    let layout = &uses.module.layout;
    ensure((ty, address_space) == (&new.ty, &new.address_space), "its type changes")?;
    ensure((*constant, *thread_local) == (new.constant, new.thread_local), "`constant` or `thread_local` changes")?;
    let starts_alike = init.iter().zip(&new.init).all(|(old, new)| is_same_constant(layout, old, new));
    ensure(starts_alike && *externally_initialized == new.externally_initialized, "its initializer changes")?;
    // LangRef "Global Variables": what lies in a section may not be aligned further. Thread-locals have a limit.
    let may_be_raised = is_exact(old) && extra.section.is_none() && !*thread_local;
    let is_raised = || may_be_raised && alignment(layout, new) >= alignment(layout, old);
    ensure(*align == new.align || is_raised(), "its alignment changes")?;
    // Only constants are ever merged.
    if *constant {
        compare_significance(uses, name, *linkage, *unnamed_addr, new.unnamed_addr)?;
    }
    compare_placement(*linkage, extra, &new.extra)
}

fn compare_functions(uses: &Uses, old: &Function, new: &Function) -> Comparison {
    // The body and the attributes are for the theorems: the function's own, and those of its callers.
    let Function {
        name,
        linkage,
        unnamed_addr,
        address_space,
        convention,
        signature,
        attrs: _,
        ret_attrs,
        param_attrs,
        align,
        personality: _,
        values: _,
        blocks: _,
        span: _,
        extra,
    } = old;
    ensure((signature, address_space) == (&new.signature, &new.address_space), "its type changes")?;
    let is_closed = || uses.closed_function(name).is_some();
    ensure(
        *convention == new.convention || is_closed(),
        "its calling convention changes, and not all its callers are known",
    )?;
    // A theorem about an internal function takes for granted that its callers follow such a change.
    let mut lists = param_attrs.iter().zip(&new.param_attrs).chain([(ret_attrs, &new.ret_attrs)]);
    ensure(!is_local(*linkage) || lists.all(|(old, new)| abi_of(old) == abi_of(new)), "an ABI attribute changes")?;
    // No theorem covers the definition that is linked in, nor sees which function a call through a pointer reaches.
    let gains =
        |(old, new): (&Attrs, &Attrs)| new.0.iter().any(|it| it.class() != Class::Ignored && !old.0.contains(it));
    let gains_behind_pointer = promises(old).zip(promises(new)).any(gains) && uses.may_be_called_indirectly(name);
    ensure(
        has_exact_body(old) || !gains_behind_pointer,
        "it gains an attribute, though another module may define it and it may be called through a pointer",
    )?;
    let mut through_pointers =
        uses.module.functions.iter().flat_map(insts).filter(|inst| callee(inst).is_none()).filter_map(Inst::call);
    ensure(
        !gains_behind_pointer || !through_pointers.any(|call| llrefine_sem::is_made_undefined(call, old, new)),
        "its new attributes may clash with those of a call through a pointer",
    )?;
    let is_raised = has_exact_body(old) && new.align >= *align;
    ensure(*align == new.align || is_raised, "its alignment changes")?;
    compare_significance(uses, name, *linkage, *unnamed_addr, new.unnamed_addr)?;
    compare_placement(*linkage, extra, &new.extra)
}

fn compare_aliases(old: &Alias, new: &Alias) -> Comparison {
    let Alias { name: _, linkage, ifunc, ty: _, target, span: _, extra } = old;
    ensure((*ifunc, target) == (new.ifunc, &new.target), "it becomes an alias of something else")?;
    compare_placement(*linkage, extra, &new.extra)
}

/// A theorem may take for granted, at a call, the attributes that the target gives the callee. Around a cycle that is
/// sound for what one step of a run can break. It is not for termination, nor for undefined behaviour on entry, which
/// each call would blame on the next. Nor is it for `speculatable`, which lets the target add the call that closes a cycle.
fn is_well_founded([source, target]: [Side; 2]) -> Comparison {
    use Attribute::{
        Align, Captures, MustProgress, NoFpClass, NoFree, NonNull, Range, ReadNone, ReadOnly, Returned, Speculatable,
        WillReturn, WriteOnly,
    };
    let (old, new) = (source.function, target.function);
    let gains = |kind| new.attrs.has(kind) && !old.attrs.has(kind) && !old.attrs.has(WillReturn);
    let asks_more = |(old, new): (&Attrs, &Attrs)| {
        new.0.iter().filter(|attr| !old.0.contains(attr)).any(|attr| match attr.kind() {
            Some(Captures | NoFree | ReadNone | ReadOnly | Returned | WriteOnly) => false,
            Some(Align | NoFpClass | NonNull | Range) => llrefine_sem::is_defined(new),
            _ => true,
        })
    };
    let is_circular =
        gains(WillReturn) || gains(MustProgress) || old.param_attrs.iter().zip(&new.param_attrs).any(asks_more);
    let is_recursive =
        |Side { module, function }: Side| reached_from(module, [&function.name]).contains(&function.name);
    ensure(!new.attrs.has(Speculatable) || !is_recursive(target), "it is `speculatable`, and may be recursive")?;
    ensure(
        !is_circular || !is_recursive(source) && !is_recursive(target),
        "it may be recursive, so its new promise to end or its new demand on an argument cannot be assumed of its calls",
    )
}
