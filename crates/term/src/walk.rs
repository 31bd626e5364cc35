//! Walks over the cone of a term. None recurses without a bound, since chains can be as long as a function.

use super::{Kind, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

impl Terms {
    /// Every term that the roots depend on, themselves included, oldest first: so arguments come before their users.
    pub fn reachable(&self, roots: &[Term]) -> Vec<Term> {
        self.reachable_through(roots, |_| true)
    }

    /// The part of that cone which is reached through terms that `admit` accepts.
    pub fn reachable_through(&self, roots: &[Term], admit: impl Fn(Term) -> bool) -> Vec<Term> {
        let mut seen = FxHashSet::default();
        let mut cone: Vec<Term> = roots.iter().copied().filter(|&root| admit(root) && seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&term) = cone.get(next) {
            cone.extend(self.node(term).args.iter().copied().filter(|&arg| admit(arg) && seen.insert(arg)));
            next += 1;
        }
        cone.sort_unstable();
        cone
    }

    /// `root` with each key of `map` replaced by its value, all at once. Adds every term it visits to `map`.
    pub fn substitute(&mut self, root: Term, map: &mut FxHashMap<Term, Term>) -> Term {
        self.substitute_from(Term::FALSE, root, map)
    }

    /// The same, where no key is older than `oldest`: so older terms need no visit.
    pub fn substitute_from(&mut self, oldest: Term, root: Term, map: &mut FxHashMap<Term, Term>) -> Term {
        let mut stack = vec![root];
        while let Some(&term) = stack.last() {
            if term < oldest {
                map.insert(term, term);
            }
            if map.contains_key(&term) {
                stack.pop();
                continue;
            }
            let node = self.node(term);
            let waiting = stack.len();
            stack.extend(node.args.iter().rev().filter(|arg| !map.contains_key(arg)));
            if stack.len() == waiting {
                let args: SmallVec<[Term; 3]> = node.args.iter().map(|arg| map[arg]).collect();
                let result = if args == node.args { term } else { self.make(node.kind.clone(), &args, node.width) };
                map.insert(term, result);
                stack.pop();
            }
        }
        map[&root]
    }

    /// The top `depth` levels of a term, for debugging.
    pub fn show(&self, term: Term, depth: u32) -> String {
        let node = self.node(term);
        let head = match &node.kind {
            Kind::Const(value) => return format!("{value:?}"),
            Kind::Var(number) => return format!("{}.{number}", self.var_name(term)),
            _ if depth == 0 => return format!("#{}", term.index()),
            Kind::App(func) => self.func_name(*func).to_owned(),
            Kind::Extract { low } => format!("bits[{low}..{}]", low + node.width),
            Kind::SExt => format!("sext{}", node.width),
            kind => format!("{kind:?}").to_lowercase(),
        };
        let args: Vec<String> = node.args.iter().map(|&arg| self.show(arg, depth - 1)).collect();
        format!("({head} {})", args.join(" "))
    }
}
