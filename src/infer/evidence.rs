//! The samples at which the verifier has been asked about a rule, and its answers.

use super::condition::Condition;
use super::draw::Drawer;
use super::space::{Label, Sample, Space, WIDEST};
use super::table::{Set, set_of};
use crate::rule::{Family, RuleFamily};
use crate::verify::Options;
use llrefine_clock::Instant;
use std::collections::BTreeMap;

/// A sample of everyday constants counts as so many others.
const EVERYDAY_WEIGHT: usize = 4;
/// A typing is given up at this debt. An undecided sample adds `UNDECIDED_DEBT` to it, and any other takes one away.
const MOST_DEBT: usize = 16;
const UNDECIDED_DEBT: usize = 8;
/// The samples of a typing are gone through only if its constants have at most this many bits.
const MOST_SWEPT_BITS: u32 = 16;

pub struct Evidence<'a> {
    family: &'a RuleFamily,
    space: &'a Space,
    options: Options,
    pub deadline: Instant,
    drawer: Drawer<'a>,
    /// The widths that samples are drawn at, the narrowest first.
    drawn: Vec<Vec<u32>>,
    /// A typing for each list of widths, and its debt.
    typings: BTreeMap<Vec<u32>, (usize, usize)>,
    /// Only added to.
    pub samples: Vec<Sample>,
    labels: BTreeMap<Sample, Label>,
}

impl<'a> Evidence<'a> {
    pub fn new(family: &'a RuleFamily, drawer: Drawer<'a>, options: &Options, deadline: Instant) -> Evidence<'a> {
        let space = drawer.space;
        let members = (0..family.widths().len()).map(|member| (space.widths(member), (member, 0)));
        let members: Vec<_> = members.filter(|(widths, _)| widths.iter().all(|width| *width <= WIDEST)).collect();
        let mut drawn: Vec<_> = members.iter().map(|(widths, _)| widths.clone()).collect();
        if drawn.iter().any(|widths| space.are_usual(widths)) {
            drawn.retain(|widths| space.are_usual(widths));
        }
        Evidence {
            family,
            space,
            options: Options { timeout: super::patience(options), ..options.clone() },
            deadline,
            drawer,
            drawn,
            typings: members.into_iter().rev().collect(),
            samples: vec![],
            labels: BTreeMap::new(),
        }
    }

    pub fn can_draw(&self) -> bool {
        !self.drawn.is_empty()
    }

    pub fn record(&mut self, sample: Sample, label: Label) {
        if self.labels.insert(sample.clone(), label).is_none() && (label == Label::Right || label.is_banned()) {
            self.samples.push(sample);
        }
    }

    /// Is it a right sample that a precondition should admit? At unusual widths that is not worth a word more.
    fn is_wanted(&self, sample: &Sample) -> bool {
        self.labels[sample] == Label::Right
            && (self.space.are_usual(&sample.widths) || self.drawn.first().is_some_and(|w| !self.space.are_usual(w)))
    }

    /// Each as often as it counts.
    pub fn wanted(&self) -> impl Iterator<Item = &Sample> {
        let weighted =
            |sample| std::iter::repeat_n(sample, if Sample::is_everyday(sample) { EVERYDAY_WEIGHT } else { 1 });
        self.samples.iter().filter(|sample| self.is_wanted(sample)).flat_map(weighted)
    }

    /// The wanted samples and the wrong ones.
    pub fn sets(&self) -> [Set; 2] {
        let is_wrong = |sample: &Sample| self.labels[sample].is_banned();
        [set_of(self.samples.iter().map(|sample| self.is_wanted(sample))), set_of(self.samples.iter().map(is_wrong))]
    }

    pub fn refutes(&self, condition: &Condition) -> bool {
        self.labels.iter().any(|(sample, label)| label.is_banned() && condition.holds(sample))
    }

    /// The narrowest right sample that `condition` does not admit, at usual widths if there is one.
    pub fn left_out(&self, condition: &Condition) -> Option<&Sample> {
        let right = self.samples.iter().filter(|sample| self.labels[sample] == Label::Right);
        right.filter(|sample| !condition.holds(sample)).min_by_key(|sample| (!self.is_wanted(sample), *sample))
    }

    fn ask(&mut self, sample: Sample) {
        let Some((member, debt)) = self.typings.get_mut(&sample.widths) else { return };
        if *debt < MOST_DEBT && !self.labels.contains_key(&sample) && Instant::now() < self.deadline {
            let label = self.space.label(self.family, *member, &sample, &self.options);
            *debt = if label == Label::Undecided { *debt + UNDECIDED_DEBT } else { debt.saturating_sub(1) };
            self.record(sample, label);
        }
    }

    /// Asks about all that `condition` leaves out of each narrow typing, as long as that makes at most `most` samples.
    pub fn sweep(&mut self, condition: &Condition, mut most: usize) {
        for member in 0..self.family.widths().len() {
            let widths = self.space.widths(member);
            if self.space.bits(&widths) > MOST_SWEPT_BITS || !self.typings.contains_key(&widths) {
                return;
            }
            let is_open = |sample: &Sample| !condition.holds(sample) && !self.labels.contains_key(sample);
            let open: Vec<_> = self.space.every_sample(widths).filter(is_open).take(most + 1).collect();
            let Some(rest) = most.checked_sub(open.len()) else { return };
            most = rest;
            open.into_iter().for_each(|sample| self.ask(sample));
        }
    }

    /// The widths at which every sample that `condition` leaves out is known to be wrong or vacuous.
    pub fn weakest_at(&self, condition: &Condition) -> Vec<u32> {
        let is_settled = |member: usize| {
            let widths = self.space.widths(member);
            let is_needless = |sample: &Sample| matches!(self.labels.get(sample), Some(Label::Wrong | Label::Vacuous));
            self.typings.get(&widths).is_some_and(|(asked, _)| *asked == member)
                && self.space.bits(&widths) <= MOST_SWEPT_BITS
                && self.space.every_sample(widths).all(|sample| condition.holds(&sample) || is_needless(&sample))
        };
        let members: Vec<_> = self.family.widths().into_iter().enumerate().collect();
        let groups = members.chunk_by(|first, second| first.1 == second.1);
        groups.filter(|group| group.iter().all(|(member, _)| is_settled(*member))).map(|group| group[0].1).collect()
    }

    /// Asks about up to `count` new samples that `condition` leaves out, most of them close to right ones.
    pub fn explore(&mut self, condition: &Condition, count: usize) {
        let mut right: Vec<_> = self.samples.iter().filter(|it| self.labels[it] == Label::Right).cloned().collect();
        let mut asked = 0;
        for _ in 0..count * 20 {
            let sample = self.draw(&right);
            if asked < count && !self.labels.contains_key(&sample) && !condition.holds(&sample) {
                asked += 1;
                self.ask(sample.clone());
                right.extend((self.labels.get(&sample) == Some(&Label::Right)).then_some(sample));
            }
        }
    }

    /// Asks about some neighbours of a sample, so that what is learned from it is not learned from it alone.
    pub fn surround(&mut self, sample: &Sample, condition: &Condition) {
        let mut asked = 0;
        for attempt in 0..200 {
            let widths = self.draw_widths();
            let near = if attempt % 2 == 0 { self.drawer.near(sample) } else { self.drawer.resized(sample, &widths) };
            if asked < 16 && condition.holds(&near) && !self.labels.contains_key(&near) {
                asked += 1;
                self.ask(near);
            }
        }
    }

    fn draw_widths(&mut self) -> Vec<u32> {
        let narrower = self.drawer.index(self.drawn.len()).min(self.drawer.index(self.drawn.len()));
        self.drawn[narrower].clone()
    }

    fn draw(&mut self, right: &[Sample]) -> Sample {
        let widths = self.draw_widths();
        // The later of two favours what was found last, which is what is least explored.
        let later = self.drawer.index(right.len()).max(self.drawer.index(right.len()));
        match (right.get(later), self.drawer.index(8)) {
            (Some(known), 0..3) if self.drawn.contains(&known.widths) => self.drawer.near(known),
            (Some(known), 0..5) => self.drawer.resized(known, &widths),
            _ => self.drawer.fresh(&widths),
        }
    }
}
