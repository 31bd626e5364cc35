//! The command line, run as users run it.

mod audit;
mod author;
mod build;
mod capture;
mod certificates;
mod formats;
mod gate;
mod limits;
mod lint;
mod lit;
mod logs;
mod modules;
mod newer;
mod passes;
mod reduce;
mod rules;
mod run;
mod scale;
mod stored;
mod test;
mod verify;
mod workers;

use serde_json::Value;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_llrefine");

/// Bodies of a function of `i8 %x`. `RIGHT` refines `DOUBLE`, and `WRONG` does not.
const DOUBLE: &str = "%r = mul i8 %x, 2";
const RIGHT: &str = "%r = shl i8 %x, 1";
const WRONG: &str = "%r = shl nsw i8 %x, 1";

/// Four lines.
fn function(name: &str, body: &str) -> String {
    format!("define i8 @{name}(i8 %x) {{\n  {body}\n  ret i8 %r\n}}\n")
}

fn pair(suffix: &str, target: &str) -> String {
    function(&format!("src{suffix}"), DOUBLE) + &function(&format!("tgt{suffix}"), target)
}

/// A folder to run in, with a cache of its own.
struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Sandbox {
    fn new(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A text that starts with `#!` becomes a program.
    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
        if text.starts_with("#!") {
            std::fs::set_permissions(self.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let path = format!("{}:{}", PROGRAM.rsplit_once('/').unwrap().0, std::env::var("PATH").unwrap());
        command.current_dir(self.0.path()).env("LLREFINE_CACHE", self.path("cache")).env("PATH", path);
        command
    }

    /// Runs a shell command, with llrefine on PATH.
    fn sh(&self, script: &str) -> Ran {
        let output = self.command("bash").args(["-c", script]).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
    }

    fn run(&self, arguments: &str) -> Ran {
        self.sh(&format!("llrefine {arguments}"))
    }

    fn json(&self, arguments: &str) -> Ran {
        self.run(&format!("{arguments} --format json"))
    }
}

impl Ran {
    #[track_caller]
    fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Ran {
        assert!(self.out.contains(text) || self.err.contains(text), "no `{text}` in\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn report(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON:\n{}\n{}", self.out, self.err))
    }

    /// These fields of each result, as one text a result.
    #[track_caller]
    fn fields(&self, names: &[&str]) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let row = |result: &Value| names.iter().map(|name| text(&result[name])).collect::<Vec<_>>().join(" ");
        self.report()["results"].as_array().unwrap().iter().map(row).collect()
    }

    #[track_caller]
    fn verdicts(&self) -> Vec<String> {
        self.fields(&["function", "verdict"])
    }
}
