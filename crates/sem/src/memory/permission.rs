//! Who may access a byte of the caller's memory, and when.
//!
//! One byte is watched. It may be any byte, so what holds of it holds of all. It may be read-only, belong to a `noalias`
//! parameter, or be in use by another thread between two synchronisations. The source's accesses rule such cases out, and
//! the target's must not run into those that are left.

use super::blocks;
use super::{BLOCK_BITS, HANDLE_BITS, ObjectKind};
use crate::Unknown;
use crate::exec::Exec;
use crate::value::Lane;
use crate::world::{Role, World};
use llrefine_ir::Attribute;
use llrefine_term::Term;

/// The address of the watched byte.
pub fn watched_byte(w: &mut World) -> Term {
    w.in_instance(0, |w| w.var(Unknown::WatchedByte, &[], w.address_bits))
}

/// Whether an access of the caller's memory covers the watched byte.
pub fn covers_watched_byte(w: &mut World, pointer: Lane, length: Term) -> Term {
    let is_callers = blocks::for_block(w, pointer, |w, object| {
        w.t.bool(object.is_none_or(|id| blocks::object(w, id).kind == ObjectKind::Exclusive))
    });
    covers_if(w, is_callers, pointer, length)
}

/// The same for an access of a local or a heap block that the target lets other code reach.
pub fn covers_watched_byte_of_local(w: &mut World, pointer: Lane, length: Term) -> Term {
    let is_shown = blocks::for_block(w, pointer, |w, object| {
        let is_shown = |id| blocks::object(w, id).kind.is_local() && w.blocks.of(Role::Target).shown.contains(&id);
        w.t.bool(object.is_some_and(is_shown))
    });
    covers_if(w, is_shown, pointer, length)
}

fn covers_if(w: &mut World, may_be_watched: Term, pointer: Lane, length: Term) -> Term {
    if w.sampler.is_some() || may_be_watched == Term::FALSE {
        return Term::FALSE;
    }
    let (watched, address) =
        (w.in_instance(0, |w| w.var(Unknown::WatchedByte, &[], w.address_bits)), blocks::address(w, pointer));
    let distance = w.t.sub(watched, address);
    let covers = w.t.ult(distance, length);
    w.t.and(may_be_watched, covers)
}

/// Whether the watched byte must not be written: for some time, and for the whole run.
fn watched_byte_is_read_only(w: &mut World) -> (Term, Term) {
    let [some, always] =
        [Unknown::ReadOnly, Unknown::AlwaysReadOnly].map(|name| w.in_instance(0, |w| w.var(name, &[], 1)));
    (some, w.t.and(some, always))
}

/// Whether nobody changes the watched byte, before, during or after the run.
pub(super) fn watched_byte_is_constant(w: &mut World) -> Term {
    let (read_only, constant) =
        (watched_byte_is_read_only(w).1, w.in_instance(0, |w| w.var(Unknown::Constant, &[], 1)));
    w.t.and(read_only, constant)
}

/// Whether other code accesses the watched byte under a tbaa tag that conflicts with the one that `key` names.
pub fn watched_byte_conflicts_with(w: &mut World, key: &str) -> Term {
    let key = w.intern(key);
    w.in_instance(0, |w| w.var(Unknown::AccessedAsAnotherType, &[key], 1))
}

/// A byte that is written belongs either to one `noalias` parameter or to none.
pub(crate) fn check_ownership(x: &mut Exec, pointer: Lane, length: Term, active: Term) {
    if !x.source.function.param_attrs.iter().any(|attrs| attrs.has(Attribute::NoAlias)) {
        return;
    }
    let covers = covers_watched_byte(x.w, pointer, length);
    if covers == Term::FALSE {
        return;
    }
    let owner = x.w.in_instance(0, |w| w.var(Unknown::WatchedOwner, &[], BLOCK_BITS));
    let owned = blocks::for_block(x.w, pointer, |w, object| w.equals(owner, object.map_or(0, |id| u64::from(id) + 1)));
    let never_written = watched_byte_is_read_only(x.w).1;
    let (allowed, covers) = (x.w.t.or(never_written, owned), x.w.t.and(active, covers));
    let trespass = x.w.and_not(covers, allowed);
    x.undefined_if(trespass, "an access may break `noalias`");
    x.w.approximate_if(trespass, "the target makes an access that `noalias` may forbid");
}

/// A byte that the source does not write may be read-only. One that it writes only before or after some
/// synchronisation may be another thread's in between, unless a `noalias` parameter keeps it for the function.
/// An atomic write may be made even then.
pub(crate) fn check_writable(x: &mut Exec, pointer: Lane, length: Term, manner: super::Manner, active: Term) {
    let covers = covers_watched_byte(x.w, pointer, length);
    if covers == Term::FALSE {
        return;
    }
    let period = x.w.in_instance(0, |w| w.var(Unknown::ReadOnlyPeriod, &[], HANDLE_BITS));
    let (sometimes, always) = watched_byte_is_read_only(x.w);
    let is_shared = blocks::for_block(x.w, pointer, |w, object| w.t.bool(object.is_none()));
    let now = [sometimes, is_shared, x.w.t.eq(period, x.state.synchronised)];
    let mut now = x.w.t.all(now);
    if manner.atomic.is_some() {
        // An `unordered` write is no event, so nothing else keeps it between the synchronisations where the source has it.
        let races = x.w.t.all([x.w.t.bool(x.accesses.races.possible), active, covers, now]);
        crate::attr::perhaps_undefined_if(x, races, crate::attr::Rule::Race, &[]);
        now = Term::FALSE;
    }
    let read_only = x.w.t.or(always, now);
    let forbidden = x.w.t.all([active, covers, read_only]);
    x.undefined_if(forbidden, "a write to a byte that the source leaves alone, which may be read-only or shared");
}
