//! Finds a recent Z3: the one the user names, else the system's, else a pinned one fetched into a per-user folder.

use crate::Target;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

/// The oldest release that the `z3` crate supports.
pub const OLDEST: &str = "4.13.3";

/// The release of the Z3 authors' `z3-solver` wheel that is fetched.
const PINNED: &str = "4.16.0.0";

/// System, processor, wheel platform and SHA-256 of each pinned wheel.
const WHEELS: [[&str; 4]; 4] = [
    ["linux", "x86_64", "manylinux_2_27_x86_64", "afae2551f795670f0522cfce82132d129c408a2694adff71eb01ba0f2ece44f9"],
    ["linux", "aarch64", "manylinux_2_38_aarch64", "358648c3b5ef82b9ec9a25711cf4fc498c7881f03a9f4a2ea6ffa9304ca65d94"],
    ["macos", "x86_64", "macosx_15_0_x86_64", "e292df40951523e4ecfbc8dee549d93dee00a3fe4ee4833270d19876b713e210"],
    ["macos", "aarch64", "macosx_15_0_arm64", "cc52843cfdd3d3f2cd24bedc62e71c18af8c8b7b23fb05e639ab60b01b5f8f2f"],
];

pub struct Z3 {
    /// The shared library, by its absolute path.
    pub library: PathBuf,
    /// The folder of headers.
    pub include: PathBuf,
}

pub fn z3(target: &Target) -> Result<Z3, String> {
    println!("cargo::rerun-if-env-changed=LLREFINE_Z3_DIR");
    if let Some(root) = env::var_os("LLREFINE_Z3_DIR") {
        let root = Path::new(&root);
        return under(root, target).ok_or(format!("LLREFINE_Z3_DIR: no Z3 library and headers in {}", root.display()));
    }
    system(target).map_or_else(|| pinned(target), Ok)
}

fn at(libraries: &Path, include: &Path, target: &Target) -> Option<Z3> {
    let library = libraries.join(if target.os == "macos" { "libz3.dylib" } else { "libz3.so" });
    let complete = library.is_file() && include.join("z3_api.h").is_file();
    complete.then_some(Z3 { library: std::path::absolute(library).ok()?, include: include.to_owned() })
}

fn under(root: &Path, target: &Target) -> Option<Z3> {
    ["lib", "bin"].iter().find_map(|libraries| at(&root.join(libraries), &root.join("include"), target))
}

fn system(target: &Target) -> Option<Z3> {
    let ask = |question: &str| {
        let output = Command::new("pkg-config").args([question, "z3"]).output().ok()?;
        output.status.success().then(|| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()))
    };
    ask(&format!("--atleast-version={OLDEST}"))?;
    let (libraries, include) = (ask("--variable=libdir")?, ask("--variable=includedir")?);
    at(&libraries, &include, target).or_else(|| at(&libraries, &include.join("z3"), target))
}

fn pinned(target: &Target) -> Result<Z3, String> {
    let [.., platform, hash] = WHEELS
        .iter()
        .find(|[os, arch, ..]| *os == target.os && *arch == target.arch)
        .ok_or(format!("no recent Z3 is installed, and none is pinned for {} on {}", target.os, target.arch))?;
    let home = data_folder()?;
    let root = home.join(format!("z3-{PINNED}-{platform}"));
    if let Some(z3) = under(&root, target) {
        return Ok(z3);
    }
    // Builds may run side by side, so each unpacks on its own and the folder appears whole.
    let staging = home.join(format!("staging-{}", process::id()));
    let fetched = fetch(&staging, platform, hash).and_then(|unpacked| {
        fs::rename(unpacked, &root).map_err(|error| format!("cannot create {}: {error}", root.display()))
    });
    let _ = fs::remove_dir_all(&staging);
    under(&root, target).ok_or_else(|| fetched.err().unwrap_or(format!("no Z3 library in {}", root.display())))
}

/// A folder for data, not a cache: an installed binary goes on needing what is put there.
fn data_folder() -> Result<PathBuf, String> {
    let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let data = data.or_else(|| Some(PathBuf::from(env::var_os("HOME")?).join(".local/share")));
    Ok(data.ok_or("neither XDG_DATA_HOME nor HOME is set, so there is nowhere to keep Z3")?.join("llrefine"))
}

/// Has pip download the wheel, check its hash and unpack it. Gives the folder that holds `lib` and `include`.
fn fetch(staging: &Path, platform: &str, hash: &str) -> Result<PathBuf, String> {
    let (requirements, unpacked) = (staging.join("requirements.txt"), staging.join("wheel"));
    fs::create_dir_all(staging)
        .and_then(|()| fs::write(&requirements, format!("z3-solver=={PINNED} --hash=sha256:{hash}\n")))
        .map_err(|error| format!("cannot write to {}: {error}", staging.display()))?;
    let output = Command::new("python3")
        .args(["-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--no-user", "--only-binary=:all:"])
        .args(["--require-hashes", "--platform", platform, "--target"])
        .arg(&unpacked)
        .arg("--requirement")
        .arg(&requirements)
        .env("PIP_REQUIRE_VIRTUALENV", "false")
        .output()
        .map_err(|error| format!("no recent Z3 is installed, and python3 cannot be run to fetch one: {error}"))?;
    if !output.status.success() {
        return Err(format!("pip could not fetch Z3 {PINNED}:\n{}", String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(unpacked.join("z3"))
}
