//! Runs a compiler so that it prints what each pass changes: through our plugin, or else by printing the whole module.
//!
//! `-print-changed -print-module-scope` does the latter, but prints the module twice for every pass on every function, only
//! to compare the two. So a large module goes through twice where LLVM allows it: first printing single functions,
//! to learn which passes change anything, and then printing the module after those passes alone.

use super::change::Change;
use super::compiler::{Compiler, Driver, Log};
use super::log::{Dump, Dumps, Kind};
use super::names::{legacy_name, pipeline_name};
use super::plugin::Plugin;
use super::printed::Printed;
use super::snapshot::defined_by;
use super::split::Changes;
use super::survey::Survey;
use super::tokens::{name_numbered_globals, spelled_name};
use crate::driver::{DebugInfo, Tool};
use crate::report::{Location, Problem};
use rustc_hash::FxHashMap;

/// From this many bytes of IR, two runs are quicker than one.
const LARGE: usize = 10_000;
/// The first LLVM whose `-print-after-pass-number` is known to take a list.
const PRINTS_BY_NUMBER: u32 = 22;
const STRIP_DEBUG: &str = "-strip-debug";

/// A run of `opt`.
pub struct Pipeline {
    pub opt: Tool,
    /// Such as `-O2`.
    pub arguments: Vec<String>,
    /// Only changes to these matter; empty is all.
    pub functions: Vec<String>,
}

/// A compiler's run on one input, and what is known of it before its passes are printed.
pub struct Compilation {
    pub compiler: Compiler,
    /// Only changes to these matter; empty is all.
    functions: Vec<String>,
    /// The passes that the back end runs on IR, in order.
    back_end: Vec<String>,
    /// The bytes of IR that the passes start from.
    pub size: usize,
    pub plugin: Option<Plugin>,
    /// Where each function is defined.
    lines: FxHashMap<String, Location>,
}

impl Pipeline {
    pub fn dumps(&self, ir: &str) -> Result<Dumps<'static>, Problem> {
        self.on(ir).dumps()
    }

    pub fn on(&self, ir: &str) -> Compilation {
        let arguments = [&self.arguments[..], &["-disable-output".into()]].concat();
        let compiler = Compiler {
            tool: self.opt.clone(),
            driver: Driver::Opt,
            version: self.opt.version(),
            arguments_for_lines: arguments.iter().filter(|word| *word != STRIP_DEBUG).cloned().collect(),
            arguments,
            input: name_numbered_globals(ir),
        };
        let mut compilation = Compilation::new(compiler, &self.functions);
        compilation.starts_from(ir);
        compilation
    }
}

impl Compilation {
    fn new(compiler: Compiler, functions: &[String]) -> Compilation {
        Compilation {
            compiler,
            functions: functions.into(),
            back_end: Vec::new(),
            size: 0,
            plugin: None,
            lines: Default::default(),
        }
    }

    /// Compiles once, printing only the modules that the passes start from and the list of the back end's passes.
    pub fn examine(compiler: Compiler, functions: &[String]) -> Result<Compilation, Problem> {
        let options = ["-print-changed", "-filter-passes=none", "-debug-pass=Arguments"].map(String::from);
        let log = compiler.with_lines().start(&options, 1 << 20)?;
        let mut compilation = Compilation::new(compiler, functions);
        for dump in log {
            let dump = dump?;
            if dump.kind == Kind::Start {
                compilation.starts_from(&dump.text);
            }
            for list in dump.text.lines().filter_map(|line| line.strip_prefix("Pass Arguments:")) {
                compilation.runs_back_end(list);
            }
        }
        Ok(compilation)
    }

    fn starts_from(&mut self, module: &str) {
        self.size += module.len();
        let debug_info = DebugInfo::read(module);
        let defined = |line| Some((spelled_name(defined_by(line)?), debug_info.locate(line)?));
        self.lines.extend(module.lines().filter(|line| line.starts_with("define ")).filter_map(defined));
    }

    /// The passes up to instruction selection work on IR.
    fn runs_back_end(&mut self, list: &str) {
        let passes = list.split_whitespace().map(|word| word.trim_start_matches('-'));
        for pass in passes.take_while(|pass| !pass.ends_with("-isel") && *pass != "irtranslator") {
            if !self.back_end.iter().any(|known| known == pass) {
                self.back_end.push(pass.into());
            }
        }
    }

    pub fn dumps(&self) -> Result<Dumps<'static>, Problem> {
        let by_number = self.compiler.version.as_ref().is_some_and(|version| version.major >= PRINTS_BY_NUMBER);
        let mut back_end = self.back_end.clone();
        let worth_two_runs = by_number && self.size >= LARGE;
        if let Some(plugin) = &self.plugin {
            if worth_two_runs {
                back_end = Survey::of_back_end(&self.compiler, &self.functions, &back_end)?;
            }
            let mut options = vec!["-print-module-scope".to_string()];
            options.extend(list_option("-filter-print-funcs", &self.functions));
            return Ok(tidied(plugin.loaded_into(&self.compiler, &back_end).start(&options, 1 << 20)?, Vec::new()));
        }
        if worth_two_runs {
            let survey = Survey::take(&self.compiler, &self.functions, &back_end)?;
            if survey.can_print_by_number() {
                return Ok(Box::new(Printed::start(&self.compiler, survey, !self.functions.is_empty())?));
            }
            back_end = survey.back_end.into_iter().collect();
        }
        let mut options = ["-print-changed", "-print-module-scope", "-print-before-changed"].map(String::from).to_vec();
        options.extend(list_option("-filter-print-funcs", &self.functions));
        options.extend(list_option("-print-after", &back_end));
        Ok(tidied(self.compiler.start(&options, 1 << 20)?, back_end))
    }

    /// Where a function is defined. A pass names a copy of `f` by adding to it, as in `f.specialized.1`.
    pub fn line_of(&self, function: &str) -> Option<Location> {
        let mut names = std::iter::successors(Some(function), |name| Some(name.rsplit_once('.')?.0));
        names.find_map(|name| self.lines.get(name)).cloned()
    }

    /// The source line of a place in a change. It compiles again, with line tables, until the same change comes.
    pub fn trace(&self, change: &Change, place: &Location) -> Option<Location> {
        self.line_of(&change.function)?;
        let again = Compilation {
            back_end: self.back_end.iter().filter(|_| self.back_end.contains(&change.pass)).cloned().collect(),
            size: self.size,
            ..Compilation::new(self.compiler.with_lines(), std::slice::from_ref(&change.function))
        };
        let twin = Changes::new(again.dumps().ok()?).map_while(Result::ok).find(|other| other.is_twin_of(change))?;
        twin.source_line(&change.position(place)?)
    }
}

/// Takes two quirks of `-print-after` out of a log. It prints the optimizer's passes that share a name with one of
/// `namesakes`, ahead of the module before them. And with `-filter-print-funcs`, a pass of the back end that runs on the
/// module prints only functions.
fn tidied(log: Log, namesakes: Vec<String>) -> Dumps<'static> {
    let mut last = Kind::Other;
    let mut tidy = move |mut dump: Dump| {
        let follows_its_source = std::mem::replace(&mut last, dump.kind) == Kind::Before;
        if legacy_name(&dump.pass).is_some() && !dump.is_whole() {
            dump.text.clear();
        }
        let is_namesake = legacy_name(&dump.pass).is_none() && namesakes.contains(&pipeline_name(&dump.pass));
        (dump.kind != Kind::After || follows_its_source || !is_namesake).then_some(dump)
    };
    Box::new(log.filter_map(move |dump| dump.map(&mut tidy).transpose()))
}

fn list_option(option: &str, names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{option}={}", names.join(",")))
}
