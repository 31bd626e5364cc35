//! The fuzzer's command line.

use clap::Parser;
use llrefine_fuzzer::{Findings, Fuzzer};
use std::path::PathBuf;
use std::process::ExitCode;

/// Holds the verdicts of an llrefine binary against the reference interpreter. Exits with 1 if it calls a wrong pair
/// correct, or breaks.
#[derive(Parser)]
struct Args {
    /// The binary to test
    llrefine: PathBuf,
    /// How many pairs to try
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    pairs: u64,
    /// The first pair's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Make some of the targets with this opt
    #[arg(long, value_name = "PATH")]
    opt: Option<PathBuf>,
    /// Keep the counts so far in DIR, with one small pair of each kind that went wrong
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn save(findings: &Findings, folder: &std::path::Path) -> std::io::Result<()> {
    for (title, kinds) in findings.groups() {
        std::fs::create_dir_all(folder.join(title))?;
        for (change, kind) in kinds {
            kind.files.save(&folder.join(title), &change.replace('!', "metadata ").replace([' ', '.'], "-"))?;
        }
    }
    std::fs::write(folder.join("summary.txt"), findings.to_string())
}

fn main() -> ExitCode {
    let Args { llrefine, pairs, seed, opt, save: folder } = Args::parse();
    let report = |findings: &Findings| folder.iter().try_for_each(|folder| save(findings, folder));
    match (Fuzzer { llrefine, opt }).run(seed..seed.saturating_add(pairs), report) {
        Ok(findings) => {
            print!("{findings}");
            ExitCode::from(u8::from(!findings.wrongly_correct.is_empty() || !findings.broken.is_empty()))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
