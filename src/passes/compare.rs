//! Did a function change? The numbers of attribute groups and metadata shift from print to print, so they are followed.

use super::snapshot::Snapshot;
use super::tokens::numbered;
use rustc_hash::FxHashMap;

/// Whether `name` has the same text in both, up to a one-to-one renumbering that keeps what is referred to.
pub fn same_function(before: &Snapshot, after: &Snapshot, name: &str) -> bool {
    let (mut forward, mut backward) = (FxHashMap::default(), FxHashMap::default());
    let mut pending = vec![(name, name)];
    while let Some((old, new)) = pending.pop() {
        let (old, new) = match (before.entity(old), after.entity(new)) {
            (Some(old), Some(new)) => (old, new),
            (None, None) => continue,
            _ => return false,
        };
        let (mut olds, mut news) = (numbered(old), numbered(new));
        let (mut old_done, mut new_done) = (0, 0);
        while let (Some(a), Some(b)) = (olds.next(), news.next()) {
            if old[old_done..=a.start] != new[new_done..=b.start] {
                return false;
            }
            (old_done, new_done) = (a.end, b.end);
            let (a, b) = (&old[a], &new[b]);
            match (forward.insert(a, b), backward.insert(b, a)) {
                (None, None) => pending.push((a, b)),
                (Some(known), Some(_)) if known == b => {}
                _ => return false,
            }
        }
        if old[old_done..] != new[new_done..] {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(before: (&str, &str), after: (&str, &str)) -> bool {
        let index = |(body, rest)| Snapshot::index(format!("define void @f() {{\n{body}\n}}\n{rest}\n")).unwrap();
        same_function(&index(before), &index(after), "@f")
    }

    #[test]
    fn numbers_do_not_matter_and_contents_do() {
        assert!(same(("a !1", "!1 = !{!1, i8 1}"), ("a !25", "!25 = !{!25, i8 1}")));
        assert!(!same(("a !1", "!1 = !{i8 1}"), ("a !1", "!1 = !{i8 2}")));
        assert!(!same(("a #0", "attributes #0 = { }"), ("a #0", "attributes #0 = { nounwind }")));
        assert!(!same(("a", ""), ("a !1", "!1 = !{}")));
        assert!(!same(("a !1 !2", "!1 = distinct !{}\n!2 = distinct !{}"), ("a !1 !1", "!1 = distinct !{}")));
    }
}
