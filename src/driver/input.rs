//! Reads IR from a file, from standard input or from bitcode, and keeps its text for messages.

use super::DebugInfo;
use crate::report::{Listing, Location, Problem};
use crate::slice::Reach;
use crate::verify::Side;
use llrefine_ir::parse::{self, Cause, ParseError};
use llrefine_ir::span::Span;
use llrefine_ir::{Function, Module, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

const MAX_SIZE: u64 = parse::limits::MAX_FILE_BYTES as u64;

pub struct Input {
    /// How messages name it.
    pub name: String,
    pub text: String,
    pub module: Module,
    pub warnings: Vec<Problem>,
    /// What the parser had to guess. Every verdict on this input lists it.
    pub assumptions: Vec<String>,
    /// Symbols that must not reach the verifier: they are ill-formed, or have syntax that is newer than LLVM 22.
    pub ill_formed: Vec<(Name, Problem)>,
    /// The cause of each of `ill_formed`.
    pub causes: Vec<Cause>,
    /// The places in `ill_formed` of each symbol.
    faults_of: FxHashMap<Name, Vec<usize>>,
    without_body: FxHashSet<Name>,
    line_starts: Vec<usize>,
    debug_info: OnceLock<DebugInfo>,
}

impl Input {
    /// `-` is standard input.
    pub fn load(path: &Path) -> Result<Input, Problem> {
        Input::parse(&display_name(path), read_ir(path)?)
    }

    pub fn parse(name: &str, text: String) -> Result<Input, Problem> {
        let line_starts = line_starts(&text);
        let problem = |span: Span, message: &str| {
            Problem::at(Location::span(name, span, line(&text, &line_starts, span.line)), message)
        };
        let parsed = parse::parse(&text).map_err(|error| problem(error.span, &error.message))?;
        let warnings = parsed.warnings.iter().map(|warning| problem(warning.span, &warning.message)).collect();
        let assumptions = parsed.warnings.into_iter().filter(|w| w.assumption).map(|w| w.message).collect();
        let causes = parsed.ill_formed.iter().map(|(_, error)| error.cause).collect();
        let without_body = parsed.without_body.into_iter().collect();
        let ill_formed: Vec<_> =
            parsed.ill_formed.into_iter().map(|(f, error)| (f, problem(error.span, &error.message))).collect();
        let mut faults_of = FxHashMap::<Name, Vec<usize>>::default();
        for (index, (function, _)) in ill_formed.iter().enumerate() {
            faults_of.entry(function.clone()).or_default().push(index);
        }
        let (name, module, debug_info) = (name.into(), parsed.module, OnceLock::new());
        Ok(Input {
            name,
            text,
            module,
            warnings,
            assumptions,
            ill_formed,
            causes,
            faults_of,
            without_body,
            line_starts,
            debug_info,
        })
    }

    /// For an input that was parsed from an abridgement of `text`, and has been completed since.
    pub fn with_text(self, text: String) -> Input {
        Input { line_starts: line_starts(&text), text, debug_info: OnceLock::new(), ..self }
    }

    /// Does the text define this function, in a way that could not be read?
    pub fn is_ill_formed(&self, function: &str) -> bool {
        self.faults_of.contains_key(function) && !self.without_body.contains(function)
    }

    /// The line of C or Rust that a line of this IR came from, if its debug information says.
    pub fn source_line(&self, number: u32) -> Option<Location> {
        let line = Some(line(&self.text, &self.line_starts, number)).filter(|line| line.contains("!dbg "))?;
        self.debug_info.get_or_init(|| DebugInfo::read(&self.text)).locate(line)
    }

    /// The faults of the ill-formed functions that this one is or reaches.
    pub fn faults(&self, name: &str) -> Vec<&Problem> {
        self.faults_and_causes(name).into_iter().map(|(fault, _)| fault).collect()
    }

    pub fn faults_and_causes(&self, name: &str) -> Vec<(&Problem, Cause)> {
        let function = self.module.function(name).filter(|_| !self.ill_formed.is_empty());
        self.faults_among(function.map(|function| Reach::of(&self.module, function).symbols).unwrap_or_default())
    }

    pub(super) fn all_faults(&self) -> impl Iterator<Item = (&Problem, Cause)> {
        self.ill_formed.iter().map(|(_, fault)| fault).zip(self.causes.iter().copied())
    }

    pub(super) fn faults_among(&self, reached: Vec<&Name>) -> Vec<(&Problem, Cause)> {
        let faults = reached.into_iter().filter_map(|name| self.faults_of.get(name)).flatten();
        faults.map(|index| (&self.ill_formed[*index].1, self.causes[*index])).collect()
    }

    /// `None` unless the function is defined.
    pub fn side(&self, name: &str) -> Option<Side<'_>> {
        let function = self.module.function(name).filter(|function| !function.is_declaration())?;
        Some(Side { module: &self.module, function })
    }

    pub fn locate(&self, span: Span) -> Location {
        Location::span(&self.name, span, line(&self.text, &self.line_starts, span.line))
    }

    /// The lines of a definition.
    pub fn listing(&self, function: &Function) -> Listing {
        let line = |number| line(&self.text, &self.line_starts, number);
        let first = function.span.line;
        let insts = function.blocks.iter().flat_map(|block| &block.insts);
        let last_inst = insts.map(|inst| inst.span.line).max().unwrap_or(first);
        let closes = |number: &u32| line(*number).split(';').next().is_some_and(|code| code.trim_end().ends_with('}'));
        let last = (last_inst..=self.line_starts.len() as u32).find(closes).unwrap_or(last_inst);
        Listing { line: first, text: (first..=last).map(line).collect::<Vec<_>>().join("\n") }
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect()
}

fn line<'a>(text: &'a str, starts: &[usize], number: u32) -> &'a str {
    let start = (number as usize).checked_sub(1).and_then(|index| starts.get(index));
    start.and_then(|start| text[*start..].lines().next()).unwrap_or("")
}

pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy().into() }
}

/// A path as reports give it: without `.` and `..`, and relative if it lies under the current folder.
pub fn from_here(path: &Path) -> String {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    let here = std::env::current_dir().unwrap_or_default();
    plain.strip_prefix(here).unwrap_or(&plain).to_string_lossy().into()
}

/// What stands between the quotes of a string or a name in IR, with each `\XX` replaced by its byte.
pub fn unescaped(text: &str) -> String {
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::new());
    while let [first, tail @ ..] = rest {
        let hex = tail.get(..2).and_then(|hex| u8::from_str_radix(std::str::from_utf8(hex).ok()?, 16).ok());
        let (byte, skip) = match (first, hex) {
            (b'\\', Some(byte)) => (byte, 2),
            (b'\\', None) if tail.first() == Some(&b'\\') => (b'\\', 1),
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &tail[skip..];
    }
    String::from_utf8_lossy(&bytes).into()
}

/// The decoded text of a file. Bitcode is disassembled by the newest `llvm-dis` on PATH.
pub fn read_ir(path: &Path) -> Result<String, Problem> {
    read_text(path, parse::decode)
}

/// As [`read_ir`], with all that stands around the IR.
pub fn read_document(path: &Path) -> Result<(String, String), Problem> {
    Ok((display_name(path), read_text(path, parse::decode_text)?))
}

/// A file that is not IR, such as a report, in UTF-8 or in the encoding that its byte-order mark gives.
pub fn read_unicode(path: &Path) -> Result<String, Problem> {
    let mut text = String::new();
    std::fs::File::open(path)
        .and_then(|file| decoded(file).read_to_string(&mut text))
        .map_err(|error| Problem::in_file(path, format!("cannot read it: {error}")))?;
    Ok(text)
}

/// A stream as UTF-8, without a byte-order mark.
pub fn decoded(stream: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream)
}

fn read_text(path: &Path, decode: fn(&[u8]) -> Result<String, ParseError>) -> Result<String, Problem> {
    let name = display_name(path);
    let mut bytes = read(path).map_err(|error| Problem::in_file(&name, format!("cannot read it: {error}")))?;
    #[cfg(unix)]
    if bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b") {
        let text = super::Tool::find("llvm-dis", None).and_then(|tool| tool.run(&["-o", "-"], &bytes));
        bytes = text.map_err(|problem| Problem::in_file(&name, format!("cannot read bitcode: {}", problem.message)))?;
    }
    decode(&bytes).map_err(|error| undecodable(&name, error))
}

/// What [`read_ir`] would give for a file that holds `text`.
pub fn decode_ir(name: &str, text: &str) -> Result<String, Problem> {
    parse::decode(text.as_bytes()).map_err(|error| undecodable(name, error))
}

fn undecodable(name: &str, ParseError { span, message, .. }: ParseError) -> Problem {
    Problem::at(Location::line(name, span.line), message)
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let too_large = || std::io::Error::other(format!("it is larger than the limit of {} MiB", MAX_SIZE >> 20));
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        std::io::stdin().take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
    } else {
        let file = std::fs::File::open(path)?;
        let size = file.metadata()?.len();
        if size > MAX_SIZE {
            return Err(too_large());
        }
        bytes.reserve(size as usize + 1);
        file.take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > MAX_SIZE { Err(too_large()) } else { Ok(bytes) }
}

/// The files with one of `extensions`, in either letter case, anywhere under `folder`, sorted. Links to folders are not followed.
pub fn files_under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Problem> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        let unreadable = |error| Problem::in_file(&folder, format!("cannot read it: {error}"));
        for entry in folder.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = entry.path();
            if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.push(path);
            } else if path
                .extension()
                .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
            {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
