//! Turns the entries of a compilation database into steps.

use super::database::{Command, Record};
use super::link::{Object, add_links};
use super::{Project, Settings, Step, text};
use crate::driver::{Tool, Version};
use crate::passes::{Compiler, Driver, without_outputs};
use crate::report::Problem;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// Keeps warnings out of the log, and a crash from leaving files.
const QUIET: [&str; 4] = ["-w", "-Qunused-arguments", "-fno-color-diagnostics", "-fno-crash-diagnostics"];
/// Files that hold no code for the optimizer, by their extension in lower case.
const WITHOUT_IR: [&str; 8] = ["s", "asm", "rc", "h", "hh", "hpp", "hxx", "pch"];

/// Finds each compiler once.
pub struct Clangs<'a> {
    pub settings: &'a Settings<'a>,
    scratch: PathBuf,
    versions: FxHashMap<PathBuf, Option<Version>>,
}

/// Why an entry is no step.
enum Refusal {
    Unseen(String),
    Error(String),
}

pub fn add_files(project: &mut Project, records: Vec<Record>, settings: &Settings) {
    let mut clangs = Clangs { settings, scratch: project.scratch.path().into(), versions: FxHashMap::default() };
    let (mut objects, mut seen) = (Vec::new(), FxHashSet::default());
    for record in records {
        let name = record.name();
        let added = compile_command(&record).and_then(|command| {
            // `bear` also records the front end that the driver starts.
            if command.arguments.first().is_some_and(|word| word == "-cc1") || !seen.insert(command.clone()) {
                return Ok(());
            }
            add_file(project, &mut clangs, &name, &command)?;
            objects.push(Object::new(project.steps.len() - 1, command, settings.more));
            Ok(())
        });
        match added {
            Ok(()) => {}
            Err(Refusal::Unseen(why)) => project.unseen.push(Problem::in_file(name, format!("not checked: {why}"))),
            Err(Refusal::Error(why)) => project.errors.push(Problem::in_file(name, why)),
        }
    }
    add_links(project, &mut clangs, &objects);
}

fn compile_command(record: &Record) -> Result<Command, Refusal> {
    let command = record.commands().map_err(Refusal::Error)?.into_iter().find(|command| command.program != ":");
    let command = command.ok_or(Refusal::Error("its command is empty".into()))?;
    let extension = record.file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let makes_header = command.arguments.iter().any(|word| word == "-emit-pch" || word == "--precompile");
    if makes_header || WITHOUT_IR.contains(&&*extension) {
        return Err(Refusal::Unseen("it is assembly or a header, which no pass runs on".into()));
    }
    Ok(command)
}

fn add_file(project: &mut Project, clangs: &mut Clangs, name: &str, command: &Command) -> Result<(), Refusal> {
    let (tool, version) = clangs.find(command);
    let program = tool.path.display();
    let version = version.ok_or_else(|| match tool.run(&["--version"], b"") {
        Ok(_) => Refusal::Unseen(format!("{program} is not clang; --clang compiles with the same flags")),
        Err(problem) => Refusal::Error(problem.message),
    })?;
    if command.program_name().starts_with("clang-cl") || command.arguments.contains(&"--driver-mode=cl".into()) {
        return Err(Refusal::Unseen("the flags of clang-cl are not understood".into()));
    }
    let outputs = project.next_outputs(".o");
    let flags = clangs.flags(command);
    let arguments = |debug_info: &[&str], output: &Path| -> Vec<String> {
        let ours = debug_info.iter().chain(&["-c", "-o"]).map(|word| word.to_string());
        flags.iter().cloned().chain(ours).chain([text(output)]).collect()
    };
    let compiler = Compiler {
        tool,
        driver: Driver::Clang,
        version: Some(version),
        arguments: arguments(if clangs.settings.keep_debug_info { &[] } else { &["-g0"] }, &outputs[0]),
        arguments_for_lines: arguments(&["-gline-tables-only"], &outputs[1]),
        input: String::new(),
    };
    project.steps.push(Step { name: name.into(), compiler, members: Vec::new(), outputs });
    Ok(())
}

impl Clangs<'_> {
    /// The program to run for a command. It has no version if it is not clang.
    pub fn find(&mut self, command: &Command) -> (Tool, Option<Version>) {
        let path = match self.settings.clang {
            Some(clang) => clang.into(),
            None if command.program.contains('/') => command.folder.join(&command.program),
            None => PathBuf::from(&command.program),
        };
        let tool = Tool { patience: self.settings.patience, stop: self.settings.stop.clone(), ..Tool::at(path) };
        let ask = || Tool::at(tool.path.clone()).version().filter(|version| version.name.contains("clang"));
        let version = self.versions.entry(tool.path.clone()).or_insert_with(ask).clone();
        // `clang` may be a link to ccache.
        let environment = vec![("TMPDIR".into(), self.scratch.clone().into()), ("CCACHE_DISABLE".into(), "1".into())];
        (Tool { folder: Some(command.folder.clone()), environment, ..tool }, version)
    }

    /// The project's flags and the user's, less all that write a file.
    pub fn flags(&self, command: &Command) -> Vec<String> {
        let stands_in_for_cxx = self.settings.clang.is_some() && command.program_name().contains("++");
        let mut flags: Vec<_> = stands_in_for_cxx.then(|| "--driver-mode=g++".to_string()).into_iter().collect();
        flags.extend(without_outputs(&[&command.arguments, self.settings.more].concat()));
        flags.extend(QUIET.map(String::from));
        flags
    }
}
