//! Draws samples that are likely to lie on either side of a precondition's border.

use super::number::Number;
use super::space::{Sample, Space};
use llrefine_num::{Bits, Rng};

pub struct Drawer<'a> {
    pub space: &'a Space,
    /// The expressions that a constant may be given the value of, since preconditions often tie one to others.
    pub relations: Vec<Number>,
    pub rng: Rng,
}

impl Drawer<'_> {
    pub fn index(&mut self, len: usize) -> usize {
        self.rng.below(len as u64) as usize
    }

    pub fn fresh(&mut self, widths: &[u32]) -> Sample {
        let values = (0..self.space.constants.len()).map(|index| self.value(index, widths)).collect();
        let mut sample = Sample { widths: widths.to_vec(), values };
        for _ in 0..self.index(sample.values.len() + 1) {
            self.relate(&mut sample);
        }
        sample
    }

    /// `sample` with a small change.
    pub fn near(&mut self, sample: &Sample) -> Sample {
        let mut sample = sample.clone();
        if sample.values.is_empty() {
            return sample;
        }
        let (index, other) = (self.index(sample.values.len()), self.index(sample.values.len()));
        let (choice, bit) = (self.index(8), self.index(sample.values[index].width() as usize) as u32);
        let step = |value: &Bits| match choice {
            0 => value.add(&Bits::new(value.width(), 1)),
            1 => value.sub(&Bits::new(value.width(), 1)),
            2 => value.shl_by(1),
            _ => value.xor(&Bits::power_of_two(value.width(), bit)),
        };
        match choice {
            5 => sample.values[index] = self.value(index, &sample.widths),
            6 => self.relate(&mut sample),
            7 => {
                sample.values[index] = self.value(index, &sample.widths);
                self.relate(&mut sample);
            }
            _ => {
                sample.values[index] = step(&sample.values[index]);
                if other != index {
                    sample.values[other] = step(&sample.values[other]);
                }
            }
        }
        sample
    }

    /// `sample` at other widths. Repeating or removing bits at one place keeps most relations between its constants.
    pub fn resized(&mut self, sample: &Sample, widths: &[u32]) -> Sample {
        let narrowest = sample.values.iter().map(Bits::width).min().unwrap_or(1);
        let (place, counts_from_top) = (self.index(narrowest as usize) as u32, self.index(2) == 0);
        let resize = |(value, constant): (&Bits, &super::space::Constant)| {
            let (old, new) = (value.width(), widths[constant.ty]);
            if constant.is_shift_amount && value.shift_amount() <= old && value.shift_amount() > 0 {
                let amount = if counts_from_top {
                    (value.shift_amount() + new).saturating_sub(old)
                } else {
                    value.shift_amount()
                };
                return Bits::new(new, amount.into());
            }
            let source = |bit: u32| if bit <= place { bit } else { (bit + old).saturating_sub(new).max(place) };
            Bits::new(new, (0..new).map(|bit| u64::from(value.bit(source(bit))) << bit).sum())
        };
        Sample {
            widths: widths.to_vec(),
            values: sample.values.iter().zip(&self.space.constants).map(resize).collect(),
        }
    }

    fn value(&mut self, index: usize, widths: &[u32]) -> Bits {
        let constant = &self.space.constants[index];
        let width = widths[constant.ty];
        match self.index(8) {
            0..6 if constant.is_shift_amount => Bits::new(width, self.rng.below(u64::from(width) + 1)),
            0 => Bits::power_of_two(width, self.rng.below(width.into()) as u32),
            1 => self.rng.bits(width),
            _ => self.rng.edgy(width),
        }
    }

    fn relate(&mut self, sample: &mut Sample) {
        let index = self.index(sample.values.len());
        let ty = self.space.constants[index].ty;
        let related: Vec<_> = self.relations.iter().filter(|number| number.ty == ty).collect();
        // The lesser of two draws favours the simple relations.
        let choice = self.rng.below(related.len() as u64).min(self.rng.below(related.len() as u64));
        if let Some(value) = related.get(choice as usize).and_then(|number| number.value(sample)) {
            sample.values[index] = value;
        }
    }
}
