//! Decides which function is compared with which. Nothing goes unchecked without a word.

use super::{Input, Unit};
use crate::report::{Location, Problem, global_name};
use llrefine_ir::{Function, Linkage, Name};
use rustc_hash::FxHashMap;

/// Looking for a near name reads all the names, so only this many missing functions get a "did you mean".
const MOST_ADVICE: usize = 5;

/// What the user asked for, by name.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Empty selects all.
    pub functions: Vec<String>,
    pub source: Option<String>,
    pub target: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub source: Name,
    pub target: Name,
}

#[derive(Debug, Default)]
pub struct Pairing {
    pub pairs: Vec<Pair>,
    /// Definitions that other modules may need, and the target lacks.
    pub lost: Vec<Name>,
    /// A warning for each function with no partner.
    pub orphans: Vec<Problem>,
}

impl Selection {
    pub fn wants(&self, name: &str) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|wanted| wanted == name)
    }

    /// If `strict`, a name that the user gave and the unit lacks is an error.
    pub fn pair(&self, unit: &Unit, strict: bool) -> Result<Pairing, Problem> {
        if strict {
            self.require_names(&std::iter::once(&unit.source).chain(&unit.target).collect::<Vec<_>>())?;
        }
        Ok(match &unit.target {
            Some(target) => self.pair_across(&unit.source, target),
            None => self.pair_within(&unit.source),
        })
    }

    /// As [`Selection::pair`] when strict, and it is an error if nothing is paired.
    pub fn pair_some(&self, unit: &Unit) -> Result<Pairing, Problem> {
        let pairing = self.pair(unit, true)?;
        if !pairing.pairs.is_empty() {
            return Ok(pairing);
        }
        let why = if unit.target.is_some() { "no function is in both modules" } else { "it has no @src and @tgt" };
        let cause = pairing.orphans.first().or(unit.source.ill_formed.first().map(|(_, fault)| fault)).cloned();
        Err(cause.unwrap_or_else(|| Problem::in_file(&unit.source.name, format!("nothing to check: {why}"))))
    }

    /// Pairs `@src` with `@tgt`, `@src1` with `@tgt1` and so on.
    pub fn pair_within(&self, input: &Input) -> Pairing {
        let (src, tgt) = (self.source.as_deref().unwrap_or("src"), self.target.as_deref().unwrap_or("tgt"));
        let partner = |name: &str, from: &str, to: &str| {
            // One prefix may extend the other, as with `f` and `f_opt`. The longer one wins.
            let suffix = name.strip_prefix(from).filter(|_| to.len() <= from.len() || !name.starts_with(to))?;
            let conventional = suffix.chars().next().is_none_or(|c| c.is_ascii_digit() || c == '_' || c == '.');
            let partner = format!("{to}{suffix}");
            (conventional || defined(input, &partner).is_some()).then_some(partner)
        };
        let mut pairing = Pairing::default();
        for function in definitions(input) {
            let forward = partner(&function.name, src, tgt);
            let Some(other) = forward.clone().or_else(|| partner(&function.name, tgt, src)) else { continue };
            if !self.wants(&function.name) && !self.wants(&other) {
                continue;
            }
            match defined(input, &other) {
                Some(target) if forward.is_some() && target.name != function.name => {
                    pairing.pairs.push(Pair { source: function.name.clone(), target: target.name.clone() })
                }
                Some(_) => {}
                None => {
                    let others = definitions(input).map(|f| &*f.name).filter(|name| **name != *function.name);
                    let advice =
                        if pairing.orphans.len() >= MOST_ADVICE { String::new() } else { did_you_mean(&other, others) };
                    let message = format!("there is no {}{advice}", global_name(&other));
                    pairing.orphans.push(orphan(input, function, &message));
                }
            }
        }
        pairing
    }

    /// Pairs by name, and unnamed functions by position.
    pub fn pair_across(&self, source: &Input, target: &Input) -> Pairing {
        let unnamed = |input| definitions(input).filter(|f| is_unnamed(&f.name));
        let by_position: FxHashMap<_, _> = unnamed(source).map(|f| &f.name).zip(unnamed(target)).collect();
        let only = self.source.as_deref().or(self.target.as_deref());
        let mut pairing = Pairing::default();
        for function in definitions(source).filter(|f| self.wants(&f.name) && only.is_none_or(|only| *only == *f.name))
        {
            let name = self.target.as_deref().unwrap_or(&function.name);
            let by_name = self.target.is_some() || !is_unnamed(name);
            match if by_name { defined(target, name) } else { by_position.get(&function.name).copied() } {
                Some(found) => pairing.pairs.push(Pair { source: function.name.clone(), target: found.name.clone() }),
                None => {
                    let new = definitions(target).map(|f| &*f.name).filter(|name| defined(source, name).is_none());
                    let needs_no_advice = discardable(function) || pairing.lost.len() >= MOST_ADVICE;
                    let advice = if needs_no_advice { String::new() } else { did_you_mean(name, new) };
                    let message = format!("{} does not define {}{advice}", target.name, global_name(name));
                    pairing.orphans.push(orphan(source, function, &message));
                    pairing.lost.extend((!discardable(function)).then(|| function.name.clone()));
                }
            }
        }
        let paired: rustc_hash::FxHashSet<_> = pairing.pairs.iter().map(|pair| pair.target.clone()).collect();
        for function in
            definitions(target).filter(|f| only.is_none() && self.wants(&f.name) && !paired.contains(&f.name))
        {
            pairing.orphans.push(orphan(target, function, &format!("{} does not define it", source.name)));
        }
        pairing
    }

    /// An error for the first name that the user gave and no input defines.
    pub fn require_names(&self, inputs: &[&Input]) -> Result<(), Problem> {
        let exact = self.source.iter().filter(|_| inputs.len() > 1);
        let missing = self.functions.iter().chain(exact).find(|name| inputs.iter().all(|i| defined(i, name).is_none()));
        missing.map_or(Ok(()), |name| {
            let advice = did_you_mean(name, inputs.iter().flat_map(|input| definitions(input)).map(|f| &*f.name));
            Err(Problem::in_file(&inputs[0].name, format!("{} is not defined{advice}", global_name(name))))
        })
    }
}

fn definitions(input: &Input) -> impl Iterator<Item = &Function> {
    input.module.functions.iter().filter(|function| is_definition(input, function))
}

fn defined<'a>(input: &'a Input, name: &str) -> Option<&'a Function> {
    input.module.function(name).filter(|function| is_definition(input, function))
}

fn is_definition(input: &Input, function: &Function) -> bool {
    !function.blocks.is_empty() || input.is_ill_formed(&function.name)
}

fn is_unnamed(name: &str) -> bool {
    name.bytes().all(|b| b.is_ascii_digit())
}

fn discardable(function: &Function) -> bool {
    use Linkage::*;
    matches!(function.linkage, Private | Internal | AvailableExternally | LinkOnce | LinkOnceOdr)
}

fn orphan(input: &Input, function: &Function, why: &str) -> Problem {
    let message = format!("{} is not checked: {why}", global_name(&function.name));
    Problem::at(Location::line(&input.name, function.span.line), message)
}

/// `; did you mean @name?` for the nearest of `names`, or nothing if none is near.
pub fn did_you_mean<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> String {
    let distance = |name: &str| strsim::osa_distance(&wanted.to_lowercase(), &name.to_lowercase());
    let near = |(distance, name): &(usize, &str)| {
        *distance <= wanted.len().max(name.len()).div_ceil(3).max(2) || name.contains(wanted)
    };
    let nearest =
        names.take(1000).filter(|name| name.len() < 1000).map(|name| (distance(name), name)).filter(near).min();
    nearest.map_or_else(String::new, |(_, name)| format!("; did you mean {}?", global_name(name)))
}
