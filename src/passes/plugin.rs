//! Builds plugin.cpp against the LLVM of the user's own `opt` or `clang`, and keeps it for later runs.

use super::compiler::{Compiler, Driver};
use crate::driver::{Key, Tool, user_cache_folder};
use crate::report::Problem;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const SOURCE: &str = include_str!("plugin.cpp");
/// A C++ compiler prints nothing while it works.
const BUILD_TIME: Duration = Duration::from_secs(900);

/// A plugin that one compiler is known to load.
#[derive(Clone)]
pub struct Plugin(PathBuf);

impl Plugin {
    pub fn for_compiler(compiler: &Compiler) -> Result<Plugin, Problem> {
        let (tool, name) = (&compiler.tool, compiler.tool.path.display());
        let empty_run: &[&str] = match compiler.driver {
            Driver::Opt => &["-passes=verify", "-disable-output"],
            Driver::Clang => &["-x", "ir", "-S", "-emit-llvm", "-o", "-", "-"],
            Driver::Linker | Driver::Rustc => return Err(Problem::new("only opt and clang load it")),
        };
        let config =
            tool.beside("llvm-config").ok_or(Problem::new(format!("there is no llvm-config beside {name}")))?;
        let plugin = Plugin(built_with(&config)?);
        let arguments = [empty_run.iter().map(|word| word.to_string()).collect(), vec![plugin.option(compiler.driver)]];
        tool.run(&arguments.concat(), b"")?;
        Ok(plugin)
    }

    /// The same command, with the plugin loaded. Once the optimizer is done, it has LLVM print after the `back_end` passes.
    pub(super) fn loaded_into(&self, compiler: &Compiler, back_end: &[String]) -> Compiler {
        let mut compiler = compiler.clone();
        compiler.arguments.push(self.option(compiler.driver));
        compiler.tool.environment.push(("LLREFINE_BACK_END".into(), back_end.join(",").into()));
        compiler
    }

    fn option(&self, driver: Driver) -> String {
        format!("{}={}", if driver == Driver::Opt { "-load-pass-plugin" } else { "-fpass-plugin" }, self.0.display())
    }
}

/// The library for the LLVM that this `llvm-config` describes. It is not kept with the results, which may be shared.
fn built_with(config: &Tool) -> Result<PathBuf, Problem> {
    let ask = |question: &[&str]| config.run(question, b"").map(|answer| String::from_utf8_lossy(&answer).into_owned());
    let flags = ask(&["--cxxflags"])?;
    // A developer rebuilds LLVM in place, under the same version.
    let libraries = Path::new(ask(&["--libdir"])?.trim()).read_dir().into_iter().flatten().flatten();
    let libraries = libraries.filter(|file| file.file_name().to_string_lossy().starts_with("libLLVM"));
    let rebuilt: Option<SystemTime> = libraries.filter_map(|file| file.path().metadata().ok()?.modified().ok()).max();
    let key = Key::of((SOURCE, ask(&["--version"])?, &flags, rebuilt));
    let folder = user_cache_folder().ok_or(Problem::new("there is no cache folder to keep it in"))?.join("plugins");
    let library = folder.join(format!("{}.so", &key.hex()[..32]));
    if !library.exists() {
        let cannot_keep = |error: std::io::Error| Problem::in_file(&folder, format!("cannot write there: {error}"));
        let work =
            std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempdir_in(&folder)).map_err(cannot_keep)?;
        let fresh = work.path().join("plugin.so");
        compile(config, &flags, &fresh)?;
        std::fs::rename(fresh, &library).map_err(cannot_keep)?;
    }
    Ok(library)
}

fn compile(config: &Tool, flags: &str, output: &Path) -> Result<(), Problem> {
    // A symbol that the compiler lacks must stop the plugin from loading, and not crash a pass later.
    let linking = if cfg!(target_os = "macos") { "-Wl,-undefined,dynamic_lookup" } else { "-Wl,-z,now" };
    let output = output.to_string_lossy();
    let ours = ["-O1", "-w", "-fPIC", "-shared", linking, "-x", "c++", "-", "-o", &output];
    let arguments: Vec<_> = flags.split_whitespace().chain(ours).collect();
    let compiler = config.beside("clang++").unwrap_or_else(|| Tool { path: "c++".into(), ..config.clone() });
    Tool { patience: BUILD_TIME, ..compiler }.run(&arguments, SOURCE.as_bytes()).map(drop)
}
