//! `llrefine merge`.

use super::Exit;
use super::args::OutputArgs;
use super::output::Output;
use crate::driver::read_unicode;
use crate::report::{Problem, Report, SCHEMA, merge};
use crate::worker::Stop;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Reports written with --format json
    #[arg(required = true, value_name = "RESULT.json")]
    files: Vec<PathBuf>,
    /// Keep what the reports' own baseline said of each result, instead of judging it afresh
    #[arg(long, conflicts_with = "baseline")]
    as_judged: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let reports = args.files.iter().map(|path| Ok((path.to_string_lossy().into_owned(), read(path)?)));
    let Report { results, errors, skipped, stopped, interrupted, has_baseline, .. } =
        merge(reports.collect::<Result<_, Problem>>()?)?;
    let mut output = Output::open(&args.output, &Stop::default())?;
    let has_baseline = output.report.has_baseline || (has_baseline && args.as_judged);
    output.report = Report { skipped, stopped, interrupted, has_baseline, ..Report::default() };
    errors.into_iter().for_each(|error| output.error(error));
    for mut entry in results {
        if !args.as_judged {
            (entry.baseline, entry.new_to_baseline) = (None, false);
        }
        output.push(entry);
    }
    if output.is_empty() {
        output.error(Problem::new("nothing to check: the reports hold no result"));
    }
    output.finish()
}

fn read(path: &Path) -> Result<Report, Problem> {
    let report: Report = serde_json::from_str(&read_unicode(path)?)
        .map_err(|error| Problem::in_file(path, format!("not a report: {error}")))?;
    if report.schema != SCHEMA {
        return Err(Problem::in_file(
            path,
            format!("it has schema {}, and this llrefine reads {SCHEMA}", report.schema),
        ));
    }
    Ok(report)
}
