//! Every reader gets damaged text, and must end without a panic or a stack overflow.
//! Set `LLREFINE_LONG` for many more, or `LLREFINE_SEEDS=FIRST..END` for those of your choice.

mod readers;

use crate::seeds::{pick, seeds};
use llrefine_num::Rng;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// A reader that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// That of a main thread.
const STACK: usize = 8 << 20;

const ODDITIES: [&str; 24] = [
    "0 ",
    "-1,",
    "é",
    "i1 ",
    "i0 ",
    "4294967296 ",
    "18446744073709551616",
    "%0 ",
    "undef ",
    "0x",
    "void ",
    "\"",
    "\r",
    "\0",
    "\u{a0}",
    "\n",
    "[[",
    "]]",
    "{{",
    "@",
    "!",
    "#",
    "\\",
    "=",
];

const MODULES: [&str; 3] =
    [include_str!("../parse/modern.ll"), include_str!("../parse/old.ll"), include_str!("../parse/debug.ll")];
const TEST: &str = include_str!("checks.ll");

fn pieces(text: &str, by_line: bool) -> Vec<&str> {
    text.split_inclusive(|letter| letter == '\n' || !by_line && " ,()\"*[]:".contains(letter)).collect()
}

fn damaged(samples: &[String], seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let mut text = pick(&mut rng, samples).clone();
    for _ in 0..=rng.below(3) {
        let by_line = rng.below(4) == 0;
        let (mut own, other) = (pieces(&text, by_line), pieces(pick::<String>(&mut rng, samples), by_line));
        own.push("");
        let (at, other) = (rng.below(own.len() as u64) as usize, *pick(&mut rng, &other));
        let half = own[at].chars().take(rng.below(12) as usize).collect::<String>();
        match rng.below(32) {
            0 => own.truncate(at),
            1 => _ = own.splice(at..at, vec![own[at]; if by_line { 20 } else { 3000 }]),
            2..=7 => own[at] = "",
            8..=15 => own[at] = other,
            16..=20 => own.insert(at, other),
            21..=24 => own[at] = &half,
            25..=28 => own.insert(at, ODDITIES[rng.below(ODDITIES.len() as u64) as usize]),
            _ => own[at] = ODDITIES[rng.below(ODDITIES.len() as u64) as usize],
        }
        text = own.concat();
    }
    text
}

/// `read` says whether it made anything of the text. Some mutants must be of use, and some not.
fn fuzz(name: &str, samples: Vec<String>, [quick, long]: [u64; 2], read: fn(&str) -> bool) {
    assert!(samples.iter().any(|sample| read(sample)), "no sample is read");
    let (seeds, (sender, answers)) = (seeds(quick, long), mpsc::channel());
    let (all, texts) = (seeds.clone(), samples.clone());
    let work = move || all.into_iter().try_for_each(|seed| sender.send(read(&damaged(&texts, seed))));
    std::thread::Builder::new().stack_size(STACK).spawn(work).unwrap();
    let is_accepted = |seed: &u64| {
        answers.recv_timeout(PATIENCE).unwrap_or_else(|why| {
            let path = format!("{}/{name}-{seed}.txt", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, damaged(&samples, *seed)).unwrap();
            panic!("{} on {path}", if why == RecvTimeoutError::Timeout { "a hang" } else { "a panic" })
        })
    };
    let (accepted, count) = (seeds.clone().filter(is_accepted).count(), seeds.count());
    println!("{name}: {accepted} of {count} mutants were accepted");
    assert!((count / 50..count).contains(&accepted));
}

#[test]
fn modules_print_what_reads_back() {
    fuzz("modules", MODULES.map(String::from).into(), [3000, 1_000_000], readers::modules);
}

#[test]
fn rules() {
    let files =
        [include_str!("../../../corpus/rules/instructions.opt"), include_str!("../../../corpus/rules/analyses.opt")];
    let rules =
        files.iter().flat_map(|file| file.split("Name:")).filter_map(|rule| Some(rule.split_once('\n')?.1.into()));
    fuzz("rules", rules.filter(|rule: &String| !rule.is_empty()).collect(), [3000, 1_000_000], readers::rules);
}

#[test]
fn documents() {
    let samples = include_str!("documents.txt").split("\n~~~~~~~~\n").chain([TEST]).map(String::from).collect();
    fuzz("documents", samples, [500, 300_000], readers::documents);
}

#[test]
fn logs() {
    let module = tempfile::Builder::new().suffix(".ll").tempfile().unwrap();
    std::fs::write(module.path(), TEST).unwrap();
    let log = |flags: &[&str]| {
        let mut command = std::process::Command::new("opt-22");
        command.args(["-disable-output", "-passes=instcombine,simplifycfg"]).args(flags).arg(module.path());
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    let samples = [
        &["-print-changed"][..],
        &["-print-changed", "-print-module-scope"],
        &["-print-before-all", "-print-after-all"],
    ];
    fuzz("logs", samples.map(log).into(), [1000, 500_000], readers::logs);
}

#[test]
fn run_and_check_lines() {
    fuzz("checks", vec![TEST.into()], [2000, 1_000_000], readers::checks);
}
