//! Link-time optimization. A compilation database has no link commands, so they come from Ninja or CMake.

use super::clang::Clangs;
use super::database::{Command, Record};
use super::{Project, Step, text};
use crate::driver::Tool;
use crate::passes::{Compiler, Driver};
use crate::report::Problem;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::path::Path;

/// One module at a time keeps the log in order. The other two let a link go on without the files that are not built,
/// and with every member of an archive.
const LINKER_FLAGS: &str = "-Wl,-plugin-opt=jobs=1,--unresolved-symbols=ignore-all,--allow-multiple-definition";

/// What a step of the project compiles.
pub struct Object {
    step: usize,
    command: Command,
    /// `-flto` or `-flto=thin`, if the object is bitcode.
    lto: Option<String>,
}

/// The objects that each file of the build stands for: an object for itself, and an archive for its members.
type Contents<'a> = FxHashMap<String, Vec<&'a Object>>;

impl Object {
    pub fn new(step: usize, command: Command, more: &[String]) -> Object {
        let is_about_lto = |word: &&String| matches!(word.split('=').next(), Some("-flto" | "-fno-lto"));
        let lto = command.arguments.iter().chain(more).rfind(is_about_lto).filter(|word| *word != "-fno-lto").cloned();
        Object { step, command, lto }
    }
}

pub fn add_links(project: &mut Project, clangs: &mut Clangs, objects: &[Object]) {
    if objects.iter().all(|object| object.lto.is_none()) {
        return;
    }
    let commands = build_commands(objects, clangs);
    let mut contents: Contents = objects.iter().filter_map(|it| Some((it.command.output()?, vec![it]))).collect();
    for archiver in commands.iter().filter(|command| is_archiver(command)) {
        let Some(archive) = archiver.arguments.iter().position(|word| word.ends_with(".a")) else { continue };
        let members = inputs(archiver, &archiver.arguments[archive + 1..], &contents);
        contents.entry(archiver.resolve(&archiver.arguments[archive])).or_default().extend(members);
    }
    let mut linked = FxHashSet::default();
    for command in &commands {
        let members = inputs(command, &command.arguments, &contents);
        let links_bitcode = !command.arguments.contains(&"-c".into()) && members.iter().any(|it| it.lto.is_some());
        if let Some(name) = command.output().filter(|_| links_bitcode)
            && add_link(project, clangs, &name, command, &members, &contents)
        {
            linked.extend(members.iter().map(|member| member.step));
        }
    }
    let rest: Vec<_> = objects.iter().filter(|it| it.lto.is_some() && !linked.contains(&it.step)).collect();
    if let Some(first) = rest.first() {
        let arguments = first.lto.iter().cloned().chain(optimization_level(&first.command));
        let arguments = arguments.chain(["-r".into(), "-nostdlib".into()]).collect();
        let name = first.command.resolve("(link)");
        add_link(project, clangs, &name, &Command { arguments, ..first.command.clone() }, &rest, &contents);
        let why = "no link command was found for some objects, so they were linked together with every symbol kept";
        project.unseen.push(Problem::in_file(name, format!("the real link is not checked: {why}")));
    }
}

/// Gives false if clang does not run the link.
fn add_link(
    project: &mut Project,
    clangs: &mut Clangs,
    name: &str,
    command: &Command,
    members: &[&Object],
    contents: &Contents,
) -> bool {
    let (tool, version @ Some(_)) = clangs.find(command) else { return false };
    let mut flags = clangs.flags(command);
    flags.retain(|word| !contents.contains_key(&command.resolve(word)));
    for word in std::mem::take(&mut flags) {
        let is_library = [".o", ".a", ".so"].iter().any(|end| word.ends_with(end)) || word.contains(".so.");
        let is_input = is_library && !word.starts_with('-') && flags.last().is_none_or(|last| last != "-Xlinker");
        if is_input && !command.folder.join(&word).exists() {
            project.unseen.push(Problem::in_file(name, format!("it was linked without {word}, which is not built")));
        } else {
            flags.push(word);
        }
    }
    let outputs = project.next_outputs("");
    let [arguments, arguments_for_lines] = [0, 1].map(|kind| {
        let objects = members.iter().map(|member| text(&project.steps[member.step].outputs[kind]));
        objects.chain(flags.iter().cloned()).chain([LINKER_FLAGS.into(), "-o".into(), text(&outputs[kind])]).collect()
    });
    let compiler =
        Compiler { tool, driver: Driver::Linker, version, arguments, arguments_for_lines, input: String::new() };
    let members = members.iter().map(|member| member.step).collect();
    project.steps.push(Step { name: name.into(), compiler, members, outputs });
    true
}

/// The objects that `words` name, each once.
fn inputs<'a>(command: &Command, words: &[String], contents: &Contents<'a>) -> Vec<&'a Object> {
    let mut seen = FxHashSet::default();
    let named = words.iter().filter_map(|word| contents.get(&command.resolve(word))).flatten();
    named.copied().filter(|object| seen.insert(object.step)).collect()
}

/// `ar`, `llvm-ar-22` and the like.
fn is_archiver(command: &Command) -> bool {
    command.program_name().split('-').any(|part| part == "ar")
}

fn optimization_level(command: &Command) -> Option<String> {
    command.arguments.iter().rfind(|word| word.starts_with("-O")).cloned()
}

/// All that Ninja would run, or what CMake's Makefiles link with.
fn build_commands(objects: &[Object], clangs: &Clangs) -> Vec<Command> {
    let folders: BTreeSet<_> = objects.iter().map(|object| &object.command.folder).collect();
    let mut commands = Vec::new();
    for folder in folders.into_iter().filter(|folder| folder.join("build.ninja").is_file()) {
        let ninja =
            Tool { folder: Some(folder.clone()), stop: clangs.settings.stop.clone(), ..Tool::at("ninja".into()) };
        let listed = ninja.run(&["-t", "compdb", "-x"], b"").unwrap_or_default();
        let records: Vec<Record> = serde_json::from_slice(&listed).unwrap_or_default();
        commands.extend(records.iter().flat_map(|record| record.commands().unwrap_or_default()));
    }
    let target_folder = |object: &Object| {
        let output = object.command.output()?;
        let is_target = |folder: &&Path| folder.parent().is_some_and(|parent| parent.ends_with("CMakeFiles"));
        Some((Path::new(&output).ancestors().find(is_target)?.join("link.txt"), object.command.folder.clone()))
    };
    for (script, folder) in objects.iter().filter_map(target_folder).collect::<BTreeSet<_>>() {
        let script = std::fs::read_to_string(script).unwrap_or_default();
        commands.extend(script.lines().flat_map(|line| Command::each_in_line(&folder, line).unwrap_or_default()));
    }
    let mut seen = FxHashSet::default();
    commands.retain(|command| seen.insert(command.clone()));
    commands
}
