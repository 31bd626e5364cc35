//! The checker is handed certificates, right and wrong.

use super::*;
use llrefine_ir::analysis::{LoopId, Nest};
use llrefine_ir::{BlockId, Inst};
use llrefine_sem::{Cut, Event, Exec, Lane, Mem, Point, Precision, State, Stop, World};
use llrefine_solver::{Config, Effort, Solver};
use llrefine_term::Term;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The same certificate for every loop.
struct Script {
    cut: &'static str,
    moves: Vec<Move>,
    relation: fn(&mut World, &Summary) -> Relation,
    /// Offers every value of the target for every value of the source.
    offers: Vec<Lane>,
}

impl<'a> Advisor<'a> for Script {
    fn begin(&mut self) {}

    fn keeps_poison(&self) -> bool {
        false
    }

    fn lanes(&mut self, x: &mut Exec<'a, '_>, _: &Inst, lane: Lane, _: bool) -> Vec<Lane> {
        self.offers.iter().copied().filter(|led| x.w.t.width(led.bits) == x.w.t.width(lane.bits)).collect()
    }

    fn conditions(&mut self, _: &mut Exec<'a, '_>, _: &Leader<'a>, _: &Inst, _: Lane) -> Vec<Lane> {
        Vec::new()
    }

    fn took(&mut self, _: Lane, _: Lane) {}

    fn states(&mut self, _: &mut Exec<'a, '_>, leader: &Leader<'a>, _: Result<BlockId, &Event>) -> Vec<State> {
        leader.marks.iter().map(|mark| mark.state.clone()).collect()
    }

    fn compares(&mut self, _: Mem, _: Mem) -> bool {
        true
    }

    fn cut(&mut self, x: &Exec<'a, '_>, _: LoopId) -> BlockId {
        BlockId(x.frame().function.blocks.iter().position(|block| &*block.name == self.cut).unwrap() as u32)
    }

    fn next_move(&mut self, _: &mut Exec<'a, '_>, _: &mut Prover, _: &Leader<'a>, site: Site) -> Move {
        self.moves.get(site.moves.len()).copied().unwrap_or(Move::Stop)
    }

    fn relation(&mut self, x: &mut Exec<'a, '_>, summary: &Summary<'a>, _: &Cut, _: &Point) -> Relation {
        (self.relation)(x.w, summary)
    }
}

const IN_STEP: Move = Move::Pair { era: 1, steps: 1 };

fn links(links: &[Link]) -> Relation {
    Relation { links: links.to_vec(), ..Relation::default() }
}

fn lockstep() -> Script {
    let relation = |_: &mut World, _: &Summary| links(&[Link::Slot(0), Link::Slot(1)]);
    Script { cut: "head", moves: vec![IN_STEP], relation, offers: Vec::new() }
}

/// A loop that sums, with every other iteration taking a side path. `edits` make the target of it.
fn pair(edits: &[(&str, &str)]) -> String {
    let source = "define i8 @src(i8 noundef %n) {
        entry:
          br label %head
        head:
          %i = phi i8 [ 0, %entry ], [ %next, %latch ]
          %sum = phi i8 [ 0, %entry ], [ %more, %latch ]
          %odd = trunc i8 %i to i1
          br i1 %odd, label %side, label %latch
        side:
          br label %latch
        latch:
          %more = add i8 %sum, %i
          %next = add i8 %i, 1
          %done = icmp eq i8 %i, %n
          br i1 %done, label %exit, label %head
        exit:
          ret i8 %sum
        }\n";
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old));
        text.replace(old, new)
    };
    source.to_owned() + &edits.iter().fold(source.replace("@src", "@tgt"), edit)
}

/// "proved", or why not.
fn check(text: &str, mut script: Script) -> String {
    let module = llrefine_ir::parse::parse(text).unwrap().module;
    let program = |name| {
        let function = module.function(name).unwrap();
        Program { module: &module, function, nest: Rc::new(Nest::new(function)), inlined: Default::default() }
    };
    let precision =
        Precision { undef_arguments: true, undef_environment: true, poison_inputs: true, ..Precision::default() };
    let (w, minute) = (World::new(&module.layout, precision, true), Duration::from_secs(60));
    let prover = Prover::new(Solver::new(Config::default()), Instant::now() + minute, minute);
    let mut session = Session::new(w, Pair { source: program("src"), target: program("tgt") }, None, prover).unwrap();
    script.offers = session.leader.run.steps.iter().map(|step| step.value[0]).collect();
    match session.follow(&mut script, Effort::Brief).map(|()| session.discharge(Reach::Whole, Effort::Full)) {
        Ok(Ok(Shown::Proof(_))) => "proved".into(),
        Ok(Err((Some(duty), Finding::Possible))) => format!("{:?}", duty.topic),
        Err(Stop::GaveUp(why)) => why,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn fails(text: &str, script: Script, why: &str) {
    let answer = check(text, script);
    assert!(answer.contains(why), "{answer}");
}

#[test]
fn a_right_certificate_is_a_proof() {
    assert_eq!(check(&pair(&[("add i8 %sum, %i", "add i8 %i, %sum")]), lockstep()), "proved");
}

#[test]
fn a_cut_must_break_every_cycle() {
    fails(&pair(&[]), Script { cut: "side", ..lockstep() }, "does not break every cycle");
}

#[test]
fn every_loop_of_the_target_must_be_paired() {
    fails(&pair(&[]), Script { moves: vec![Move::Step; 3], ..lockstep() }, "Arrives { era: 1, again: false }");
    fails(&pair(&[]), Script { moves: vec![Move::Finish], ..lockstep() }, "Arrives { era: 1, again: false }");
}

#[test]
fn the_source_must_move_whenever_the_target_does() {
    fails(&pair(&[]), Script { moves: vec![Move::Pair { era: 1, steps: 0 }], ..lockstep() }, "must be matched");
    fails(&pair(&[]), Script { moves: vec![Move::Pair { era: 1, steps: 2 }], ..lockstep() }, "again: true");
}

#[test]
fn a_relation_may_not_ignore_poison() {
    let flagged = pair(&[("add i8 %sum, %i", "add nsw i8 %sum, %i")]);
    fails(&flagged, lockstep(), "Link { era: 1, slot: 1, again: true }");
    let bits_alone =
        |_: &mut World, summary: &Summary| links(&[Link::Slot(0), Link::Formula(summary.unknowns[1].plain)]);
    fails(&flagged, Script { relation: bits_alone, ..lockstep() }, "Link { era: 1, slot: 1, again: true }");
}

#[test]
fn a_relation_must_hold_on_entry() {
    fails(&pair(&[("%sum = phi i8 [ 0,", "%sum = phi i8 [ 1,")]), lockstep(), "Link { era: 1, slot: 1, again: false }");
}

#[test]
fn a_false_claim_cannot_prove_itself() {
    let absurd = |_: &mut World, _: &Summary| Relation {
        claims: vec![Claim::Holds { condition: Term::FALSE, unless: None }],
        ..links(&[Link::Own, Link::Own])
    };
    fails(&pair(&[("ret i8 %sum", "ret i8 7")]), Script { relation: absurd, ..lockstep() }, "Claim");
    let only_at_first = |w: &mut World, summary: &Summary| Relation {
        claims: vec![Claim::Holds { condition: w.t.is_zero(summary.unknowns[1].plain), unless: None }],
        ..links(&[Link::Slot(0), Link::Own])
    };
    fails(&pair(&[("ret i8 %sum", "ret i8 0")]), Script { relation: only_at_first, ..lockstep() }, "Claim");
}

#[test]
fn a_claim_may_speak_only_of_the_head() {
    let of_an_iteration = |_: &mut World, summary: &Summary| Relation {
        claims: vec![Claim::Holds { condition: summary.head.lanes[0].poison, unless: None }],
        ..links(&[Link::Slot(0), Link::Slot(1)])
    };
    fails(&pair(&[]), Script { relation: of_an_iteration, ..lockstep() }, "what one iteration computes");
}

#[test]
fn a_loop_may_not_stop_terminating() {
    let endless = pair(&[("icmp eq i8 %i, %n", "icmp ult i8 %i, 0")]);
    fails(&endless, lockstep(), "Arrives { era: 1, again: true }");
}

#[test]
fn a_loop_that_may_not_end_cannot_be_dropped_or_promised_to_end() {
    let by_twos = |text: String| text.replace("add i8 %i, 1", "add i8 %i, 2").replace("ret i8 %sum", "ret i8 0");
    let dropped = pair(&[("entry:\n          br label %head", "ret i8 0\n entry:\n br label %head")]);
    let finish = || Script { moves: vec![Move::Finish], ..lockstep() };
    assert_eq!(check(&dropped.replace("ret i8 %sum", "ret i8 0"), finish()), "proved");
    fails(&by_twos(dropped), finish(), "not shown to end");
    let promised = pair(&[("%n) {", "%n) mustprogress {")]);
    assert_eq!(check(&promised, lockstep()), "proved");
    fails(&by_twos(promised), lockstep(), "Ends");
}
