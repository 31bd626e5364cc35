//! Undefined behaviour that takes two accesses: `!tbaa` and alias scopes. A call that carries them counts as an access.

use super::Pair;
use llrefine_ir::analysis::{AliasTags, Scope, copied_fields, scopes_in, scopes_of_parameters};
use llrefine_ir::{Attribute, Metadata, Module, Value};
use llrefine_sem::exec;
use llrefine_sem::memory;
use llrefine_sem::{Declaration, Declarer, Guard, Lane, Location, Mem, Query, Role, Run, Touch, Undefined, World};
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;

/// The most pairs of accesses that are spelled out for one side.
const MAX_PAIRS: usize = 20_000;
/// The longest access, and the most accesses, whose bytes are said to be the same before and after a call.
const MAX_KEPT_BYTES: u64 = 16;
const MAX_KEPT: usize = 200;

/// LangRef "llvm.experimental.noalias.scope.decl": each execution of the declaration starts a new instance of a scope.
#[derive(Clone, PartialEq)]
struct Execution {
    /// The latest declaration that is sure to have run, with the loop instance that it is in.
    declared: Option<(usize, u32)>,
    /// The later ones that have run on some of the paths that lead here, or in an earlier iteration. The latest is first.
    perhaps: Vec<(usize, Guard)>,
}

impl Execution {
    /// The declarations that may have started the instance.
    fn starts(&self) -> impl Iterator<Item = Option<usize>> {
        self.perhaps.iter().map(|(at, _)| Some(*at)).chain([self.declared.map(|(at, _)| at)])
    }

    /// The ways for two instances to be one, as positions among the starts of each.
    fn coincidences(&self, other: &Execution) -> Vec<(usize, usize)> {
        let among_others =
            |(at, start)| other.starts().enumerate().filter(move |it| it.1 == start).map(move |it| (at, it.0));
        self.starts().enumerate().flat_map(among_others).collect()
    }
}

/// An access's tags, and the instance of each of their scopes that is in force.
#[derive(Clone, PartialEq)]
struct Promise {
    tags: AliasTags,
    executions: Vec<(Scope, Execution)>,
}

struct Tagged<'a> {
    touch: Touch<'a>,
    promise: usize,
    /// For a call: where it is made, and the shared memory before and after it.
    call: Option<(Guard, [Mem; 2])>,
}

/// The accesses of one run that promise something.
pub struct Accesses<'a> {
    role: Role,
    promises: Vec<Promise>,
    tagged: Vec<Tagged<'a>>,
    /// Each declaration, with the scopes that it may start anew.
    declarations: Vec<(Declaration<'a>, Vec<Scope>)>,
}

impl Promise {
    fn execution(&self, scope: &Scope) -> Option<&Execution> {
        self.executions.iter().find(|(own, _)| own == scope).map(|(_, execution)| execution)
    }

    fn doubtful_declarations(&self) -> impl Iterator<Item = &Guard> {
        self.executions.iter().flat_map(|(_, execution)| &execution.perhaps).map(|(_, guard)| guard)
    }

    /// If the two may be promised to be apart: the loop instance of the loop that the promise is renewed in, or zero; and the scopes
    /// that it rests on.
    fn conflict<'p>(&'p self, other: &'p Promise) -> Option<(u32, Vec<&'p Scope>)> {
        if self.tags.types_conflict(&other.tags) {
            return Some((0, Vec::new()));
        }
        let by_scopes = |a: &'p Promise, b: &'p Promise| {
            let scopes = a.tags.separating_scopes(&b.tags)?;
            let instance = |scope: &&Scope| {
                let (a, b) = (a.execution(scope)?, b.execution(scope)?);
                let may_be_one = a.starts().any(|start| b.starts().any(|other| other == start));
                may_be_one.then(|| a.declared.min(b.declared).map_or(0, |it| it.1))
            };
            Some((scopes.iter().map(instance).try_fold(0, |latest, instance| Some(latest.max(instance?)))?, scopes))
        };
        by_scopes(self, other).into_iter().chain(by_scopes(other, self)).min_by_key(|conflict| conflict.0)
    }

    /// For each of these scopes whose instance depends on the path: the ways for the two to be in one instance.
    fn coincidences(&self, other: &Promise, scopes: &[&Scope]) -> Vec<Vec<(usize, usize)>> {
        let executions = scopes.iter().filter_map(|scope| self.execution(scope).zip(other.execution(scope)));
        let is_doubtful = |(a, b): &(&Execution, &Execution)| !a.perhaps.is_empty() || !b.perhaps.is_empty();
        executions.filter(is_doubtful).map(|(a, b)| a.coincidences(b)).collect()
    }
}

fn declared_scopes(module: &Module, run: &Run, at: usize) -> Vec<Scope> {
    let executed = match run.declarations[at] {
        Declaration::Executed { .. } => at..at + 1,
        Declaration::Head { end } => at..end,
    };
    let scopes = |declaration: &Declaration| match declaration {
        Declaration::Executed { by: Declarer::Callee(function, exclusive), .. } => {
            scopes_of_parameters(function, *exclusive)
        }
        Declaration::Executed { by: Declarer::Intrinsic(inst), .. } => {
            match inst.operands.first().map(|operand| &operand.value) {
                Some(Value::Metadata(list)) => scopes_in(module, list),
                _ => Vec::new(),
            }
        }
        Declaration::Head { .. } => Vec::new(),
    };
    run.declarations[executed].iter().flat_map(scopes).collect()
}

/// That two accesses both happen, and share a byte.
pub(super) fn collision(w: &mut World, a: &Touch, b: &Touch, why: &'static str) -> Option<Undefined> {
    let (at_a, at_b) = (memory::address(w, a.pointer), memory::address(w, b.pointer));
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
    pub fn new(w: &mut World, role: Role, module: &Module, run: &Run<'a>) -> Accesses<'a> {
        let declarations = run.declarations.iter().enumerate().map(|(at, it)| (*it, declared_scopes(module, run, at)));
        let mut accesses =
            Accesses { role, promises: Vec::new(), tagged: Vec::new(), declarations: declarations.collect() };
        let mut known: FxHashMap<_, AliasTags> = FxHashMap::default();
        let is_plain = |it: &Touch| it.inst.metadata.is_empty() && it.calls.is_empty() && it.exclusions.is_empty();
        let annotated = run.touches.iter().filter(|touch| !is_plain(touch));
        let of_calls = run.footprints.iter().map(|call| (&call.touch, Some((call.guard, call.around))));
        let mut classes = FxHashMap::default();
        for (whole, call) in annotated.map(|touch| (touch, None)).chain(of_calls) {
            for (touch, field) in with_fields(w, module, whole) {
                let of_calls: Vec<_> = touch.calls.iter().map(|call| &call.metadata).collect();
                let of_callees: Vec<_> =
                    touch.exclusions.iter().map(|it| (&it.function.name, it.exclusive, it.origin)).collect();
                let key = (&touch.inst.metadata, field, of_calls, of_callees);
                let tags = known.entry(key.clone()).or_insert_with(|| {
                    let mut tags = AliasTags::of(module, touch.inst, field);
                    touch.calls.iter().for_each(|call| tags.inherit(module, call));
                    touch.exclusions.iter().for_each(|it| tags.add_parameters(it.function, it.exclusive, it.origin));
                    tags
                });
                let has_scopes = !tags.within.is_empty() || !tags.apart_from.is_empty();
                let place = Some((touch.declared, touch.guard)).filter(|_| has_scopes && touch.declared > 0);
                if !tags.is_empty() {
                    let promise = *classes.entry((key, place)).or_insert_with(|| accesses.promise_of(w, tags, &touch));
                    accesses.tagged.push(Tagged { touch, promise, call });
                }
            }
        }
        accesses
    }

    /// The declarations of a scope in a range of them, the latest first.
    fn declaring(&self, scope: &Scope, range: Range<usize>) -> impl Iterator<Item = (usize, Declaration<'a>)> {
        range.rev().filter(|at| self.declarations[*at].1.contains(scope)).map(|at| (at, self.declarations[at].0))
    }

    fn execution_at(&self, w: &World, scope: &Scope, touch: &Touch) -> Execution {
        let mut perhaps = Vec::new();
        for (at, declaration) in self.declaring(scope, 0..touch.declared) {
            match declaration {
                Declaration::Executed { guard, inside, .. } if w.guards.extends(touch.guard, guard) => {
                    return Execution { declared: Some((at, inside)), perhaps };
                }
                Declaration::Executed { guard, .. } => perhaps.push((at, guard)),
                Declaration::Head { end } => perhaps.extend(self.declaring(scope, at..end).filter_map(|it| match it {
                    (at, Declaration::Executed { guard, .. }) => Some((at, guard)),
                    (_, Declaration::Head { .. }) => None,
                })),
            }
        }
        Execution { declared: None, perhaps }
    }

    fn promise_of(&mut self, w: &World, tags: &AliasTags, touch: &Touch) -> usize {
        let execution = |scope: &Scope| (scope.clone(), self.execution_at(w, scope, touch));
        let promise = Promise {
            tags: tags.clone(),
            executions: tags.within.iter().chain(&tags.apart_from).map(execution).collect(),
        };
        self.promises.iter().position(|other| *other == promise).unwrap_or_else(|| {
            self.promises.push(promise);
            self.promises.len() - 1
        })
    }

    fn conflict(&self, a: usize, b: usize) -> Option<(u32, Vec<&Scope>)> {
        self.promises[a].conflict(&self.promises[b])
    }

    /// When one of these scopes is declared anew between two accesses. A loop between them may or may not have done so,
    /// which is read against the side.
    fn renewed(&self, w: &mut World, scopes: &[&Scope], a: &Touch, b: &Touch) -> Term {
        let between = &self.declarations[a.declared.min(b.declared)..a.declared.max(b.declared)];
        let relevant = between.iter().filter(|(_, declared)| scopes.iter().any(|scope| declared.contains(scope)));
        let ran = |(declaration, _): &(Declaration, _)| match declaration {
            Declaration::Executed { guard, .. } => w.guards.term(*guard),
            Declaration::Head { .. } => w.t.bool(self.role == Role::Source),
        };
        let ran: Vec<Term> = relevant.map(ran).collect();
        w.t.any(ran)
    }

    /// Each pair of accesses that the tags forbid to meet, with when that promise holds. False if there are too many.
    fn each_conflict(
        &self,
        w: &mut World,
        mut visit: impl FnMut(&mut World, &Tagged<'a>, &Tagged<'a>, Term) -> bool,
    ) -> bool {
        let mut conflicts = FxHashMap::default();
        for (at, later) in self.tagged.iter().enumerate() {
            for earlier in self.tagged[..at].iter().filter(|earlier| earlier.touch.write || later.touch.write) {
                let key = (later.promise, earlier.promise);
                let Some((_, scopes)) = conflicts.entry(key).or_insert_with(|| self.conflict(key.0, key.1)) else {
                    continue;
                };
                let renewed = self.renewed(w, scopes, &earlier.touch, &later.touch);
                let holds = w.t.not(renewed);
                if holds != Term::FALSE && !visit(w, earlier, later, holds) {
                    return false;
                }
            }
        }
        true
    }

    /// The ways for two accesses to meet that must not, and whether those are all.
    pub fn collisions(&self, w: &mut World) -> (Vec<Undefined>, bool) {
        const WHY: &str = "two accesses meet that their metadata promises are apart";
        let mut atoms = Vec::new();
        let complete = self.each_conflict(w, |w, earlier, later, holds| {
            let atom = collision(w, &earlier.touch, &later.touch, WHY);
            atoms.extend(atom.map(|atom| Undefined { condition: w.t.and(holds, atom.condition), ..atom }));
            atoms.len() <= MAX_PAIRS
        });
        (atoms, complete)
    }

    /// A call of the source leaves alone what it is promised to be apart from. Gives the ways for it not to.
    pub fn changes_by_calls(&self, w: &mut World) -> Vec<Undefined> {
        let (mut atoms, mut pairs) = (Vec::new(), 0);
        if self.tagged.iter().all(|tagged| tagged.call.is_none()) {
            return atoms;
        }
        let complete = self.each_conflict(w, |w, access, call, holds| {
            let (None, Some((guard, around))) = (access.call, call.call) else { return true };
            let (touch, both) = (&access.touch, [holds, w.guards.term(guard)]);
            let (at, applies) =
                (Location { block: touch.pointer.block, address: memory::address(w, touch.pointer) }, w.t.all(both));
            let happens = w.t.and(w.guards.term(touch.guard), applies);
            if touch.write && w.precision.expand && w.sampler.is_none() {
                let probe = memory::probe(w, 0);
                let is_compared = exec::covers(w, at, touch.length, probe);
                let unseen = w.t.and(happens, is_compared);
                w.approximate_anywhere_if(unseen, "alias metadata may hide this store from a call");
            }
            if !call.touch.write {
                return true;
            }
            let size = w.t.as_u64(touch.length).filter(|size| *size <= MAX_KEPT_BYTES);
            let (Some(size), true) = (size, w.sets.members(touch.pointer.targets)[..] == [llrefine_sem::FOREIGN])
            else {
                w.approximate_anywhere_if(happens, "what alias metadata keeps a call from writing is not modelled");
                return true;
            };
            for offset in 0..size {
                let at = Location { address: w.plus(at.address, offset), ..at };
                let query = Query { at, size: 1, align: 1, pointer: offset == 0, floor: None };
                let [before, after] = around.map(|memory| memory::read(w, memory, query, &[].into()));
                // What the call leaves has provenance only in the first byte, and may be unable to name an object.
                let is_comparable = query.pointer && memory::objects_of(w, before.targets).is_empty();
                let after = if is_comparable { after } else { llrefine_sem::Lane { block: before.block, ..after } };
                let changed = memory::has_changed(w, after, before);
                let (condition, why) =
                    (w.t.and(applies, changed), "a call writes what its metadata promises it does not");
                atoms.push(Undefined { guard: touch.guard, condition, why, span: call.touch.inst.span });
            }
            pairs += 1;
            pairs <= MAX_KEPT
        });
        w.approximate_anywhere_if(w.t.bool(!complete), "there are too many calls with alias metadata");
        atoms
    }

    /// A tbaa tag is also a promise about the accesses that other functions make. For these tags, the target's: the ways
    /// for each side to break such a promise, the source's first. An access that the source makes alike is left out.
    pub fn conflicts_with_others(&self, w: &mut World, source: &Accesses, all: &[Touch]) -> [Vec<Undefined>; 2] {
        const WHY: &str = "other code may access this place under a tag that `!tbaa` promises is apart";
        let place = |touch: &Touch| (touch.pointer.bits, touch.pointer.block, touch.length);
        let mut by_place: FxHashMap<_, Vec<&Tagged>> = FxHashMap::default();
        source.tagged.iter().for_each(|theirs| by_place.entry(place(&theirs.touch)).or_default().push(theirs));
        let (mut excuses, mut faults, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let breaks = |w: &mut World, touch: &Touch, key: &str| {
            let of_callers = memory::covers_watched_byte(w, touch.pointer, touch.length);
            let of_local = memory::covers_watched_byte_of_local(w, touch.pointer, touch.length);
            let (covers, conflicts) = (w.t.or(of_callers, of_local), memory::watched_byte_conflicts_with(w, key));
            Undefined { guard: touch.guard, condition: w.t.and(covers, conflicts), why: WHY, span: touch.inst.span }
        };
        for Tagged { touch, promise, call } in &self.tagged {
            let tags = &self.promises[*promise].tags;
            let implies = |theirs: &&Tagged| {
                theirs.call.is_some() == call.is_some()
                    && source.promises[theirs.promise].tags.type_is_as_strict_as(tags)
            };
            let mut twins = by_place.get(&place(touch)).into_iter().flatten().copied().filter(implies);
            let Some(key) = tags.type_key().filter(|_| !twins.any(|it| w.guards.extends(touch.guard, it.touch.guard)))
            else {
                continue;
            };
            let fault = w.as_role(Role::Target, |w| breaks(w, touch, &key));
            if fault.condition != Term::FALSE && seen.insert(key.clone()) {
                excuses.extend(source.tagged.iter().filter(implies).map(|theirs| breaks(w, &theirs.touch, &key)));
            }
            faults.push(fault);
        }
        faults.retain(|fault| fault.condition != Term::FALSE);
        if w.precision.expand && !faults.is_empty() {
            // LLVM keeps the tag of an access that it speculates.
            let covers = |touch: &Touch| {
                let covers = memory::covers_watched_byte(w, touch.pointer, touch.length);
                w.t.and(w.guards.term(touch.guard), covers)
            };
            let accessed: Vec<Term> = all.iter().map(covers).collect();
            let conflicts: Vec<Term> = seen.iter().map(|key| memory::watched_byte_conflicts_with(w, key)).collect();
            let (accessed, conflicts) = (w.t.any(accessed), w.t.any(conflicts));
            let speculated = w.and_not(conflicts, accessed);
            w.approximate_anywhere_if(speculated, "the target tags an access that the source does not make");
        }
        [excuses, faults]
    }

    /// The pairs of promises that are kept outright, as no access under the one can meet one under the other.
    pub(crate) fn separated_promises(
        &self,
        mut never_meet: impl FnMut(&Touch, &Touch) -> bool,
    ) -> BTreeSet<(usize, usize)> {
        let under = |promise: usize| self.tagged.iter().filter(move |it| it.promise == promise).map(|it| &it.touch);
        let pairs = (0..self.promises.len()).flat_map(|a| (0..self.promises.len()).map(move |b| (a, b)));
        pairs
            .filter(|(a, b)| self.conflict(*a, *b).is_some() && under(*a).all(|a| under(*b).all(|b| never_meet(a, b))))
            .collect()
    }

    /// Shows that these tags, the target's, promise nothing that the source's do not, in any iteration of a loop:
    /// each access maps to one of the source, and what conflicts here conflicts there. `covers` says whether the
    /// second access, the source's, surely happens when the first does, and takes in its bytes.
    pub fn promise_no_more(
        &self,
        source: &Accesses,
        separated: &BTreeSet<(usize, usize)>,
        mut covers: impl FnMut(&Touch, &Touch, bool) -> bool,
    ) -> bool {
        let kinds: BTreeSet<(usize, bool)> = self.tagged.iter().map(|it| (it.promise, it.touch.write)).collect();
        let clash = |a: (usize, bool), b: (usize, bool)| {
            ((a.1 || b.1) && !separated.contains(&(a.0, b.0))).then(|| self.conflict(a.0, b.0)).flatten()
        };
        let matters: BTreeSet<_> = kinds.iter().filter(|a| kinds.iter().any(|b| clash(**a, *b).is_some())).collect();
        let theirs = &source.tagged;
        let (mut next, mut mapped) = (0, BTreeSet::new());
        for Tagged { touch, promise, .. } in
            self.tagged.iter().filter(|it| matters.contains(&(it.promise, it.touch.write)))
        {
            let (ours, promised) = (&self.promises[*promise], |at: usize| &source.promises[theirs[at].promise]);
            let is_fit = |at: &usize| {
                theirs[*at].touch.write == touch.write
                    && ours.doubtful_declarations().eq(promised(*at).doubtful_declarations())
            };
            let in_order = || (next..theirs.len()).chain((0..next).rev()).filter(is_fit);
            let is_alike = |at: &usize| ours.tags.resembles(&promised(*at).tags);
            let found =
                in_order().filter(is_alike).chain(in_order()).find(|at| covers(touch, &theirs[*at].touch, false));
            let Some(at) = found.or_else(|| in_order().take(6).find(|at| covers(touch, &theirs[*at].touch, true)))
            else {
                tracing::debug!("no access of the source covers that of line {}", touch.inst.span.line);
                return false;
            };
            mapped.insert((*promise, touch.write, theirs[at].promise));
            next = at + 1;
        }
        mapped.iter().all(|a| {
            mapped.iter().all(|b| {
                let kept = |(instance, scopes): (u32, Vec<&Scope>)| {
                    // A promise that conflicts with itself says nothing of an access that is made only once.
                    let Some((wider, theirs)) = source.conflict(a.2, b.2).filter(|_| a.2 != b.2) else { return false };
                    let in_source = source.promises[a.2].coincidences(&source.promises[b.2], &theirs);
                    let in_target = self.promises[a.0].coincidences(&self.promises[b.0], &scopes);
                    wider <= instance && (in_source.is_empty() || in_source == in_target)
                };
                clash((a.0, a.1), (b.0, b.1)).is_none_or(kept)
            })
        })
    }
}

/// The inliner turns `noalias` parameters into scopes. Those of a followed callee are modelled only as far as its text
/// shows what a pointer is based on, so they may excuse the target's `collisions`.
pub fn approximate_inlined_noalias(w: &mut World, pair: &Pair, collisions: &[Undefined]) {
    let mut callees = pair.source.inlined.iter().filter_map(|name| pair.source.module.function(name));
    if callees.any(|callee| callee.param_attrs.iter().any(|attrs| attrs.has(Attribute::NoAlias))) {
        for atom in collisions {
            let happens = w.t.and(w.guards.term(atom.guard), atom.condition);
            w.approximate_anywhere_if(happens, "`noalias` in a callee of the source is not modelled exactly");
        }
    }
}
