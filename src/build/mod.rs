//! Finds the commands that build a project, and rewrites each so that it can be run for its passes alone.
//!
//! Invariant: no command that leaves this module writes outside a temporary folder.

mod cargo;
mod clang;
mod database;
mod link;

pub use cargo::act_as_rustc_wrapper_if_asked;

use crate::driver::{Tool, scratch_folder};
use crate::passes::Compiler;
use crate::report::Problem;
use crate::worker::Stop;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

const DATABASE: &str = "compile_commands.json";
const MANIFEST: &str = "Cargo.toml";

/// How the user wants the project built.
pub struct Settings<'a> {
    /// Stands in for the compiler that a compilation database names.
    pub clang: Option<&'a Path>,
    /// Cargo's profile.
    pub profile: &'a str,
    /// More arguments for each run of clang, or for Cargo.
    pub more: &'a [String],
    pub keep_debug_info: bool,
    /// How long a compiler may stay silent.
    pub patience: Duration,
    pub stop: Stop,
}

pub struct Project {
    pub steps: Vec<Step>,
    /// What will not be checked, and why.
    pub unseen: Vec<Problem>,
    pub errors: Vec<Problem>,
    /// Where the steps write.
    scratch: TempDir,
}

/// One run of a compiler, or of a linker that optimizes.
pub struct Step {
    /// The source file, or what is linked.
    pub name: String,
    pub compiler: Compiler,
    /// The steps whose objects it links.
    pub members: Vec<usize>,
    /// Where it writes: without line tables, and with them.
    outputs: [PathBuf; 2],
}

impl Project {
    /// `path` is a compilation database, a Cargo manifest, or a folder with one.
    pub fn load(path: &Path, settings: &Settings) -> Result<Project, Problem> {
        let mut project = Project { steps: vec![], unseen: vec![], errors: vec![], scratch: scratch_folder()? };
        let file = description(path)?;
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            cargo::add_crates(&mut project, &file, settings)?;
        } else {
            clang::add_files(&mut project, database::read(&file)?, settings);
        }
        project.buffer_logs();
        Ok(project)
    }

    /// The back end prints modules only to standard error, with a system call for each token, which takes five times as
    /// long as the printing. Without a C compiler to make the library that prevents this, runs are only slower.
    fn buffer_logs(&mut self) {
        let library = text(&self.scratch.path().join("line_buffer.so"));
        let arguments = ["-O2", "-shared", "-fPIC", "-ftls-model=initial-exec", "-x", "c", "-", "-o", &library];
        if cfg!(target_os = "linux") && Tool::at("cc".into()).run(&arguments, include_bytes!("line_buffer.c")).is_ok() {
            let preloaded = format!("{library} {}", std::env::var("LD_PRELOAD").unwrap_or_default());
            for step in &mut self.steps {
                step.compiler.tool.environment.push(("LD_PRELOAD".into(), preloaded.clone().into()));
            }
        }
    }

    /// The compiler of a step, once the objects that it links are made. A file that does not compile is left out.
    pub fn prepare(&self, step: &Step) -> Compiler {
        let mut compiler = step.compiler.clone();
        for member in step.members.iter().map(|member| &self.steps[*member]) {
            let Compiler { tool, arguments, arguments_for_lines, .. } = &member.compiler;
            if [arguments, arguments_for_lines].into_iter().any(|arguments| tool.run(arguments, b"").is_err()) {
                let is_other = |word: &String| !member.outputs.iter().any(|output| output == Path::new(word));
                compiler.arguments.retain(is_other);
                compiler.arguments_for_lines.retain(is_other);
            }
        }
        compiler
    }

    /// Two places for the next step to write, so that its runs with and without line tables can overlap.
    fn next_outputs(&self, extension: &str) -> [PathBuf; 2] {
        ["plain", "lines"].map(|kind| self.scratch.path().join(format!("{}-{kind}{extension}", self.steps.len())))
    }
}

fn description(path: &Path) -> Result<PathBuf, Problem> {
    let found = path.metadata().map_err(|error| Problem::in_file(path, format!("cannot read it: {error}")))?;
    if !found.is_dir() {
        return Ok(path.into());
    }
    let candidates = [path.join(DATABASE), path.join(MANIFEST), path.join("build").join(DATABASE)];
    candidates.into_iter().find(|file| file.is_file()).ok_or_else(|| {
        let advice =
            "CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson always, and `bear -- make` for Make";
        Problem::in_file(path, format!("it holds no {MANIFEST} and no {DATABASE}; {advice}"))
    })
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into()
}
