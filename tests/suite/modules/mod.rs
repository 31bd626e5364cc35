//! The fuzzer of whole modules. It holds `--module` against random clients, which the reference interpreter runs.
//! `scripts/long-checks modules` runs its long form.

mod careless;
mod client;
mod print;
mod program;

use crate::llvm::output_of;
use crate::seeds::{pick, seeds};
use client::Runs;
use llrefine_clock::Instant;
use llrefine_ir::parse::parse;
use llrefine_ir::{Module, Name};
use llrefine_kernel::module::{Modules, Prove};
use llrefine_kernel::{Goal, Mode, Theorem, Tools};
use llrefine_num::Rng;
use llrefine_search::{Conclusion, Patient, Route, Settings, decide, prove_modules};
use program::Program;
use std::collections::BTreeMap;
use std::time::Duration;

/// One seed in so many takes its target from `opt`, and one in so many goes through the command as well.
const OPT_PERIOD: u64 = 64;
const COMMAND_PERIOD: u64 = 50;
const PASSES: [&str; 5] =
    ["ipsccp", "globalopt", "deadargelim", "cgscc(function-attrs),rpo-function-attrs", "ipsccp,globalopt,constmerge"];
/// The clients that a proved pair gets; and that a counterexample gets, before it counts as not confirmed.
const CLIENTS: u64 = 4;
const CONFIRMING_CLIENTS: u64 = 300;

/// The search for proofs without the one for clients, which would take most of the time.
struct Prover;

impl Prove for Prover {
    fn prove<'g>(&mut self, goal: &Goal<'g>) -> Result<Theorem<'g>, String> {
        let time = Duration::from_secs(2);
        let tools =
            Tools { solver: Default::default(), rewrite: true, deadline: Instant::now() + time, query_timeout: time };
        let settings = Settings {
            tools,
            route: Route::Every,
            least_depth: 0,
            insists_on_vacuity: false,
            wants_certificate: false,
            has_second_round: false,
        };
        match decide(goal, &settings).0 {
            Conclusion::Proved(proved) => Ok(proved.theorem),
            _ => Err("no theorem".into()),
        }
    }
}

impl Patient for Prover {
    fn insist(&mut self) -> bool {
        false
    }

    fn may_follow(&self, _: &Name) -> bool {
        true
    }
}

fn well_formed(text: &str) -> Module {
    let parsed = parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(parsed.ill_formed.is_empty(), "{:?}\n{text}", parsed.ill_formed);
    parsed.module
}

fn is_proved(sides: [&str; 2]) -> bool {
    let [source, target] = sides.map(well_formed);
    prove_modules(Modules::new(&source, &target, Mode::default()).unwrap(), &mut Prover).is_ok()
}

fn is_refuted_by_the_command(sides: [&str; 2]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let files = ["source.ll", "target.ll"].map(|name| folder.path().join(name));
    files.iter().zip(sides).for_each(|(file, text)| std::fs::write(file, text).unwrap());
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_llrefine"));
    let output = command.args(["verify", "--module", "--timeout=1s"]).args(files).output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stdout).contains("internal error"), "{}", sides.concat());
    output.status.code() == Some(1)
}

/// The source, its text and the target's, and the name of a change between them.
fn pair(seed: u64, rng: &mut Rng) -> (Program, [String; 2], &'static str) {
    let program = Program::random(rng);
    let source = print::module(&program);
    if seed.is_multiple_of(OPT_PERIOD) {
        let target = output_of("opt-22", &["-S", &format!("-passes={}", pick(rng, &PASSES))], &source);
        return (program, [source, target], "a pass");
    }
    let mut changed = program.clone();
    loop {
        let (name, target) = (careless::change(&mut changed, rng), print::module(&changed));
        if target != source && !program::one_in(rng, 4) {
            return (program, [source, target], name);
        }
    }
}

#[test]
fn no_client_tells_apart_two_modules_that_are_proved() {
    let (seeds, mut proved, mut wrong) = (seeds(300, 100_000), BTreeMap::<&str, u64>::new(), Vec::new());
    let (mut compared, mut refuted, mut unconfirmed) = (0, 0, 0);
    for seed in seeds.clone() {
        let rng = &mut Rng::new(seed);
        let (program, [source, target], change) = pair(seed, rng);
        let (sides, heading) = ([&*source, &*target], format!("; seed {seed}, {change}"));
        if is_proved(sides) {
            *proved.entry(change).or_default() += 1;
            match client::run(&program, sides, CLIENTS, rng) {
                Runs::Agreed(runs) => compared += u64::from(runs > 0),
                Runs::Differed(how) => {
                    println!("{heading}: wrongly proved\n{source}; against\n{target}; with\n{how}");
                    wrong.push(seed);
                }
            }
        } else if seed % COMMAND_PERIOD == 1 && is_refuted_by_the_command(sides) {
            refuted += 1;
            if let Runs::Agreed(_) = client::run(&program, sides, CONFIRMING_CLIENTS, rng) {
                println!("{heading}: refuted, and not confirmed\n{source}; against\n{target}");
                unconfirmed += 1;
            }
        }
    }
    let (count, all) = (seeds.end - seeds.start, proved.values().sum::<u64>());
    println!(
        "{count} pairs: {all} proved, of which {compared} had a run to compare and {} differ: {proved:?}",
        wrong.len()
    );
    println!("the command refuted {refuted} of a sample of the rest; the clients did not confirm {unconfirmed}");
    assert!(wrong.is_empty(), "{wrong:?}");
    assert!(count < 100 || all >= count / 5 && compared >= all / 2 && unconfirmed <= 1 + refuted / 4);
}

#[test]
fn a_prover_that_proves_everything_would_be_caught() {
    let differs = |seed: &u64| {
        let rng = &mut Rng::new(*seed);
        let (program, [source, target], _) = pair(*seed, rng);
        matches!(client::run(&program, [&source, &target], CLIENTS, rng), Runs::Differed(_))
    };
    assert!((1..60).filter(differs).count() >= 10);
}
