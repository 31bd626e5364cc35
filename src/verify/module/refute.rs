//! Looks for a client that tells two modules apart.
//!
//! The reference interpreter runs short clients from the program's start. A solver is asked only of a function that has
//! no hidden state, since a client can then set up whatever its counterexample needs.

use super::client::{Client, Ending, PREFIX, Reaction};
use super::{Budget, replay};
use crate::verify::{Options, Outcome, Side, Verdict, test};
use llrefine_ir::{Attribute, Function, Global, Intrinsic, Linkage, Module, Name, Type};
use llrefine_kernel::module::{UseKind, Uses, constructors, is_local, is_same_constant, linkage_of};
use llrefine_oracle::Settings;
use llrefine_search::Route;
use llrefine_sem::{has_exact_body, is_interposable, is_library_name};
use std::collections::BTreeSet;

/// The environments in which a client of one call is run, and any other.
const TRIALS: (u64, u64) = (1000, 100);
/// The most functions that sequences of calls are made of.
const MOST_CHOSEN: usize = 12;

/// A function that clients can call on both sides.
struct Export<'a> {
    function: &'a Function,
    /// All that it leads to, on either side.
    reached: BTreeSet<&'a Name>,
}

struct Hunt<'a> {
    sides: [&'a Module; 2],
    uses: [Uses<'a>; 2],
    options: &'a Options,
    budget: Budget,
}

/// `culprits` are the symbols that stood in the way of a proof.
pub(super) fn find(sides: [&Module; 2], culprits: &[Name], options: &Options, budget: Budget) -> Option<Outcome> {
    let hunt = Hunt { sides, uses: sides.map(Uses::new), options, budget };
    if !hunt.has_one_start() {
        return None;
    }
    let exports = hunt.exports();
    let is_suspect = |export: &&Export| culprits.iter().any(|name| export.reached.contains(name));
    let (suspects, others): (Vec<&Export>, Vec<&Export>) = exports.iter().partition(is_suspect);
    let mut chosen: Vec<&Export> =
        suspects.iter().chain(others.iter().filter(|it| hunt.has_state(it))).copied().collect();
    chosen.sort_by_key(|export| !hunt.has_state(export));
    chosen.truncate(MOST_CHOSEN);
    let singles = suspects.iter().map(|export| Client::calling(&[export.function]));
    let mut stateless = suspects.iter().filter(|export| hunt.is_open(export));
    let early = Hunt { budget: budget.part(0.4), uses: sides.map(Uses::new), ..hunt };
    early
        .try_all(singles.chain(hunt.readers()))
        .or_else(|| stateless.find_map(|export| hunt.solve(export)))
        .or_else(|| hunt.try_all(hunt.sequences(&exports, &chosen)))
}

impl<'a> Hunt<'a> {
    /// LangRef "The 'llvm.global_ctors' Global Variable": constructors of one priority may run in any order, and the
    /// interpreter tries only one. That is no loss where both sides have the same list.
    fn has_one_start(&self) -> bool {
        let [Some(old), Some(new)] = self.sides.map(constructors) else { return false };
        let is_ordered = old.windows(2).all(|pair| pair[0].priority != pair[1].priority);
        let is_name_free = self.sides.iter().flat_map(|side| side.symbols.keys()).all(|name| !name.starts_with(PREFIX));
        is_name_free && (old == new || is_ordered && old.iter().all(|constructor| constructor.data.is_none()))
    }

    fn has_constructors(&self) -> bool {
        self.sides.iter().any(|side| side.global(llrefine_kernel::module::CONSTRUCTORS).is_some())
    }

    fn exports(&self) -> Vec<Export<'a>> {
        let is_exported = |function: &Function| {
            !function.is_declaration()
                && !is_local(function.linkage)
                && function.linkage != Linkage::AvailableExternally
        };
        let is_kept = |old: &&Function| {
            is_exported(old)
                && self.sides[1]
                    .function(&old.name)
                    .is_some_and(|new| is_exported(new) && new.signature == old.signature)
        };
        let export = |function: &'a Function| {
            let reached = self.uses.iter().flat_map(|uses| uses.reached_from(&function.name));
            Export { function, reached: reached.chain([&function.name]).collect() }
        };
        self.sides[0].functions.iter().filter(is_kept).map(export).collect()
    }

    fn has_state(&self, export: &Export) -> bool {
        let mut variables =
            self.sides.iter().flat_map(|side| export.reached.iter().filter_map(|name| side.global(name)));
        variables.any(|global| is_local(global.linkage) && !global.constant)
    }

    /// Whether all that a function depends on is the client's to choose, or is followed by the encoding.
    fn is_open(&self, export: &Export) -> bool {
        let is_plain = |uses: &Uses, name: &Name| match (uses.module.function(name), uses.module.global(name)) {
            (Some(function), _) if is_local(function.linkage) => uses.closed_function(name).is_some(),
            (Some(function), _) => {
                function.is_declaration() || has_exact_body(function) || is_interposable(function.linkage)
            }
            (_, Some(global)) if is_local(global.linkage) => {
                global.constant && (self.starts_alike(global) || !uses.is_address_observed(name))
            }
            _ => !linkage_of(uses.module, name).is_some_and(is_local),
        };
        !self.has_constructors() && self.uses.iter().all(|uses| export.reached.iter().all(|name| is_plain(uses, name)))
    }

    fn starts_alike(&self, global: &Global) -> bool {
        let [old, new] = self.sides.map(|side| side.global(&global.name).and_then(|global| global.init.as_ref()));
        old.zip(new).is_some_and(|(old, new)| is_same_constant(&self.sides[0].layout, old, new))
    }

    fn solve(&self, export: &Export) -> Option<Outcome> {
        let [source, target] =
            self.sides.map(|module| Some(Side { module, function: module.function(&export.function.name)? }));
        let options = Options { timeout: self.budget.left() / 3, fail_src_ub: false, ..self.options.clone() };
        let outcome = crate::verify::decide(source?, target?, &options, Route::Every);
        (outcome.verdict == Verdict::Incorrect)
            .then(|| self.told(outcome, &Client::calling(&[export.function]), &called_once(export.function)))
    }

    /// Clients that read an exported variable before they call anything.
    fn readers(&self) -> impl Iterator<Item = Client<'a>> {
        let is_exported = |global: &Global| global.linkage == Linkage::External && global.init.is_some();
        let may_differ = move |old: &&Global| {
            let is_kept = self.sides[1].global(&old.name).is_some_and(|new| is_exported(new) && new.ty == old.ty);
            is_exported(old) && is_kept && (self.has_constructors() || !self.starts_alike(old))
        };
        self.sides[0]
            .globals
            .iter()
            .filter(may_differ)
            .map(|it| Client { ending: Ending::Reads(it), ..Client::default() })
    }

    /// The declared functions that an export calls, and that a client is free to define.
    fn hooks(&self, export: &Export<'a>) -> Vec<&'a Function> {
        let is_free = |function: &&Function| {
            let calls = self.uses[0].of(&function.name).iter().filter_map(|found| found.inst.call());
            let mut promises = calls.map(|call| &call.attrs).chain([&function.attrs]);
            function.is_declaration()
                && !Intrinsic::reserves(&function.name)
                && !is_library_name(&function.name)
                && self.sides[1].function(&function.name).is_some_and(Function::is_declaration)
                && !promises.any(|attrs| [Attribute::NoCallback, Attribute::AllocKind].iter().any(|it| attrs.has(*it)))
        };
        export.reached.iter().filter_map(|name| self.sides[0].function(name)).filter(is_free).collect()
    }

    /// The clients of more than one step, from the shortest.
    fn sequences<'s>(
        &'s self,
        exports: &'s [Export<'a>],
        chosen: &'s [&Export<'a>],
    ) -> impl Iterator<Item = Client<'a>> + 's {
        let functions = move || chosen.iter().map(|export| export.function);
        let pairs = move || functions().flat_map(move |first| functions().map(move |second| [first, second]));
        let triples = pairs().flat_map(move |[first, second]| functions().map(move |third| [first, second, third]));
        let gives_pointer = |export: &&Export| export.function.signature.ret == Type::Ptr(0);
        let with_result = exports.iter().filter(gives_pointer).flat_map(move |export| {
            let escaping = export.reached.iter().filter(move |name| self.uses[0].has(name, UseKind::Escape));
            let callable = escaping.filter_map(move |name| self.sides[0].function(name)).map(Ending::CallsResult);
            callable
                .chain([Ending::WritesResult])
                .map(|ending| Client { ending, ..Client::calling(&[export.function]) })
        });
        let with_hook = chosen.iter().flat_map(move |export| {
            self.hooks(export).into_iter().flat_map(move |hook| {
                let reactions = functions().map(Reaction::CallsBack).chain([Reaction::Writes]);
                reactions
                    .map(move |reaction| Client { hook: Some((hook, reaction)), ..Client::calling(&[export.function]) })
            })
        });
        let short = functions().map(|it| Client::calling(&[it])).chain(pairs().map(|calls| Client::calling(&calls)));
        short.chain(with_result).chain(with_hook).chain(triples.map(|calls| Client::calling(&calls)))
    }

    fn try_all(&self, clients: impl Iterator<Item = Client<'a>>) -> Option<Outcome> {
        clients.take_while(|_| !self.budget.left().is_zero()).find_map(|client| self.run(&client))
    }

    fn run(&self, client: &Client) -> Option<Outcome> {
        let alone = match (&client.calls[..], client.hook, client.ending) {
            ([function], None, Ending::Returns) if !self.has_constructors() => Some(*function),
            _ => None,
        };
        let linked =
            if alone.is_some() { None } else { Some([client.link(self.sides[0])?, client.link(self.sides[1])?]) };
        let name = alone.map_or(PREFIX, |function| &function.name);
        let modules = linked.as_ref().map_or(self.sides, <[Module; 2]>::each_ref);
        let [source, target] = modules.map(|module| Some(Side { module, function: module.function(name)? }));
        let settings = Settings {
            trials: if alone.is_some() { TRIALS.0 } else { TRIALS.1 },
            // The interpreter does not say which class of `--allow` a difference needs, so those inputs are left out.
            undef_inputs: false,
            poison_in_memory: false,
            poison_inputs: self.options.poison_inputs,
            whole_modules: true,
            ..Settings::default()
        };
        let budget = self.budget.part(0.25);
        let outcome = test(source?, target?, settings, &|| !budget.left().is_zero());
        (outcome.verdict == Verdict::Incorrect)
            .then(|| self.told(outcome, client, &alone.map_or_else(|| client.describe(), called_once)))
    }

    /// Puts what the client does before what goes wrong, and into the replay.
    fn told(&self, mut outcome: Outcome, client: &Client, story: &str) -> Outcome {
        if let Some(example) = &mut outcome.counterexample {
            example.explanation = format!("{story}: {}", example.explanation);
            let given =
                example.scenario.take().unwrap_or_else(|| example.inputs.iter().map(replay::argument).collect());
            example.scenario = replay::confirmed(self.sides, client, given, self.options);
        }
        // The client's own instructions are in no file.
        outcome.place = outcome.place.filter(|place| place.span.line > 0);
        outcome
    }
}

fn called_once(function: &Function) -> String {
    format!("from the program's start, a client calls {}", llrefine_ir::global_name(&function.name))
}
