//! Path conditions, kept as a tree of conjunctions so that a join can tell its edges apart by local conditions alone.

use llrefine_term::{Term, Terms};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guard(u32);

impl Guard {
    pub const ALWAYS: Guard = Guard(0);
    pub const NEVER: Guard = Guard(1);
}

#[derive(Clone, Copy)]
struct Link {
    parent: Guard,
    condition: Term,
    /// The conjunction of the conditions from the root down to here.
    term: Term,
    depth: u32,
    /// An ancestor, spaced as in a skew-binary list, so that any ancestor is a few hops away.
    jump: Guard,
}

pub struct Guards {
    links: Vec<Link>,
    ids: FxHashMap<(Guard, Term), Guard>,
}

impl Default for Guards {
    fn default() -> Guards {
        let link = |term, depth| Link { parent: Guard::ALWAYS, condition: term, term, depth, jump: Guard::ALWAYS };
        Guards { links: vec![link(Term::TRUE, 0), link(Term::FALSE, 1)], ids: FxHashMap::default() }
    }
}

impl Guards {
    fn link(&self, guard: Guard) -> Link {
        self.links[guard.0 as usize]
    }

    pub fn term(&self, guard: Guard) -> Term {
        self.link(guard).term
    }

    /// The guard and those that it extends, each with the condition that it adds; the latest first.
    pub fn chain(&self, guard: Guard) -> impl Iterator<Item = (Guard, Term)> + '_ {
        std::iter::successors(Some(guard), |guard| Some(self.link(*guard).parent))
            .take_while(|guard| *guard != Guard::ALWAYS)
            .map(|guard| (guard, self.link(guard).condition))
    }

    pub fn and(&mut self, t: &mut Terms, parent: Guard, condition: Term) -> Guard {
        if let Some(guard) = self.ids.get(&(parent, condition)) {
            return *guard;
        }
        let above = self.link(parent);
        let term = t.and(above.term, condition);
        if term == above.term {
            return parent;
        }
        if term == Term::FALSE {
            return Guard::NEVER;
        }
        let guard = Guard(self.links.len() as u32);
        let hop = self.link(above.jump);
        let jump = if above.depth - hop.depth == hop.depth - self.link(hop.jump).depth { hop.jump } else { parent };
        self.links.push(Link { parent, condition, term, depth: above.depth + 1, jump });
        self.ids.insert((parent, condition), guard);
        guard
    }

    /// Whether `guard` is `outer` with more conditions, or `outer` itself.
    pub fn extends(&self, mut guard: Guard, outer: Guard) -> bool {
        let depth = self.link(outer).depth;
        while self.link(guard).depth > depth {
            let link = self.link(guard);
            guard = if self.link(link.jump).depth >= depth { link.jump } else { link.parent };
        }
        guard == outer
    }

    /// The nearest guard that both extend, and what each adds to it, the latest condition first.
    pub fn fork(&self, mut a: Guard, mut b: Guard) -> (Guard, Vec<Term>, Vec<Term>) {
        let (mut to_a, mut to_b) = (Vec::new(), Vec::new());
        while a != b {
            let (guard, path) =
                if self.link(a).depth >= self.link(b).depth { (&mut a, &mut to_a) } else { (&mut b, &mut to_b) };
            path.push(self.link(*guard).condition);
            *guard = self.link(*guard).parent;
        }
        (a, to_a, to_b)
    }

    /// What `guard` adds to the nearest guard that `other` extends too, unless that is more than `limit` conditions.
    pub fn beyond(&self, guard: Guard, other: Guard, limit: usize) -> Option<Vec<Term>> {
        let own = self.chain(guard).take_while(|(link, _)| !self.extends(other, *link));
        Some(own.map(|(_, condition)| condition).take(limit + 1).collect::<Vec<_>>()).filter(|own| own.len() <= limit)
    }

    /// The condition for `guard` to hold, given the nearest guard that `other` extends too.
    pub fn given(&self, t: &mut Terms, guard: Guard, other: Guard) -> Term {
        t.all(self.fork(guard, other).1.into_iter().rev())
    }

    /// The nearest guard that both extend, and the guard after that on the way to each.
    pub fn parting(&self, a: Guard, b: Guard) -> (Guard, [Option<Guard>; 2]) {
        let (mut now, mut after) = ([a, b], [None; 2]);
        while now[0] != now[1] {
            let deeper = usize::from(self.link(now[0]).depth < self.link(now[1]).depth);
            (after[deeper], now[deeper]) = (Some(now[deeper]), self.link(now[deeper]).parent);
        }
        (now[0], after)
    }

    pub fn depth_of_fork(&self, a: Guard, b: Guard) -> u32 {
        self.link(self.parting(a, b).0).depth
    }

    /// The order in which a walk of the tree meets them.
    pub fn order(&self, a: Guard, b: Guard) -> std::cmp::Ordering {
        let [a, b] = self.parting(a, b).1.map(|after| after.map(|guard| guard.0));
        a.cmp(&b)
    }

    /// Joins two paths that exclude each other. Gives their union, and a condition that, within it, picks the first.
    pub fn join(&mut self, t: &mut Terms, a: Guard, b: Guard) -> (Guard, Term) {
        let (fork, to_a, to_b) = self.fork(a, b);
        let whole_a = t.all(to_a.iter().rev().copied());
        let whole_b = t.all(to_b.iter().rev().copied());
        let pick = match (to_a.last(), to_b.last()) {
            (Some(first_a), Some(first_b)) if t.not(*first_a) == *first_b => *first_a,
            _ => whole_a,
        };
        let either = t.or(whole_a, whole_b);
        (self.and(t, fork, either), pick)
    }
}
