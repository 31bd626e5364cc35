//! Cuts, moves, links and invariants.

use super::*;
use llrefine_term::Term;

const IN_STEP: Move = Move::Pair { instance: 1, steps: 1 };

fn links(links: &[Link]) -> Relation {
    Relation { links: links.to_vec(), ..Relation::default() }
}

pub fn lockstep() -> Script {
    let relation = |_: &mut Workbench, _: &Summary| links(&[Link::Slot(0), Link::Slot(1)]);
    Script { cut: "head", moves: vec![IN_STEP], relation }
}

/// A loop that sums, with every other iteration taking a side path. `edits` make the target of it.
pub fn pair(edits: &[(&str, &str)]) -> String {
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
    with_target(source, edits)
}

#[test]
fn a_right_certificate_is_a_proof() {
    proves(&pair(&[("add i8 %sum, %i", "add i8 %i, %sum")]), lockstep());
}

#[test]
fn a_cut_must_break_every_cycle() {
    fails(&pair(&[]), Script { cut: "side", ..lockstep() }, "does not break every cycle");
}

#[test]
fn every_loop_of_the_target_must_be_paired() {
    fails(&pair(&[]), Script { moves: vec![Move::Step; 3], ..lockstep() }, "Arrives { instance: 1, again: false }");
    fails(&pair(&[]), Script { moves: vec![Move::Finish], ..lockstep() }, "Arrives { instance: 1, again: false }");
}

#[test]
fn the_source_must_move_whenever_the_target_does() {
    fails(&pair(&[]), Script { moves: vec![Move::Pair { instance: 1, steps: 0 }], ..lockstep() }, "must be matched");
    fails(&pair(&[]), Script { moves: vec![Move::Pair { instance: 1, steps: 2 }], ..lockstep() }, "again: true");
}

#[test]
fn a_relation_may_not_ignore_poison() {
    let flagged = pair(&[("add i8 %sum, %i", "add nsw i8 %sum, %i")]);
    fails(&flagged, lockstep(), "Link { instance: 1, slot: 1, again: true }");
    let bits_alone =
        |_: &mut Workbench, summary: &Summary| links(&[Link::Slot(0), Link::Formula(summary.unknowns[1].plain)]);
    fails(&flagged, Script { relation: bits_alone, ..lockstep() }, "Link { instance: 1, slot: 1, again: true }");
}

#[test]
fn a_relation_must_hold_on_entry() {
    fails(
        &pair(&[("%sum = phi i8 [ 0,", "%sum = phi i8 [ 1,")]),
        lockstep(),
        "Link { instance: 1, slot: 1, again: false }",
    );
}

#[test]
fn a_false_invariant_cannot_prove_itself() {
    let absurd = |_: &mut Workbench, _: &Summary| Relation {
        invariants: vec![Invariant::Holds { condition: Term::FALSE, unless: None }],
        ..links(&[Link::Own, Link::Own])
    };
    fails(&pair(&[("ret i8 %sum", "ret i8 7")]), Script { relation: absurd, ..lockstep() }, "Invariant");
    let only_at_first = |w: &mut Workbench, summary: &Summary| Relation {
        invariants: vec![Invariant::Holds { condition: w.terms().is_zero(summary.unknowns[1].plain), unless: None }],
        ..links(&[Link::Slot(0), Link::Own])
    };
    fails(&pair(&[("ret i8 %sum", "ret i8 0")]), Script { relation: only_at_first, ..lockstep() }, "Invariant");
}

#[test]
fn a_invariant_may_speak_only_of_the_head() {
    let of_an_iteration = |_: &mut Workbench, summary: &Summary| Relation {
        invariants: vec![Invariant::Holds { condition: summary.head.lanes[0].poison, unless: None }],
        ..links(&[Link::Slot(0), Link::Slot(1)])
    };
    fails(&pair(&[]), Script { relation: of_an_iteration, ..lockstep() }, "what one iteration computes");
}

#[test]
fn a_loop_may_not_stop_terminating() {
    let endless = pair(&[("icmp eq i8 %i, %n", "icmp ult i8 %i, 0")]);
    fails(&endless, lockstep(), "Arrives { instance: 1, again: true }");
}

#[test]
fn a_loop_that_may_not_end_cannot_be_dropped_or_promised_to_end() {
    let by_twos = |text: String| text.replace("add i8 %i, 1", "add i8 %i, 2").replace("ret i8 %sum", "ret i8 0");
    let dropped = pair(&[("entry:\n          br label %head", "ret i8 0\n entry:\n br label %head")]);
    let finish = || Script { moves: vec![Move::Finish], ..lockstep() };
    proves(&dropped.replace("ret i8 %sum", "ret i8 0"), finish());
    fails(&by_twos(dropped), finish(), "not shown to end");
    let promised = pair(&[("%n) {", "%n) mustprogress {")]);
    proves(&promised, lockstep());
    fails(&by_twos(promised), lockstep(), "Ends");
}

#[test]
fn a_link_must_name_a_slot_that_is_there() {
    let beyond = |_: &mut Workbench, _: &Summary| links(&[Link::Slot(0), Link::Slot(2)]);
    fails(&pair(&[]), Script { relation: beyond, ..lockstep() }, "was rejected");
    let too_few = |_: &mut Workbench, _: &Summary| links(&[Link::Slot(0)]);
    fails(&pair(&[]), Script { relation: too_few, ..lockstep() }, "was rejected");
}

#[test]
fn a_value_that_changes_is_not_kept() {
    let kept = |_: &mut Workbench, _: &Summary| links(&[Link::Slot(0), Link::Kept]);
    fails(&pair(&[("ret i8 %sum", "ret i8 0")]), Script { relation: kept, ..lockstep() }, "slot: 1, again: true");
}

#[test]
fn a_loop_of_the_target_is_paired_only_once() {
    fails(&pair(&[]), Script { moves: vec![Move::Pair { instance: 2, steps: 1 }], ..lockstep() }, "must be matched");
    fails(&pair(&[]), Script { moves: vec![Move::Pair { instance: 0, steps: 1 }], ..lockstep() }, "must be matched");
}

#[test]
fn the_source_does_not_catch_up_by_undef() {
    let from_undef = pair(&[]).replace("%sum = phi i8 [ 0,", "%sum = phi i8 [ undef,");
    let moves = vec![Move::CatchUp { lane: 1, instance: 1, slot: 0 }, IN_STEP];
    fails(&from_undef, Script { moves, ..lockstep() }, "catches up with what is not there");
}

#[test]
fn a_cell_is_not_at_a_place_that_undef_chooses() {
    let at_the_argument = |_: &mut Workbench, summary: &Summary| {
        let (address, block) = (summary.entry.lanes[2].bits, summary.entry.lanes[2].block);
        let at = llrefine_sem::Location { block, address };
        let cells = vec![Cell { region: None, at, size: 1, pointer: true }];
        Relation { cells, ..links(&[Link::Slot(0), Link::Slot(1), Link::Slot(2), Link::Kept]) }
    };
    let text = pair(&[("add i8 %sum, %i", "add i8 %i, %sum")])
        .replace("%odd =", "%q = phi ptr [ %p, %entry ], [ %q, %latch ]\n %odd =");
    let script = || Script { relation: at_the_argument, ..lockstep() };
    fails(&text.replace("%n)", "%n, ptr %p)"), script(), "State");
    proves(&text.replace("%n)", "%n, ptr noundef %p)"), script());
}
