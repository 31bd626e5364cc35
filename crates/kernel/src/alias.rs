//! Undefined behaviour that takes two accesses: `!tbaa`, alias scopes, and a `noalias` that only the target has.

use super::Pair;
use llrefine_ir::analysis::{AliasTags, Scope, copied_fields, scopes_in};
use llrefine_ir::{Attribute, Inst, Metadata, Module, Value};
use llrefine_sem::{Guard, Lane, Run, Touch, Undefined, World};
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The most pairs of accesses that are spelled out for one side.
const MAX_PAIRS: usize = 20_000;

/// An access's tags, and for each of their scopes the execution of its declaration that is in force, with its era.
#[derive(Clone, PartialEq)]
struct Promise {
    tags: AliasTags,
    instances: Vec<(Scope, Option<(usize, u32)>)>,
}

/// The accesses of one run, sorted by what they promise.
pub struct Accesses<'a> {
    promises: Vec<Promise>,
    /// Each access that promises something, with its promise.
    touches: Vec<(Touch<'a>, usize)>,
}

impl Promise {
    fn instance(&self, scope: &Scope) -> Option<(usize, u32)> {
        self.instances.iter().find(|(own, _)| own == scope).and_then(|(_, instance)| *instance)
    }

    /// If the two are promised to be apart: the era of the loop that the promise is renewed in, or zero.
    fn conflict(&self, other: &Promise) -> Option<u32> {
        if self.tags.types_conflict(&other.tags) {
            return Some(0);
        }
        let by_scopes = |a: &Promise, b: &Promise| {
            let scopes = a.tags.separating_scopes(&b.tags)?;
            let era = |scope: &&Scope| {
                (a.instance(scope) == b.instance(scope)).then(|| a.instance(scope).map_or(0, |it| it.1))
            };
            scopes.iter().map(era).try_fold(0, |latest, era| Some(latest.max(era?)))
        };
        by_scopes(self, other).into_iter().chain(by_scopes(other, self)).min()
    }
}

fn declared_scopes(module: &Module, inst: &Inst) -> Vec<Scope> {
    match inst.operands.first().map(|operand| &operand.value) {
        Some(Value::Metadata(list)) => scopes_in(module, list),
        _ => Vec::new(),
    }
}

/// That two accesses both happen, and share a byte.
fn collision(w: &mut World, a: &Touch, b: &Touch, why: &'static str) -> Option<Undefined> {
    let (at_a, at_b) = (w.address(a.pointer), w.address(b.pointer));
    let (ahead, behind) = (w.t.sub(at_a, at_b), w.t.sub(at_b, at_a));
    let near = [w.t.ult(ahead, b.length), w.t.ult(behind, a.length)];
    let first = if w.guards.extends(b.guard, a.guard) { Term::TRUE } else { w.guards.term(a.guard) };
    let parts = [w.t.eq(a.pointer.block, b.pointer.block), w.t.any(near), first];
    let condition = w.t.all(parts);
    (condition != Term::FALSE).then_some(Undefined { guard: b.guard, condition, why, span: b.inst.span })
}

/// An access, after those of the fields that it copies, each with its own tag.
fn with_fields<'m, 'a: 'm>(
    w: &mut World,
    module: &'m Module,
    whole: &Touch<'a>,
) -> Vec<(Touch<'a>, Option<&'m Metadata>)> {
    let length = w.t.as_u64(whole.length).unwrap_or(0);
    let mut parts = Vec::new();
    for (bytes, tag) in copied_fields(module, whole.inst).filter(|(bytes, _)| bytes.start < bytes.end.min(length)) {
        let pointer = Lane { bits: w.plus(whole.pointer.bits, bytes.start), ..whole.pointer };
        let length = w.t.int(w.address_bits, bytes.end.min(length) - bytes.start);
        parts.push((Touch { pointer, length, ..whole.clone() }, Some(tag)));
    }
    parts.push((whole.clone(), None));
    parts
}

impl<'a> Accesses<'a> {
    pub fn new(w: &mut World, module: &Module, run: &Run<'a>) -> Accesses<'a> {
        let declared: Vec<Vec<Scope>> = run.declarations.iter().map(|it| declared_scopes(module, it.0)).collect();
        let mut accesses = Accesses { promises: Vec::new(), touches: Vec::new() };
        let mut known = FxHashMap::default();
        let annotated = run.touches.iter().filter(|touch| !touch.inst.metadata.is_empty());
        for (touch, field) in annotated.flat_map(|touch| with_fields(w, module, touch)) {
            let classify = || {
                let tags = Some(AliasTags::of(module, touch.inst, field)).filter(|tags| !tags.is_empty())?;
                let instance = |scope: &Scope| {
                    let at = declared[..touch.declared].iter().rposition(|scopes| scopes.contains(scope));
                    (scope.clone(), at.map(|at| (at, run.declarations[at].2)))
                };
                let instances = tags.within.iter().chain(&tags.apart_from).map(instance).collect();
                let promise = Promise { tags, instances };
                Some(accesses.promises.iter().position(|other| *other == promise).unwrap_or_else(|| {
                    accesses.promises.push(promise);
                    accesses.promises.len() - 1
                }))
            };
            let class = *known.entry((&touch.inst.metadata, field, touch.declared)).or_insert_with(classify);
            accesses.touches.extend(class.map(|class| (touch, class)));
        }
        accesses
    }

    fn tagged(&self) -> impl Iterator<Item = (&Touch<'a>, usize)> {
        self.touches.iter().map(|(touch, class)| (touch, *class))
    }

    fn conflict(&self, a: usize, b: usize) -> Option<u32> {
        self.promises[a].conflict(&self.promises[b])
    }

    /// The pairs of accesses that the tags forbid to meet, and whether those are all.
    pub fn collisions(&self, w: &mut World) -> (Vec<Undefined>, bool) {
        let (tagged, mut atoms): (Vec<_>, Vec<_>) = (self.tagged().collect(), Vec::new());
        let mut conflicts = FxHashMap::default();
        for (at, (later, class)) in tagged.iter().enumerate() {
            for (earlier, other) in tagged[..at].iter().filter(|(earlier, _)| earlier.write || later.write) {
                if *conflicts.entry((*class, *other)).or_insert_with(|| self.conflict(*class, *other).is_some()) {
                    atoms.extend(collision(
                        w,
                        earlier,
                        later,
                        "two accesses meet that their metadata promises are apart",
                    ));
                }
            }
            if atoms.len() > MAX_PAIRS {
                return (atoms, false);
            }
        }
        (atoms, true)
    }

    /// Shows that these tags, the target's, promise nothing that the source's do not, in any iteration of a loop:
    /// each access maps to one of the source, and what conflicts here conflicts there. `covers` says whether the
    /// second access, the source's, surely happens when the first does, and takes in its bytes.
    pub fn promise_no_more(&self, source: &Accesses, mut covers: impl FnMut(&Touch, &Touch, bool) -> bool) -> bool {
        let kinds: BTreeSet<(usize, bool)> = self.tagged().map(|(touch, class)| (class, touch.write)).collect();
        let clash = |a: (usize, bool), b: (usize, bool)| (a.1 || b.1).then(|| self.conflict(a.0, b.0)).flatten();
        let matters: BTreeSet<_> = kinds.iter().filter(|a| kinds.iter().any(|b| clash(**a, *b).is_some())).collect();
        let theirs: Vec<_> = source.tagged().collect();
        let (mut next, mut mapped) = (0, BTreeSet::new());
        for (touch, class) in self.tagged().filter(|(touch, class)| matters.contains(&(*class, touch.write))) {
            let in_order =
                || (next..theirs.len()).chain((0..next).rev()).filter(|at| theirs[*at].0.write == touch.write);
            let is_alike = |at: &usize| self.promises[class].tags.resembles(&source.promises[theirs[*at].1].tags);
            let found = in_order().filter(is_alike).chain(in_order()).find(|at| covers(touch, theirs[*at].0, false));
            let Some(at) = found.or_else(|| in_order().take(6).find(|at| covers(touch, theirs[*at].0, true))) else {
                return false;
            };
            mapped.insert((class, touch.write, theirs[at].1));
            next = at + 1;
        }
        mapped.iter().all(|a| {
            mapped.iter().all(|b| {
                let kept = |era: u32| source.conflict(a.2, b.2).is_some_and(|their_era| their_era <= era);
                clash((a.0, a.1), (b.0, b.1)).is_none_or(kept)
            })
        })
    }
}

/// The inliner turns `noalias` parameters into scopes. Those of a followed callee are not modelled in the source, so
/// they may excuse the target's `collisions`.
pub fn doubt_inlined_noalias(w: &mut World, pair: &Pair, collisions: &[Undefined]) {
    let mut callees = pair.source.inlined.iter().filter_map(|name| pair.source.module.function(name));
    if callees.any(|callee| callee.param_attrs.iter().any(|attrs| attrs.has(Attribute::NoAlias))) {
        for atom in collisions {
            let happens = w.t.and(w.guards.term(atom.guard), atom.condition);
            w.doubt_everywhere(happens, "`noalias` in a callee of the source is not modelled");
        }
    }
}

/// What breaks a `noalias` parameter that only the target has. Where the accesses do not tell, any run may.
pub fn added_noalias(w: &mut World, pair: &Pair, run: &Run, summarised: bool) -> Vec<Undefined> {
    const WHY: &str = "a `noalias` parameter is not the only way to what is written";
    let (function, mut atoms) = (pair.target.function, Vec::new());
    let attrs = function.param_attrs.iter().zip(&pair.source.function.param_attrs).enumerate();
    for (at, _) in attrs.filter(|(_, (ours, theirs))| ours.has(Attribute::NoAlias) && !theirs.has(Attribute::NoAlias)) {
        let bit = 1u64.checked_shl(at as u32).unwrap_or(0);
        let based = |touch: &&Touch| touch.origin.parameters & bit != 0;
        let mixed = |touch: &Touch| {
            touch.origin.unknown || based(&touch) && (touch.origin.parameters != bit || touch.origin.global)
        };
        let calls = run.events.iter().any(|event| event.address.is_some()) || !w.quiet_calls[0].is_empty();
        if summarised || calls || run.touches.iter().any(mixed) {
            let condition = w.timeless(0, |w| w.var("strict noalias", &[], 1));
            w.doubt_everywhere(condition, "a `noalias` that the target adds is not modelled exactly");
            atoms.push(Undefined { guard: Guard::ALWAYS, condition, why: WHY, span: function.span });
        }
        let exact = || run.touches.iter().filter(|touch| !mixed(touch));
        for (a, b) in exact().filter(based).flat_map(|a| exact().filter(|b| !based(b)).map(move |b| (a, b))) {
            atoms.extend((a.write || b.write).then(|| collision(w, a, b, WHY)).flatten());
        }
    }
    atoms
}
