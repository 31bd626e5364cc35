//! The library's interface: IR in as text, and answers out as data.

use crate::driver::{Checker, Input, Pair, Selection, Unit, decode_ir};
use crate::report::{Entry, Problem};
use crate::verify::{self, Counterexample, Habit, Verdict};
use llrefine_ir::global_name;
use std::fmt;
use std::time::Duration;

/// What to check, and how. Start from [`Options::default`], which is what the command line does without flags.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// For one pair. The verifier looks at the clock itself, so it may overrun; the command line's limit is hard.
    pub timeout: Duration,
    /// Check only the functions with these names, which have no `@`. Empty checks all.
    pub functions: Vec<String>,
    /// An input may be undef.
    pub undef_inputs: bool,
    /// An input may be poison.
    pub poison_inputs: bool,
    /// Let through what is wrong only for these inputs, and list that as an assumption.
    pub allow: Vec<Habit>,
    /// Without a proof, search loops at least this deep.
    pub unroll: u32,
}

/// What was shown of a pair of functions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The source function's name, without its `@`.
    pub function: String,
    pub verdict: Verdict,
    pub reason: String,
    /// What the verdict takes for granted where LLVM's rules are loose.
    pub assumptions: Vec<String>,
    /// The instruction to blame or the unsupported construct, and else the source function.
    pub location: Location,
    /// The source has undefined behaviour on every input, so any target refines it.
    pub vacuous: bool,
    /// There is one when the verdict is [`Verdict::Incorrect`].
    pub counterexample: Option<Counterexample>,
}

/// A line of the IR that was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// `input` for the one module of [`verify()`]; `source` or `target` for the two of [`verify_modules`].
    pub module: String,
    /// From 1; 0 stands for the whole module.
    pub line: u32,
}

/// The IR is ill-formed, or has nothing to check.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {message}")]
#[non_exhaustive]
pub struct Error {
    pub location: Location,
    pub message: String,
}

/// Checks `@src` against `@tgt`, `@src1` against `@tgt1` and so on, in one module of textual IR.
///
/// It runs on the calling thread, with no cap on memory. There is at least one answer.
///
/// ```
/// use llrefine::{Datum, Options, Verdict};
///
/// let ir = "define i8 @src(i8 %x) {\n %r = add i8 %x, 1\n ret i8 %r\n}
///           define i8 @tgt(i8 %x) {\n %r = add nuw i8 %x, 1\n ret i8 %r\n}";
/// let answer = llrefine::verify(ir, &Options::default())?.remove(0);
/// assert_eq!((answer.verdict, answer.location.line), (Verdict::Incorrect, 6));
/// let x = answer.counterexample.unwrap().inputs[0].datum();
/// assert_eq!(x, Some(Datum::Integer { unsigned: "255".into(), signed: "-1".into() }));
/// # Ok::<(), llrefine::Error>(())
/// ```
///
/// # Errors
/// If the module cannot be read, has no pair, or has a `@src` or a `@tgt` without its partner. A pair that is ill-formed
/// is [`Verdict::Unknown`], with the fault as its reason and its location.
pub fn verify(ir: &str, options: &Options) -> Result<Vec<Answer>, Error> {
    answers(&Unit::new(read("input", ir)?, None), options)
}

/// As [`verify()`], for each function of the module `source` and the function of the same name in `target`.
///
/// ```
/// let source = "define i8 @f(i8 %x) {\n %r = mul i8 %x, 2\n ret i8 %r\n}";
/// let target = "define i8 @f(i8 %x) {\n %r = add i8 %x, %x\n ret i8 %r\n}";
/// let mut options = llrefine::Options::default();
/// options.undef_inputs = false;
/// assert_eq!(llrefine::verify_modules(source, target, &options)?[0].verdict, llrefine::Verdict::Correct);
/// # Ok::<(), llrefine::Error>(())
/// ```
///
/// # Errors
/// If a module cannot be read, or no function is in both. An external function that the target lacks is
/// [`Verdict::Unknown`].
pub fn verify_modules(source: &str, target: &str, options: &Options) -> Result<Vec<Answer>, Error> {
    answers(&Unit::new(read("source", source)?, Some(read("target", target)?)), options)
}

/// Does the function `target` refine the function `source`, in a module of textual IR?
///
/// It runs on the calling thread for up to about 20 seconds, with no cap on memory.
///
/// ```
/// let ir = "define i8 @a(i8 %x) {\n %r = mul i8 %x, 2\n ret i8 %r\n}
///           define i8 @b(i8 %x) {\n %r = shl nsw i8 %x, 1\n ret i8 %r\n}";
/// assert_eq!(llrefine::refines(ir, "b", "a")?.verdict, llrefine::Verdict::Correct);
/// assert_eq!(llrefine::refines(ir, "a", "b")?.verdict, llrefine::Verdict::Incorrect);
/// assert!(llrefine::refines(ir, "a", "c").is_err());
/// # Ok::<(), String>(())
/// ```
///
/// # Errors
/// If the module is ill-formed, or does not define both functions.
pub fn refines(ir: &str, source: &str, target: &str) -> Result<Answer, String> {
    let located = |error: Error| format!("line {}: {}", error.location.line, error.message);
    let input = read("input", ir).map_err(located)?;
    if let Some((_, fault)) = input.ill_formed.first() {
        return Err(located(error(fault.clone())));
    }
    if let Some(missing) = [source, target].into_iter().find(|name| input.side(name).is_none()) {
        return Err(format!("{} is not defined", global_name(missing)));
    }
    let pair = Pair { source: source.into(), target: target.into() };
    Ok(check(&Unit::new(input, None), &pair, &Options::default()))
}

fn read(name: &str, ir: &str) -> Result<Input, Error> {
    decode_ir(name, ir).and_then(|text| Input::parse(name, text)).map_err(error)
}

fn answers(unit: &Unit, options: &Options) -> Result<Vec<Answer>, Error> {
    let selection = Selection { functions: options.functions.clone(), ..Selection::default() };
    let pairing = selection.pair_some(unit).map_err(error)?;
    // The command line warns of it. Here there is no other way to say that a pair went unchecked.
    if let (None, Some(orphan)) = (&unit.target, pairing.orphans.first()) {
        return Err(error(orphan.clone()));
    }
    let lost = pairing.lost.iter().map(|name| answer(unit.lost(name)));
    Ok(pairing.pairs.iter().map(|pair| check(unit, pair, options)).chain(lost).collect())
}

fn check(unit: &Unit, pair: &Pair, options: &Options) -> Answer {
    let checker = Checker::new(verify::Options {
        timeout: options.timeout,
        undef_inputs: options.undef_inputs,
        poison_inputs: options.poison_inputs,
        allow: options.allow.clone(),
        src_unroll: options.unroll,
        tgt_unroll: options.unroll,
        ..verify::Options::default()
    });
    let mut answer = answer(checker.check(unit, pair, false));
    if let Some(fault) = unit.mistakes(pair).first() {
        answer.location = error((*fault).clone()).location;
    }
    answer
}

fn answer(entry: Entry) -> Answer {
    let Entry { function, verdict, reason, assumptions, location, vacuous, counterexample, .. } = entry;
    let location = Location { module: location.file, line: location.line };
    Answer { function, verdict, reason, assumptions, location, vacuous, counterexample }
}

fn error(Problem { location, message }: Problem) -> Error {
    let location = location.unwrap_or_default();
    Error { location: Location { module: location.file, line: location.line }, message }
}

impl Default for Options {
    fn default() -> Options {
        let verify::Options { timeout, undef_inputs, poison_inputs, allow, src_unroll, .. } = Default::default();
        Options { timeout, functions: Vec::new(), undef_inputs, poison_inputs, allow, unroll: src_unroll }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        crate::report::Location::line(&self.module, self.line).fmt(f)
    }
}
