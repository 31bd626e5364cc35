//! Chooses the defined callees whose bodies are followed.

use llrefine_ir::{Function, Name, Value};
use llrefine_sem::{Side, has_exact_body, is_interposable};
use std::collections::{BTreeMap, BTreeSet};

/// The most instructions that following calls may add to a side.
const MAX_INSTRUCTIONS: usize = 20_000;
const MAX_DEPTH: usize = 6;

/// How often each function is called when `inlined` are followed, and how many instructions that makes.
fn calls<'a>(Side { module, function }: Side<'a>, inlined: &BTreeSet<Name>) -> (BTreeMap<&'a Name, usize>, usize) {
    let (mut counts, mut size, mut pending) = (BTreeMap::new(), 0, vec![(function, 0)]);
    while let Some((caller, depth)) = pending.pop().filter(|_| size <= MAX_INSTRUCTIONS) {
        for inst in caller.blocks.iter().flat_map(|block| &block.insts) {
            size += usize::from(depth > 0);
            let Some(Value::Global(name)) = inst.call().map(|call| &call.callee.value) else { continue };
            match module
                .function(name)
                .filter(|callee| inlined.contains(name) && depth < MAX_DEPTH && callee.name != caller.name)
            {
                Some(callee) if !callee.is_declaration() => pending.push((callee, depth + 1)),
                _ => *counts.entry(name).or_default() += 1,
            }
        }
    }
    (counts, size)
}

/// Adds callees one at a time, as long as `wanted` accepts one, given how often each side calls it.
fn grow(
    sides: [Side; 2],
    mut inlined: BTreeSet<Name>,
    wanted: impl Fn(&Function, [usize; 2]) -> bool,
) -> BTreeSet<Name> {
    let mut refused = BTreeSet::new();
    loop {
        let counts = sides.map(|side| calls(side, &inlined).0);
        let count = |name: &Name| [0, 1].map(|side| counts[side].get(name).copied().unwrap_or(0));
        let callees =
            (0..2).flat_map(|side| counts[side].keys().filter_map(move |name| sides[side].module.function(name)));
        let has_body = |callee: &&Function| !callee.is_declaration() && !is_interposable(callee.linkage);
        let new = callees
            .filter(has_body)
            .filter(|callee| !inlined.contains(&callee.name) && !refused.contains(&callee.name));
        let next = new
            .filter(|callee| wanted(callee, count(&callee.name)))
            .min_by_key(|callee| count(&callee.name)[0] <= count(&callee.name)[1]);
        let Some(callee) = next else { return inlined };
        inlined.insert(callee.name.clone());
        if sides.iter().any(|side| calls(*side, &inlined).1 > MAX_INSTRUCTIONS) {
            refused.extend(inlined.take(&callee.name));
        }
    }
}

/// The callees that one side calls more often than the other.
pub fn changed_callees(sides: [Side; 2]) -> BTreeSet<Name> {
    grow(sides, BTreeSet::new(), |_, [source, target]| source != target)
}

/// Those, and every callee whose body is sure to be the one that runs.
pub fn all_callees(sides: [Side; 2]) -> BTreeSet<Name> {
    grow(sides, changed_callees(sides), |callee, [source, target]| source != target || has_exact_body(callee))
}

/// Whether the sides call declared functions unequally often, as when a pass knows what one does.
pub fn library_calls_differ(sides: [Side; 2], inlined: &BTreeSet<Name>) -> bool {
    let [mut source, mut target] = sides.map(|side| calls(side, inlined).0);
    [&mut source, &mut target].into_iter().for_each(|counts| counts.retain(|name, _| !name.starts_with("llvm.")));
    source != target
}
