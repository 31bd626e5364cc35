//! A certificate on disk: a folder with the two modules, the steps, and the queries. See docs/certificates.md.

use crate::driver::{files_under, read_ir, read_unicode};
use crate::report::{Location, Problem, json};
use crate::verify::{Certificate, Proof, Query};
use llrefine_ir::Name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The version of the format.
const VERSION: u32 = 1;

pub const MODULES: [&str; 2] = ["source.ll", "target.ll"];
const STEPS: &str = "steps.json";
/// Starts the name of a folder that is being written, or that a stopped worker left behind.
const UNFINISHED: &str = ".writing-";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Steps {
    version: u32,
    source: Subject,
    target: Subject,
    rewrite: bool,
    certificate: Arc<Certificate>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Subject {
    function: Name,
    /// Of the module's lines. It only makes for a clearer message: the proof is checked against the module as it is.
    blake3: String,
}

/// The one field that every version has.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

fn digest(text: &str) -> String {
    blake3::hash(text.lines().collect::<Vec<_>>().join("\n").as_bytes()).to_hex().to_string()
}

/// Writes the proof's folder into `parent`, all at once. Its name is that of the function and a digest of the theorem.
pub fn save(parent: &Path, proof: &Proof, queries: &[Query]) -> io::Result<PathBuf> {
    let [source, target] =
        [0, 1].map(|side| Subject { function: proof.functions[side].clone(), blake3: digest(&proof.modules[side]) });
    let theorem = digest(&json(&(&source, &target, proof.steps.mode)));
    let name: String =
        source.function.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let steps = Steps { version: VERSION, source, target, rewrite: proof.rewrite, certificate: proof.steps.clone() };

    let scratch = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(parent)?;
    let draft = scratch.path().join("draft");
    std::fs::create_dir(&draft)?;
    MODULES.iter().zip(&proof.modules).try_for_each(|(file, text)| std::fs::write(draft.join(file), text))?;
    std::fs::write(draft.join(STEPS), json(&steps))?;
    for (number, Query { kind, script }) in queries.iter().enumerate() {
        std::fs::write(draft.join(format!("{kind}-{:04}.smt2", number + 1)), script)?;
    }
    let folder = parent.join(format!("{name}-{}", &theorem[..12]));
    // An earlier run, or another worker, may have saved a proof of the same theorem.
    let _ = std::fs::rename(&folder, scratch.path().join("replaced"));
    std::fs::rename(&draft, &folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
    Ok(folder)
}

/// The certificates at or under `root`. A folder with any of a certificate's files is one, so that none that has lost
/// a file goes unnoticed.
pub fn find(root: &Path) -> Result<BTreeSet<PathBuf>, Problem> {
    let is_ours = |file: &&PathBuf| MODULES.iter().chain([&STEPS]).any(|name| file.ends_with(name));
    let mut files = files_under(root, &["ll", "json"])?;
    files.retain(|file| !file.iter().any(|part| part.to_string_lossy().starts_with(UNFINISHED)));
    Ok(files.iter().filter(is_ours).filter_map(|file| Some(file.parent()?.to_path_buf())).collect())
}

pub fn load(folder: &Path) -> Result<Proof, Problem> {
    let file = folder.join(STEPS);
    let text = read_unicode(&file)?;
    let damaged = |error: serde_json::Error| {
        let place = Location::line(&file.to_string_lossy(), error.line() as u32);
        Problem::at(place, format!("the certificate is damaged: {error}"))
    };
    let Versioned { version } = serde_json::from_str(&text).map_err(damaged)?;
    if version != VERSION {
        let why = format!("the certificate has version {version}, and this llrefine reads version {VERSION}");
        return Err(Problem::in_file(&file, why));
    }
    let Steps { source, target, rewrite, certificate, .. } = serde_json::from_str(&text).map_err(damaged)?;
    let module = |name: &str, subject: &Subject| {
        let text = read_ir(&folder.join(name))?;
        if digest(&text) != subject.blake3 {
            return Err(Problem::in_file(folder.join(name), "the module has changed since the certificate was made"));
        }
        Ok(text)
    };
    let modules = [module(MODULES[0], &source)?, module(MODULES[1], &target)?];
    Ok(Proof { modules, functions: [source.function, target.function], rewrite, steps: certificate })
}
