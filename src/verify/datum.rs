//! A value of a counterexample as data, for programs. It is what the display says, so that the two cannot differ.

use super::Binding;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;

/// Numbers are decimal text, since they may be too wide for a JSON number.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Datum {
    Integer { unsigned: String, signed: String },
    Float { bits: String, decimal: String },
    Pointer { block: String, offset: String },
    Aggregate { lanes: Vec<Datum> },
    Poison,
    Undef,
}

/// A binding as JSON has it.
#[derive(Serialize)]
pub struct WithDatum {
    #[serde(rename = "type")]
    ty: String,
    name: String,
    value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Datum>,
    line: Option<u32>,
}

impl From<Binding> for WithDatum {
    fn from(binding: Binding) -> WithDatum {
        let data = binding.datum();
        let Binding { ty, name, value, line } = binding;
        WithDatum { ty, name, value, data, line }
    }
}

impl Binding {
    /// `None` for what is no value of an IR type, such as the way in which a call ends.
    pub fn datum(&self) -> Option<Datum> {
        let lanes = ["< ", "{ "].iter().find_map(|open| self.value.strip_prefix(open));
        let Some(lanes) = lanes else { return scalar(&self.value, &self.ty) };
        // The display lists the scalars of nested aggregates one after the other.
        let mut depth = 0;
        let is_separator = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        let types = lane_types(&mut self.ty.split_inclusive(['<', '>', '[', ']', '{', '}', ',']));
        let lanes: Vec<_> = lanes.trim_end_matches(['>', '}']).split(is_separator).collect();
        let datum = |(lane, ty): (&&str, &&str)| scalar(lane.trim(), ty);
        let data = (lanes.len() == types.len()).then(|| lanes.iter().zip(&types).map(datum).collect::<Option<_>>());
        Some(Datum::Aggregate { lanes: data.flatten()? })
    }
}

/// The type of each scalar, up to the bracket that closes the aggregate. A piece of the type ends in punctuation.
fn lane_types<'a>(pieces: &mut dyn Iterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut types, mut count) = (Vec::new(), 1);
    while let Some(piece) = pieces.next() {
        let mut element = piece.trim_end_matches(['<', '>', '[', ']', '{', '}', ',']).trim();
        if let Some((length, rest)) = element.split_once(" x") {
            (count, element) = (length.parse().unwrap_or(0), rest.trim());
        }
        let scalars = match element {
            _ if piece.ends_with(['<', '[', '{']) => lane_types(pieces),
            "" => vec![],
            scalar => vec![scalar],
        };
        types.extend(scalars.repeat(count));
        if piece.ends_with(['>', ']', '}']) {
            break;
        }
    }
    types
}

fn scalar(shown: &str, ty: &str) -> Option<Datum> {
    match shown.trim_end_matches(" [based on undef]") {
        "poison" => Some(Datum::Poison),
        "undef" => Some(Datum::Undef),
        shown if ty.starts_with("ptr") => Some(pointer(shown)),
        shown => {
            let (digits, decimal) = shown.strip_prefix("#x")?.strip_suffix(')')?.split_once(" (")?;
            let bits = BigUint::parse_bytes(digits.as_bytes(), 16)?.to_string();
            Some(match ty.starts_with('i') {
                true => Datum::Integer { unsigned: bits, signed: decimal.rsplit(' ').next()?.into() },
                false if ty.is_empty() => return None,
                false => Datum::Float { bits, decimal: decimal.into() },
            })
        }
    }
}

fn pointer(shown: &str) -> Datum {
    let displaced = |(sign, operator): (i8, &str)| {
        let (block, offset) = shown.rsplit_once(operator)?;
        Some((block, offset.parse::<BigInt>().ok()? * sign))
    };
    let (block, offset) = [(1, " + "), (-1, " - ")].into_iter().find_map(displaced).unwrap_or((shown, BigInt::ZERO));
    Datum::Pointer { block: block.trim_end_matches(" (at null)").into(), offset: offset.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn each_display_is_read_back() {
        let byte = json!({"kind": "integer", "unsigned": "201", "signed": "-55"});
        let one = json!({"kind": "float", "bits": "15360", "decimal": "1"});
        let lanes = json!({"kind": "aggregate", "lanes": [byte, {"kind": "poison"}, one]});
        let cases = [
            ("i8", "#xc9 (201, -55)", byte.clone()),
            ("half", "#x3c00 (1) [based on undef]", one.clone()),
            ("ptr", "@g - 4", json!({"kind": "pointer", "block": "@g", "offset": "-4"})),
            ("{ <2 x i8>, half }", "{ #xc9 (201, -55), poison, #x3c00 (1) }", lanes),
            ("", "does not return", json!(null)),
        ];
        for (ty, value, data) in cases {
            let binding = Binding { ty: ty.into(), value: value.into(), ..Binding::default() };
            assert_eq!(json!(binding)["data"], data, "{value}");
        }
    }
}
