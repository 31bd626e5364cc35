//! Reads a JSON compilation database, as clang's documentation defines it.

use crate::driver::{from_here, read_unicode};
use crate::report::{Location, Problem};
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// Programs that stand before the compiler. A cache would answer without running any pass.
const LAUNCHERS: [&str; 5] = ["ccache", "sccache", "buildcache", "distcc", "icecc"];
/// How many response files one command may read, which ends a cycle among them.
const MOST_RESPONSE_FILES: usize = 100;

#[derive(Deserialize)]
pub struct Record {
    pub directory: PathBuf,
    pub file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// A program and its arguments, with response files written out.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Command {
    pub folder: PathBuf,
    pub program: String,
    pub arguments: Vec<String>,
}

pub fn read(path: &Path) -> Result<Vec<Record>, Problem> {
    let mut records: Vec<Record> = serde_json::from_str(&read_unicode(path)?).map_err(|error| {
        let place = Location::line(&path.to_string_lossy(), error.line() as u32);
        Problem::at(place, format!("not a compilation database: {error}"))
    })?;
    let path = std::path::absolute(path).map_err(|error| Problem::in_file(path, error))?;
    for record in &mut records {
        record.directory = path.with_file_name("").join(&record.directory);
    }
    Ok(records)
}

impl Record {
    pub fn name(&self) -> String {
        from_here(&self.directory.join(&self.file))
    }

    /// The commands that it joins with `&&`. No shell reads them.
    pub fn commands(&self) -> Result<Vec<Command>, String> {
        match (&self.arguments, &self.command) {
            (Some(words), _) => Command::each_of(&self.directory, words),
            (None, Some(line)) => Command::each_in_line(&self.directory, line),
            (None, None) => Err("its entry has neither `arguments` nor `command`".into()),
        }
    }
}

impl Command {
    pub fn each_in_line(folder: &Path, line: &str) -> Result<Vec<Command>, String> {
        Command::each_of(folder, &shlex::split(line).ok_or("its command has a quote that is not closed")?)
    }

    fn each_of(folder: &Path, words: &[String]) -> Result<Vec<Command>, String> {
        let (mut folder, mut commands) = (folder.to_path_buf(), Vec::new());
        for words in words.split(|word| word == "&&") {
            let launchers = words.iter().take_while(|word| LAUNCHERS.contains(&file_name(word))).count();
            match &words[launchers..] {
                [cd, other] if cd == "cd" => folder.push(other),
                [program, arguments @ ..] => {
                    let arguments = with_response_files(&folder, arguments)?;
                    commands.push(Command { folder: folder.clone(), program: program.clone(), arguments });
                }
                [] => {}
            }
        }
        Ok(commands)
    }

    /// The name of the file that a word stands for.
    pub fn resolve(&self, word: &str) -> String {
        from_here(&self.folder.join(word))
    }

    /// What `-o` names.
    pub fn output(&self) -> Option<String> {
        self.arguments.windows(2).rfind(|pair| pair[0] == "-o").map(|pair| self.resolve(&pair[1]))
    }

    pub fn program_name(&self) -> &str {
        file_name(&self.program)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// As in clang, a word that starts with `@` and names no file stays as it is.
fn with_response_files(folder: &Path, words: &[String]) -> Result<Vec<String>, String> {
    let (mut pending, mut expanded, mut files): (Vec<_>, _, _) = (words.iter().rev().cloned().collect(), Vec::new(), 0);
    while let Some(word) = pending.pop() {
        let Some(file) = word.strip_prefix('@').map(|name| folder.join(name)).filter(|file| file.is_file()) else {
            expanded.push(word);
            continue;
        };
        files += 1;
        if files > MOST_RESPONSE_FILES {
            return Err(format!("its command reads more than the limit of {MOST_RESPONSE_FILES} response files"));
        }
        let text = read_unicode(&file).map_err(|problem| problem.to_string())?.replace('\r', " ");
        let words = shlex::split(&text).ok_or_else(|| format!("{word} has a quote that is not closed"))?;
        pending.extend(words.into_iter().rev());
    }
    Ok(expanded)
}
