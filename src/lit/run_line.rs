//! Understands the RUN lines that send the test through `opt`.

use super::script::Script;
use crate::passes::why_exempt;

/// The passes and adaptors that a test may ask for: they change the IR or print to the terminal, and do nothing else.
/// Others write files that are named after functions, or start a viewer.
const KNOWN_PASSES: &str = include_str!("known_passes.txt");
/// `opt` has thousands of options. Those that load or start code, or name or write a file, have one of these words.
const UNSAFE_WORDS: &str = "plugin exec path file filename dir directory output o view viewer dot dotcfg graph dump \
    export polly crash";

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Run {
    /// The arguments of each `opt` in the pipe, without input and output.
    pub stages: Vec<Vec<String>>,
    /// FileCheck's prefixes; none if the output is not checked.
    pub prefixes: Vec<String>,
}

/// Each RUN line's number, and what it does or why it is not followed.
pub fn runs(test: &str) -> Vec<(u32, Result<Run, String>)> {
    runs_allowing(test, &[])
}

/// As [`runs`], where the user vouches for more passes.
pub fn runs_allowing(test: &str, passes: &[String]) -> Vec<(u32, Result<Run, String>)> {
    let follow = |command: String| {
        let run = understand(&command)?;
        run.stages.iter().try_for_each(|stage| require_known_passes(stage, passes))?;
        Ok(run)
    };
    Script::read(test).commands.into_iter().map(|(line, command)| (line, command.and_then(follow))).collect()
}

impl Run {
    /// As in `instcombine,dce`, or `-O2 -mtriple=x86_64`.
    pub fn name(&self) -> String {
        let word = |word: &String| word.trim_start_matches('-').strip_prefix("passes=").unwrap_or(word).to_string();
        let stage = |stage: &Vec<String>| stage.iter().map(word).collect::<Vec<_>>().join(" ");
        self.stages.iter().map(stage).collect::<Vec<_>>().join(" | ")
    }
}

fn understand(line: &str) -> Result<Run, String> {
    let commands = split_pipe(line).into_iter().map(|command| shlex::split(command).ok_or("a quote is not closed"));
    let (mut run, mut reads_test) = (Run::default(), false);
    for words in commands {
        let words = words?;
        let Some((program, arguments)) = words.split_first() else { return Err("it is not a plain pipe".into()) };
        if arguments.iter().any(|word| word == "&&" || word.ends_with(';')) {
            return Err("it is not a plain pipe".into());
        }
        let names_test = arguments.iter().any(|word| word.trim_start_matches('<') == "%s");
        match program.as_str() {
            "opt" if reads_test || names_test => run.stages.push(opt_arguments(arguments)?),
            "opt" => return Err("opt does not read the test itself".into()),
            "llvm-as" | "llvm-dis" | "cat" if reads_test || names_test => {}
            "FileCheck" if !run.stages.is_empty() => return Ok(Run { prefixes: prefixes(arguments), ..run }),
            _ if run.stages.is_empty() => return Err(format!("it runs `{program}`, not opt")),
            _ => break,
        }
        reads_test = true;
    }
    if run.stages.is_empty() { Err("it does not run opt".into()) } else { Ok(run) }
}

/// Splits at each `|` outside quotes.
fn split_pipe(line: &str) -> Vec<&str> {
    let mut quote = None;
    let is_pipe = |c: char| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if c == open => quote = None,
            _ => {}
        }
        c == '|' && quote.is_none()
    };
    line.split(is_pipe).collect()
}

fn opt_arguments(words: &[String]) -> Result<Vec<String>, String> {
    let (mut kept, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let name = word.trim_start_matches('-').split('=').next().unwrap_or("");
        match word.as_str() {
            "-o" | ">" | "2>" | ">>" => drop(words.next()),
            "<" | "%s" | "<%s" | "-" => {}
            _ if word.starts_with('>') || word.starts_with("2>") => {}
            _ if word.starts_with('-') && matches!(name, "S" | "f" | "o" | "disable-output") => {}
            _ if word.contains(['/', '%', '`', '$']) || word.starts_with('@') || is_unsafe(name) => {
                return Err(format!("`{word}` may need another file or program"));
            }
            _ => kept.push(word.clone()),
        }
    }
    Ok(kept)
}

/// `load` is also a word of many harmless options, such as `-enable-load-pre`, so it counts only as the first.
fn is_unsafe(option: &str) -> bool {
    let is_listed = |word| UNSAFE_WORDS.split(' ').any(|listed| listed == word);
    matches!(option.split('-').next(), Some("load")) || option == "print-changed" || option.split('-').any(is_listed)
}

fn require_known_passes(arguments: &[String], allowed: &[String]) -> Result<(), String> {
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let option = word.trim_start_matches('-');
        let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
        if name != "p" && name != "passes" && !name.starts_with("passes-ep-") {
            continue;
        }
        for pass in pass_names(value.or_else(|| words.next().map(String::as_str)).unwrap_or_default()) {
            if let Some(why) = why_exempt(&pass) {
                return Err(format!("`{pass}` is not checked: {why}"));
            }
            if !KNOWN_PASSES.split_whitespace().any(|known| known == pass) && !allowed.contains(&pass) {
                return Err(format!("`{pass}` is not known to touch only the IR; --allow-pass runs it"));
            }
        }
    }
    Ok(())
}

/// The names in a pipeline, without their parameters. `opt` splits at commas and parentheses first, and so does this.
fn pass_names(pipeline: &str) -> impl Iterator<Item = String> {
    let names = pipeline.split([',', '(', ')']).filter_map(|pass| pass.split('<').next());
    names.map(|name| name.trim().to_string()).filter(|name| !name.is_empty())
}

fn prefixes(words: &[String]) -> Vec<String> {
    let (mut prefixes, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let Some(rest) = word.trim_start_matches('-').strip_prefix("check-prefix") else { continue };
        let list = rest.split_once('=').map(|(_, list)| list).or_else(|| words.next().map(String::as_str));
        prefixes.extend(list.unwrap_or("").split(',').map(String::from));
    }
    if prefixes.is_empty() { vec!["CHECK".into()] } else { prefixes }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pipes_are_followed() {
        let test = "; RUN: opt <%s -passes='gvn<b;c>,dce' -S \\\n; RUN: 2>&1 | opt -O1 -o - | FileCheck %s --check-prefixes=A,B";
        let [(1, Ok(run))] = &runs(test)[..] else { panic!("one run") };
        assert_eq!(
            (run.name().as_str(), &run.prefixes[..]),
            ("gvn<b;c>,dce | -O1", &["A".to_string(), "B".into()][..])
        );
    }

    #[test]
    fn what_needs_a_shell_or_a_file_is_skipped() {
        let lines = [
            "not opt %s",
            "opt %t",
            "opt %s && rm x",
            "opt %s -load=x",
            "opt %s -stats-file=x",
            "opt %s @x",
            "opt %s $(x)",
            "opt %s '",
            "opt %s -passes=asan",
            "opt %s -passes='function(dce,dot-cfg)'",
            "opt %s -p view-cfg",
            "opt %s -O2 -passes-ep-peephole=dot-dom",
            "opt %s -passes=slp-vectorizer -view-slp-tree",
            "opt %s -O2 -print-changed=dot-cfg",
        ];
        for line in lines {
            assert!(runs(&format!("; RUN: {line}"))[0].1.is_err(), "{line}");
        }
    }
}
