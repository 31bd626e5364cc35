//! An ordinary pair of functions as a family: itself alone, or itself at other widths.

use super::edit::{Edit, Member};
use super::resize::Generic;
use super::{Family, Widths, hint};
use crate::driver::{Pair, Unit};
use crate::report::{Entry, Listings, Location, Problem};
use crate::verify::{Options, Outcome, Place, Verdict, Which};

pub struct PairFamily<'a> {
    unit: &'a Unit,
    pair: &'a Pair,
    /// `None` leaves the pair as it is.
    generic: Option<(Generic, Vec<u32>)>,
}

impl<'a> PairFamily<'a> {
    /// Both functions must be well-formed definitions.
    pub fn new(unit: &'a Unit, pair: &'a Pair, widths: Option<&Widths>) -> Result<PairFamily<'a>, Problem> {
        let family = PairFamily { unit, pair, generic: None };
        let Some(widths) = widths else { return Ok(family) };
        let written = family.written();
        let refuse = |(place, why)| Problem::at(family.locate(place), format!("--widths cannot be used: {why}"));
        let generic = Generic::of(&written).map_err(refuse)?;
        let widths: Vec<_> =
            widths.list().iter().copied().filter(|width| generic.at(&written, *width).is_some()).collect();
        if widths.is_empty() {
            let place = Place { side: Which::Source, span: written.side(Which::Source).function.span };
            return Err(refuse((place, "the pair cannot be written at any of them".into())));
        }
        Ok(PairFamily { generic: Some((generic, widths)), ..family })
    }

    pub(super) fn written(&self) -> Member {
        let modules: Vec<_> =
            std::iter::once(&self.unit.source).chain(&self.unit.target).map(|input| input.module.clone()).collect();
        Member { functions: [(0, self.pair.source.clone()), (modules.len() - 1, self.pair.target.clone())], modules }
    }
}

impl Family for PairFamily<'_> {
    fn widths(&self) -> Vec<u32> {
        self.generic.as_ref().map_or_else(|| vec![0], |(_, widths)| widths.clone())
    }

    fn verify(&self, member: usize, edit: Option<&Edit>, options: &Options) -> Outcome {
        let written = self.written();
        let Some((generic, widths)) = &self.generic else { return written.verify(edit, options) };
        let resized = generic.at(&written, widths[member]).expect("only such widths are listed");
        let mut outcome = resized.verify(edit, options);
        outcome.assumptions.extend(generic.readings());
        outcome
    }

    fn edits(&self) -> Vec<Edit> {
        self.written().edits()
    }

    fn suspect(&self) -> String {
        let written = self.written();
        hint::suspect([Which::Source, Which::Target].map(|which| written.side(which).function))
    }

    fn entry(&self, outcome: Outcome) -> Entry {
        let mut entry = self.unit.entry(self.pair, false, outcome);
        let listings = [(&self.unit.source, &self.pair.source), (self.unit.target(), &self.pair.target)]
            .map(|(input, name)| Some(input.listing(input.module.function(name)?)));
        if let ([Some(source), Some(target)], false) = (listings, entry.verdict == Verdict::Correct) {
            entry.listing = Some(Box::new(Listings { source, target }));
        }
        entry
    }

    fn locate(&self, place: Place) -> Location {
        if place.side == Which::Source { &self.unit.source } else { self.unit.target() }.locate(place.span)
    }
}
