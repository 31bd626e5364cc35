//! Understands the RUN lines that send the test through `opt`.

/// Options that load or start code, or name a file, have one of these among their words.
const UNSAFE_WORDS: [&str; 10] =
    ["load", "plugin", "exec", "path", "file", "filename", "dir", "directory", "output", "o"];
/// Passes that change behaviour on purpose.
const INSTRUMENTING: [&str; 14] = [
    "asan",
    "hwasan",
    "msan",
    "tsan",
    "dfsan",
    "sancov-module",
    "bounds-checking",
    "pgo-instr-gen",
    "instrprof",
    "insert-gcov-profiling",
    "ee-instrument",
    "forceattrs",
    "internalize",
    "metarenamer",
];

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Run {
    /// The arguments of each `opt` in the pipe, without input and output.
    pub stages: Vec<Vec<String>>,
    /// FileCheck's prefixes; none if the output is not checked.
    pub prefixes: Vec<String>,
}

/// Each RUN line's number, and what it does or why it is not followed.
pub fn runs(test: &str) -> Vec<(u32, Result<Run, String>)> {
    let (mut runs, mut open) = (Vec::new(), None::<(u32, String)>);
    for (number, line) in (1..).zip(test.lines()) {
        let Some((_, rest)) = line.split_once("RUN:") else { continue };
        let (first, command) = open.take().unwrap_or((number, String::new()));
        match rest.trim_end().strip_suffix('\\') {
            Some(start) => open = Some((first, command + start + " ")),
            None => runs.push((first, understand(&(command + rest)))),
        }
    }
    runs.extend(open.map(|(first, _)| (first, Err("the RUN line is continued, and never ends".into()))));
    runs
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
    let mut passes = kept.iter().flat_map(|word| word.split(['=', ',', '(', ')', '<']));
    match passes.find(|pass| INSTRUMENTING.contains(pass)) {
        Some(pass) => Err(format!("`{pass}` changes behaviour on purpose")),
        None => Ok(kept),
    }
}

/// `load` is also a word of many harmless options, such as `-enable-load-pre`, so it counts only as the first.
fn is_unsafe(option: &str) -> bool {
    option.split('-').enumerate().any(|(at, word)| UNSAFE_WORDS.contains(&word) && (word != "load" || at == 0))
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
        let test =
            "; RUN: opt <%s -passes='a<b;c>,d' -S \\\n; RUN: 2>&1 | opt -O1 -o - | FileCheck %s --check-prefixes=A,B";
        let [(1, Ok(run))] = &runs(test)[..] else { panic!("one run") };
        assert_eq!((run.name().as_str(), &run.prefixes[..]), ("a<b;c>,d | -O1", &["A".to_string(), "B".into()][..]));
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
        ];
        for line in lines {
            assert!(understand(line).is_err(), "{line}");
        }
    }
}
