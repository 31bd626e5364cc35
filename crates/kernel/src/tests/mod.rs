//! The kernel is handed steps of each kind, right and wrong.

mod certificates;
mod goals;
mod loops;
mod values;
mod witnesses;

use super::*;
use llrefine_clock::Instant;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Inst, Module};
use llrefine_sem::{Cut, Lane, Mem, Point, Side, Stop};
use llrefine_solver::{Config, Effort};
use std::time::Duration;

/// The same steps for every loop. It also offers every value, branch and state of the target wherever it is asked.
struct Script {
    cut: &'static str,
    moves: Vec<Move>,
    relation: fn(&mut Workbench, &Summary) -> Relation,
}

impl Default for Script {
    fn default() -> Script {
        Script { cut: "head", moves: Vec::new(), relation: |_, _| Relation::default() }
    }
}

/// All that can be named, and some things that are not there.
fn everything(x: &Position) -> Vec<Candidate> {
    let results = (0..=x.target.run.steps.len()).map(|step| Candidate::Result { step, lane: 0 });
    let arguments = (0..=x.target.run.arguments.len()).map(|argument| Candidate::Argument { argument, lane: 0 });
    let others = [
        Candidate::Branch { negated: true },
        Candidate::Branch { negated: false },
        Candidate::Stored { instance: 7, invariant: 0 },
        Candidate::Constant(0),
    ];
    results.chain(arguments).chain(others).collect()
}

impl<'a> Hints<'a> for Script {
    fn begin(&mut self) {}

    fn keeps_poison(&self) -> bool {
        false
    }

    fn lanes(&mut self, x: &mut Position<'_, 'a>, _: &Inst, _: usize, _: Lane, _: bool) -> Vec<Candidate> {
        everything(x)
    }

    fn conditions(&mut self, x: &mut Position<'_, 'a>, _: &Inst, _: Lane) -> Vec<Candidate> {
        everything(x)
    }

    fn marks(&mut self, x: &mut Position<'_, 'a>, _: Junction) -> Vec<usize> {
        (0..=x.target.marks.len()).collect()
    }

    fn compares(&mut self, _: Mem, _: Mem) -> bool {
        true
    }

    fn cut(&mut self, x: &mut Position<'_, 'a>, _: LoopId) -> BlockId {
        BlockId(x.frame.function.blocks.iter().position(|block| &*block.name == self.cut).unwrap() as u32)
    }

    fn next_move(&mut self, _: &mut Position<'_, 'a>, site: Site) -> Move {
        self.moves.get(site.moves.len()).copied().unwrap_or(Move::Stop)
    }

    fn relation(&mut self, x: &mut Position<'_, 'a>, summary: &Summary<'a>, _: &Cut, _: &Point) -> Relation {
        (self.relation)(&mut x.w, summary)
    }
}

pub(crate) fn tools() -> Tools {
    let minute = Duration::from_secs(60);
    Tools { solver: Config::default(), rewrite: true, deadline: Instant::now() + minute, query_timeout: minute }
}

fn parse(text: &str) -> Module {
    llrefine_ir::parse::parse(text).unwrap().module
}

fn sides(module: &Module) -> [Side<'_>; 2] {
    ["src", "tgt"].map(|name| Side { module, function: module.function(name).unwrap() })
}

fn goal(module: &Module) -> Goal<'_> {
    let [source, target] = sides(module);
    Goal::new(source, target, Mode::default()).unwrap()
}

/// The text of a source, followed by the target that these replacements make of it.
fn with_target(source: &str, edits: &[(&str, &str)]) -> String {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "there is no `{old}`");
        text.replace(old, new)
    };
    source.to_owned() + &edits.iter().fold(source.replace("@src", "@tgt"), edit)
}

/// The certificate of a proof by matching, or why there is none.
fn prove(text: &str, mut script: Script) -> Result<Certificate, String> {
    let module = parse(text);
    let mut session = Session::new(&goal(&module), Encoding::default(), Detail::Coarse, None, &tools()).unwrap();
    match session.encode_source(&mut script, Effort::Brief).map(|()| session.discharge(Effort::Full)) {
        Ok(Ok(Shown::Theorem(_))) => Ok(session.certificate()),
        Ok(Err(Unproved { obligation: Some(obligation), finding: Finding::Possible })) => {
            Err(format!("{:?}", obligation.topic))
        }
        Err(Stop::GaveUp(why)) => Err(why),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn proves(text: &str, script: Script) {
    assert_eq!(prove(text, script).err(), None);
}

#[track_caller]
fn fails(text: &str, script: Script, why: &str) {
    let answer = prove(text, script).expect_err("a wrong proof was accepted");
    assert!(answer.contains(why), "{answer}");
}
