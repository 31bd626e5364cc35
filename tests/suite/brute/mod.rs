//! The verifier against the reference interpreter, on generated pairs at `i1` to `i3`, where it tries nearly every input.
//! Set `LLREFINE_LONG` for 200,000 pairs, or `LLREFINE_SEEDS=FIRST..END` for those of your choice.

mod edit;
mod generate;
mod judge;
mod print;
mod program;

use generate::{Shape, assign};
use judge::{Inputs, Truth};
use llrefine::verify::{Options, Side, Verdict, verify};
use program::{Op, Operand, Program, Statement, find, flatten};
use std::collections::BTreeMap;
use std::time::Duration;

/// Nearly every pair takes a small part of this. The few loops that would take seconds are left undecided.
const PATIENCE: Duration = Duration::from_millis(100);

/// The trials of each kind of input that a pair gets; and that it gets before its counterexample counts as a false alarm.
const TRIALS: u64 = 1000;
const CONFIRMING_TRIALS: u64 = 100_000;

/// What the interpreter and the verifier say of a pair. A verifier that panics has no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Answers {
    truth: Truth,
    verdict: Option<Verdict>,
}

impl Answers {
    fn of(source: &Program, target: &Program) -> Answers {
        let text = print::module(source, target);
        let parsed = llrefine_ir::parse::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert!(parsed.ill_formed.is_empty(), "{:?}\n{text}", parsed.ill_formed);
        let side = |name| Side { module: &parsed.module, function: parsed.module.function(name).unwrap() };
        let options = Options { timeout: PATIENCE, ..Options::default() };
        let verdict = std::panic::catch_unwind(|| verify(side("src"), side("tgt"), &options).verdict);
        let truth = match (judge::truth(source, target, TRIALS), &verdict) {
            (Truth::Right, Ok(Verdict::Incorrect)) => judge::truth(source, target, CONFIRMING_TRIALS),
            (truth, _) => truth,
        };
        Answers { truth, verdict: verdict.ok() }
    }

    fn conflict(self) -> bool {
        match self.verdict {
            Some(Verdict::Correct) => matches!(self.truth, Truth::Wrong(_)),
            Some(Verdict::Incorrect) => self.truth == Truth::Right,
            Some(Verdict::Bounded | Verdict::Unknown) => false,
            Some(Verdict::Unsupported) | None => true,
        }
    }
}

fn without(program: &Program, index: usize) -> Program {
    let mut smaller = program.clone();
    if index < flatten(&program.body).len() {
        let (block, at) = find(&mut smaller.body, index);
        block.remove(at);
    }
    smaller
}

/// Deletes statements, from one side or both, for as long as the answers conflict.
fn shrink(mut source: Program, mut target: Program) -> String {
    loop {
        let [in_source, in_target] = [&source, &target].map(|program| flatten(&program.body).len());
        let places = (0..=in_source).flat_map(|a| (0..=in_target).map(move |b| (a, b)));
        let mut smaller =
            places.filter(|at| *at != (in_source, in_target)).map(|(a, b)| (without(&source, a), without(&target, b)));
        match smaller.find(|(source, target)| Answers::of(source, target).conflict()) {
            Some(pair) => (source, target) = pair,
            None => return format!("{:?}\n{}", Answers::of(&source, &target), print::module(&source, &target)),
        }
    }
}

#[test]
fn verdicts_agree_with_brute_force() {
    let seeds: Vec<_> = crate::seeds::seeds(300, 200_000).collect();
    let threads = std::thread::available_parallelism().map_or(2, usize::from);
    let results: Vec<(Shape, Answers)> = llrefine::worker::map_in_parallel(&seeds, threads, |seed| {
        let (shape, source, target) = generate::pair(*seed);
        let answers = Answers::of(&source, &target);
        if answers.conflict() {
            println!("; seed {seed}: {}", shrink(source, target));
        }
        (shape, answers)
    });
    let mut counts = BTreeMap::<_, usize>::new();
    results.iter().for_each(|result| *counts.entry(*result).or_default() += 1);
    for ((shape, Answers { truth, verdict }), count) in counts {
        println!("{count:>7}  {shape:?}, {truth:?}: {}", verdict.map_or("a panic", llrefine::report::word));
    }
    let count = |wanted: fn(Answers) -> bool| results.iter().filter(|(_, answers)| wanted(*answers)).count();
    assert_eq!(count(Answers::conflict), 0, "verdicts conflict with the interpreter");
    assert!(count(|answers| answers.verdict == Some(Verdict::Correct)) >= seeds.len() / 4, "too few are proved");
    assert!(count(|answers| answers.verdict == Some(Verdict::Incorrect)) >= seeds.len() / 4, "too few are refuted");
}

/// The interpreter itself, on pairs whose answers are well known.
#[test]
fn the_interpreter_knows_poison_undef_and_freeze() {
    use Operand::{Number, Register, Undef};
    let (x, y, flag) = (Register(0), Register(1), Register(program::FLAGS[0]));
    let binary = |name, a, b| assign(0, Op::Binary(name), &[a, b]);
    let judge = |source: &[Statement], target: &[Statement]| {
        let arguments = vec![(0, false), (1, false), (program::FLAGS[0], false)];
        let program = Program {
            width: 2,
            arguments,
            body: source.into(),
            result: x,
            result_is_defined: false,
            must_progress: false,
        };
        judge::truth(&program, &Program { body: target.into(), ..program.clone() }, TRIALS)
    };
    let (double, sum) = ([binary("mul", x, Number(2))], [binary("add", x, x)]);
    assert_eq!(judge(&sum, &double), Truth::Right);
    assert_eq!(judge(&double, &sum), Truth::Wrong(Inputs::PoisonOrUndef));
    assert_eq!(judge(&[], &[binary("and", x, x)]), Truth::Wrong(Inputs::AnySet));
    assert_eq!(judge(&[], &[assign(0, Op::Freeze, &[x])]), Truth::Right);
    assert_eq!(
        judge(&[assign(0, Op::Freeze, &[Undef])], &[assign(0, Op::Copy, &[Undef])]),
        Truth::Wrong(Inputs::Numbers)
    );
    assert_eq!(judge(&[assign(0, Op::Select, &[flag, x, Undef])], &[]), Truth::Wrong(Inputs::PoisonOrUndef));
    assert_eq!(judge(&[], &[assign(1, Op::Binary("udiv"), &[x, y])]), Truth::Wrong(Inputs::Numbers));
    assert_eq!(judge(&[], &[Statement::If(flag, vec![], vec![])]), Truth::Wrong(Inputs::PoisonOrUndef));
    assert_eq!(judge(&[Statement::Loop(vec![], flag, vec![])], &[]), Truth::Wrong(Inputs::Numbers));
    assert_eq!(judge(&[], &[Statement::Store { value: Undef, pointer: Number(program::ALLOCAS[0]) }]), Truth::Right);
    assert_eq!(
        judge(&[], &[Statement::Store { value: Undef, pointer: Number(program::GLOBALS[0]) }]),
        Truth::Wrong(Inputs::Numbers)
    );
}
