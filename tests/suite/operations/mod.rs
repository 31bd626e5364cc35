//! Every operation on numbers, on edge and random constants, against `opt-22`'s folding and `lli-22`'s execution.
//! Set `LLREFINE_LONG` for many more samples.

mod forms;
mod freedoms;
mod llvm;
mod model;

use forms::Form;
use llrefine_ir::Type;
use llrefine_num::{Bits, FloatFormat, Rng};
use llrefine_sem::pure;
use model::{Built, Judgement};

/// A form, by its index, and the bits of each of its variable operands.
struct Sample {
    form: usize,
    operands: Vec<Bits>,
}

fn edgy_float(rng: &mut Rng, format: FloatFormat) -> Bits {
    let (exponent_bits, fraction_bits) = (format.exponent_bits(), format.fraction_bits());
    let exponent = match rng.below(5) {
        0 | 1 => {
            let round = [0.0, 0.0, 0.5, 1.0, 1.0, 1.5, 2.0, 2.5, 3.0, 10.0, 128.5, f64::INFINITY];
            let value = round[rng.below(round.len() as u64) as usize];
            return format.from_f64(if rng.below(3) == 0 { -value } else { value });
        }
        2 => {
            let near = [0, 1, 6, 7, 8, 15, 30, 31, 32, 62, 63, 64][rng.below(12) as usize];
            Bits::from_i64(exponent_bits, format.bias() + near)
        }
        3 => Bits::from_i64(exponent_bits, rng.below(4) as i64 - 2),
        _ => rng.bits(exponent_bits),
    };
    let fraction = if rng.below(3) == 0 { rng.bits(fraction_bits) } else { rng.edgy(fraction_bits) };
    rng.bits(1).concat(&exponent).concat(&fraction)
}

fn edgy_value(rng: &mut Rng, ty: &Type) -> Bits {
    match ty {
        Type::Vector { len, elem, .. } => {
            let sparse = rng.below(4) == 0;
            let lane = |index| match edgy_value(rng, elem) {
                bits if sparse && index > 0 => Bits::zero(bits.width()),
                bits => bits,
            };
            (0..*len).map(lane).reduce(|low, high| high.concat(&low)).unwrap()
        }
        Type::Float(kind) => edgy_float(rng, pure::format(*kind).unwrap()),
        Type::Int(width) if rng.below(4) == 0 => rng.bits(*width),
        Type::Int(width) => rng.edgy(*width),
        _ => unreachable!("forms have only numbers"),
    }
}

/// The float `value`, or zeros for any other type. The math functions are known at little more than 0 and 1.
fn plain_value(ty: &Type, value: f64) -> Bits {
    match ty {
        Type::Float(kind) => pure::format(*kind).unwrap().from_f64(value),
        _ => Bits::zero(forms::width(ty)),
    }
}

fn draw(forms: &[Form]) -> Vec<Sample> {
    let count = if crate::seeds::is_long() { 400 } else { 16 };
    let mut rng = Rng::new(22);
    let mut samples = Vec::new();
    for (index, form) in forms.iter().enumerate() {
        for value in [0.0, 1.0] {
            samples.push(Sample { form: index, operands: form.variables().map(|ty| plain_value(ty, value)).collect() });
        }
        for _ in 0..count {
            let operands = form.variables().map(|ty| edgy_value(&mut rng, ty)).collect();
            samples.push(Sample { form: index, operands });
        }
    }
    samples
}

/// What LLVM gives must be one of the results that the model allows, and each form must meet an oracle.
fn agrees_with_llvm(forms: &[Form]) {
    let built: Vec<Built> = forms.iter().map(Built::new).collect();
    let samples = draw(forms);
    let runnable = |sample: &&Sample| forms[sample.form].runs && built[sample.form].is_defined(&sample.operands);
    let all: Vec<&Sample> = samples.iter().collect();
    let defined: Vec<&Sample> = samples.iter().filter(runnable).collect();
    let folded = all.iter().zip(llvm::fold(forms, &all)).map(|(sample, answer)| ("opt", sample, answer));
    let run = defined.iter().zip(llvm::run(forms, &defined)).map(|(sample, answer)| ("lli", sample, answer));

    let (mut agreements, mut faults) = (vec![0; forms.len()], Vec::new());
    for (oracle, sample, answer) in folded.chain(run) {
        match built[sample.form].judge(&sample.operands, &answer) {
            Judgement::Agrees => agreements[sample.form] += 1,
            Judgement::Open => {}
            Judgement::Differs(ours) => {
                let text = &forms[sample.form].text;
                faults.push(format!("{text} on {:?}: {oracle} gives {answer:?}, the model {ours}", sample.operands));
            }
        }
    }
    let unchecked = forms.iter().zip(&agreements).filter(|(_, count)| **count == 0);
    faults.extend(unchecked.map(|(form, _)| format!("{}: no oracle answered", form.text)));
    println!("{} forms, {} agreements", forms.len(), agreements.iter().sum::<u32>());
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn integers_agree_with_llvm() {
    agrees_with_llvm(&forms::integers());
}

#[test]
fn floats_agree_with_llvm() {
    agrees_with_llvm(&forms::floats());
}

#[test]
fn library_functions_agree_with_llvm() {
    agrees_with_llvm(&forms::library());
}

#[test]
fn vectors_agree_with_llvm() {
    agrees_with_llvm(&forms::vectors());
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "needs an x86 processor with AVX2")]
fn x86_intrinsics_agree_with_llvm() {
    agrees_with_llvm(&forms::x86());
}
