//! A translation validator for LLVM IR.
//!
//! [`refines`] is the whole of the library's interface. The hidden modules serve the `llrefine` program and its tests,
//! and may change in any release.

mod build;
mod lint;
mod slice;

#[doc(hidden)]
pub mod audit;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod generalize;
#[doc(hidden)]
pub mod infer;
#[doc(hidden)]
pub mod lit;
#[doc(hidden)]
pub mod passes;
#[doc(hidden)]
pub mod reduce;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod rule;
#[doc(hidden)]
pub mod verify;
#[doc(hidden)]
pub mod worker;

use llrefine_ir::{global_name, parse};

#[doc(inline)]
pub use verify::Verdict;

/// What was shown of a pair of functions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    pub verdict: Verdict,
    pub reason: String,
    /// What the verdict takes for granted where LLVM's rules are loose.
    pub assumptions: Vec<String>,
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
    let located = |error: &parse::ParseError| format!("line {}: {}", error.span.line, error.message);
    let parse::Parsed { module, ill_formed, .. } = parse::parse(ir).map_err(|error| located(&error))?;
    if let Some((_, error)) = ill_formed.first() {
        return Err(located(error));
    }
    let side = |name: &str| match module.function(name).filter(|function| !function.is_declaration()) {
        Some(function) => Ok(verify::Side { module: &module, function }),
        None => Err(format!("{} is not defined", global_name(name))),
    };
    let outcome = verify::verify(side(source)?, side(target)?, &verify::Options::default());
    Ok(Answer { verdict: outcome.verdict, reason: outcome.reason, assumptions: outcome.assumptions })
}
