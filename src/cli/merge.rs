//! `llrefine merge`.

use super::Exit;
use super::args::OutputArgs;
use super::output::Output;
use crate::report::{Problem, Report, SCHEMA, merge};
use crate::worker::Stop;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Reports written with --format json
    #[arg(required = true, value_name = "RESULT.json")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let reports = args.files.iter().map(|path| Ok((path.to_string_lossy().into_owned(), read(path)?)));
    let Report { results, errors, skipped, stopped, interrupted, .. } =
        merge(reports.collect::<Result<_, Problem>>()?)?;
    let mut output = Output::open(&args.output, &Stop::default())?;
    output.report = Report { skipped, stopped, interrupted, ..Report::default() };
    errors.into_iter().for_each(|error| output.error(error));
    for mut entry in results {
        entry.baseline = None;
        output.push(entry);
    }
    if output.is_empty() {
        output.error(Problem::new("nothing to check: the reports hold no result"));
    }
    output.finish()
}

fn read(path: &Path) -> Result<Report, Problem> {
    let bytes = std::fs::read(path).map_err(|error| Problem::in_file(path, format!("cannot read it: {error}")))?;
    let report: Report =
        serde_json::from_slice(&bytes).map_err(|error| Problem::in_file(path, format!("not a report: {error}")))?;
    if report.schema != SCHEMA {
        return Err(Problem::in_file(
            path,
            format!("it has schema {}, and this llrefine reads {SCHEMA}", report.schema),
        ));
    }
    Ok(report)
}
