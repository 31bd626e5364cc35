//! Alive2 prints a float as its own bits, as a word, or with six decimals.

use llrefine_num::{Bits, FloatFormat};
use regex_lite::Captures;

/// The line with each float as LLVM spells it. A literal has the last floating-point type that stands before it.
pub fn translate(line: &str, guesses: &mut Vec<String>) -> String {
    let words =
        pattern!(r"[ (<\[{](?:(half|bfloat|float|double|fp128)|(0x[[:xdigit:]]+|-?\d+\.\d{6}|(?i:-?inf|-?nan)))\b");
    let (mut format, mut translated, mut rest) = (None, String::new(), line);
    while let Some(found) = words.captures(rest) {
        let Some(word) = found.get(1).or(found.get(2)) else { break };
        translated += &rest[..word.start()];
        format = type_of(&found).or(format);
        let respelled = format.filter(|_| found.get(2).is_some()).and_then(|it| literal(word.as_str(), it, guesses));
        translated += respelled.as_deref().unwrap_or(word.as_str());
        rest = &rest[word.end()..];
    }
    translated + rest
}

fn type_of(found: &Captures) -> Option<FloatFormat> {
    Some(match found.get(1)?.as_str() {
        "half" => FloatFormat::Half,
        "bfloat" => FloatFormat::BFloat,
        "float" => FloatFormat::Single,
        "double" => FloatFormat::Double,
        _ => FloatFormat::Quad,
    })
}

/// `None` if LLVM reads the literal as it stands, or if it is no value of the format.
fn literal(text: &str, format: FloatFormat, guesses: &mut Vec<String>) -> Option<String> {
    let width = format.width();
    if let Some(digits) = text.strip_prefix("0x") {
        let is_own_bits = digits.len() == width as usize / 4 && format != FloatFormat::Double;
        return is_own_bits.then(|| u128::from_str_radix(digits, 16).ok().map(|bits| spelled(bits, format)))?;
    }
    let magnitude = match &*text.trim_start_matches('-').to_lowercase() {
        "inf" => format.infinity(),
        "nan" => format.quiet_nan(),
        decimal => {
            let rounded = format.from_decimal(decimal)?;
            let is_exact = Some(format.convert(&rounded, FloatFormat::Quad)) == FloatFormat::Quad.from_decimal(decimal);
            if is_exact || format == FloatFormat::Double {
                return None;
            }
            guesses.push(format!("{text} may have lost digits, and is read as the nearest value of its type"));
            rounded
        }
    };
    let sign = u128::from(text.starts_with('-')) << (width - 1);
    Some(spelled(sign | as_number(&magnitude), format))
}

fn as_number(bits: &Bits) -> u128 {
    (0..bits.width()).filter(|at| bits.bit(*at)).map(|at| 1 << at).sum()
}

fn spelled(bits: u128, format: FloatFormat) -> String {
    match format {
        FloatFormat::Half => format!("0xH{bits:04X}"),
        FloatFormat::BFloat => format!("0xR{bits:04X}"),
        // LLVM writes a `float` as a `double`. A conversion would make a signalling NaN quiet.
        FloatFormat::Single if f32::from_bits(bits as u32).is_nan() => {
            format!("0x{:016X}", (bits >> 31) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
        }
        FloatFormat::Single => format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits()),
        FloatFormat::Double => format!("0x{bits:016X}"),
        _ => format!("0xL{:016X}{:016X}", bits as u64, bits >> 64),
    }
}
