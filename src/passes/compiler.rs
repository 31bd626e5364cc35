//! A program that runs LLVM's passes, and how it is asked to print them.

use super::log::{Dump, Kind, Sections};
use crate::driver::{Running, Tool, Version};
use crate::report::Problem;
use std::io::BufReader;

/// How a program hands an option on to LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Opt,
    Clang,
    /// clang, as it runs a linker that optimizes.
    Linker,
    Rustc,
}

/// One command, which can be run again and again, and writes only to temporary folders.
#[derive(Clone)]
pub struct Compiler {
    pub tool: Tool,
    pub driver: Driver,
    pub version: Option<Version>,
    /// The arguments of the runs that are checked. Debug information makes printing many times slower, so by default
    /// they ask for none.
    pub arguments: Vec<String>,
    /// The same run with line tables, which is made only to find source lines.
    pub arguments_for_lines: Vec<String>,
    /// Its standard input.
    pub input: String,
}

/// A running compiler's sections, and then an error if it failed.
pub struct Log {
    sections: Option<Sections<BufReader<Running>>>,
    /// What it last said that is not IR.
    said: String,
}

impl Compiler {
    pub fn with_lines(&self) -> Compiler {
        Compiler { arguments: self.arguments_for_lines.clone(), ..self.clone() }
    }

    /// Starts it with LLVM's `options`. It may get `lead` bytes ahead of the reader.
    pub(super) fn start(&self, options: &[String], lead: usize) -> Result<Log, Problem> {
        let mut arguments = self.arguments.clone();
        for option in options {
            arguments.extend(match self.driver {
                Driver::Opt => vec![option.clone()],
                Driver::Clang => vec!["-mllvm".into(), option.clone()],
                Driver::Linker => vec!["-Xlinker".into(), format!("-plugin-opt={option}")],
                Driver::Rustc => vec![format!("-Cllvm-args={option}")],
            });
        }
        let running = self.tool.log(&arguments, self.input.as_bytes())?;
        running.set_lead(lead);
        Ok(Log { sections: Some(Sections::new(BufReader::with_capacity(lead, running))), said: String::new() })
    }
}

impl Iterator for Log {
    type Item = Result<Dump, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.sections.as_mut()?.next() {
            Some(Ok(dump)) => {
                self.said = last_words(&dump);
                Some(Ok(dump))
            }
            Some(Err(problem)) => {
                self.sections = None;
                Some(Err(Problem::new(problem.message + &self.said)))
            }
            None => {
                let failure = self.sections.take()?.reader.get_mut().finish().err()?;
                Some(Err(Problem::new(failure.message + &self.said)))
            }
        }
    }
}

/// The lines of a section that would explain a failure, should it be the last.
fn last_words(dump: &Dump) -> String {
    let tail: Vec<_> = dump.text.lines().rev().take(200).collect();
    let is_ir = matches!(dump.kind, Kind::Start | Kind::Before | Kind::After);
    let telling = |line: &&str| {
        ["error", "ERROR", "Assertion", "UNREACHABLE", "Running pass"].iter().any(|word| line.contains(word))
    };
    let lines = tail
        .into_iter()
        .rev()
        .filter(|line| !is_ir || telling(line))
        .filter(|line| !line.contains("Program arguments"));
    lines.take(8).flat_map(|line| ["\n", line]).collect()
}
