//! What a run is given, and how that is written on a command line.

use llrefine_ir::{FloatKind, Type};
use llrefine_num::Bits;
use llrefine_sem::pure::format;
use num_bigint::{BigInt, BigUint};
use std::collections::{BTreeMap, BTreeSet};

/// The handle of the first call that writes nothing. Other events count from 1.
pub const QUIET: u64 = 1 << (llrefine_sem::HANDLE_BITS - 1);

/// A block's name, and an offset from its origin.
pub type Place = (String, i64);

#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Poison,
    /// Its members; none stands for all.
    Undef(Vec<Bits>),
    Number(Bits),
    Pointer(Place),
}

/// One byte of a scalar in memory.
#[derive(Clone)]
pub struct Byte {
    pub of: Scalar,
    pub index: u32,
    pub size: u32,
}

#[derive(Clone, Default)]
pub struct Block {
    /// With none, it reaches far to both sides of its origin.
    pub size: Option<u64>,
    pub at: Option<u64>,
    /// The event that frees it; 0 if it is dead from the start.
    pub freed: Option<u64>,
    /// The offset of a byte that must not be written.
    pub read_only: Option<i64>,
}

pub enum Answer {
    Returns(Vec<Scalar>),
    Unwinds,
    Hangs,
}

#[derive(Default)]
pub struct Scenario {
    pub arguments: Vec<Vec<Scalar>>,
    /// By the event that left it there; 0 is the entry.
    pub memory: BTreeMap<(u64, Place), Byte>,
    pub answers: BTreeMap<u64, Answer>,
    pub blocks: BTreeMap<String, Block>,
    /// What each `freeze` picks, by its result's name.
    pub choices: BTreeMap<String, Vec<Scalar>>,
    /// What the environment answers for, and is not followed: a function, `library` or `atomics`.
    pub opaque: BTreeSet<String>,
    /// Any other input of the semantics, by its name.
    pub others: BTreeMap<String, BigInt>,
}

type Parsed<T> = Result<T, String>;

impl Scenario {
    /// `words` are one for each parameter, and then settings such as `--memory=a+4=i32 7`.
    pub fn parse(words: &[String], parameters: &[Type], pointer_bits: u32) -> Parsed<Scenario> {
        let (settings, arguments): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.starts_with("--"));
        if arguments.len() != parameters.len() {
            let types: Vec<_> = parameters.iter().map(Type::to_string).collect();
            return Err(format!(
                "it takes {} arguments ({}), and got {}",
                types.len(),
                types.join(", "),
                arguments.len()
            ));
        }
        let mut scenario = Scenario::default();
        for (word, ty) in arguments.into_iter().zip(parameters) {
            scenario.arguments.push(argument(word, ty, pointer_bits).map_err(|why| format!("in `{word}`: {why}"))?);
        }
        for word in settings {
            scenario.set(word, pointer_bits).map_err(|why| format!("in `{word}`: {why}"))?;
        }
        Ok(scenario)
    }

    fn set(&mut self, word: &str, pointer_bits: u32) -> Parsed<()> {
        let (flag, setting) = word.split_once('=').unwrap_or_default();
        if flag == "--opaque" {
            self.opaque.insert(setting.into());
            return Ok(());
        }
        let (name, value) = setting.rsplit_once('=').ok_or("expected NAME=VALUE")?;
        let scalars = || typed(value, pointer_bits).map(|all| all.into_iter().map(|(scalar, _)| scalar).collect());
        match (flag, value) {
            ("--memory", _) => {
                let numbered = name.split_once(':').filter(|(number, _)| handle(number).is_ok());
                let (event, start) = numbered.unwrap_or(("0", name));
                let (event, (block, mut offset)) = (handle(event)?, place(start)?);
                for (of, size) in typed(value, pointer_bits)? {
                    for index in 0..size {
                        self.memory.insert((event, (block.clone(), offset)), Byte { of: of.clone(), index, size });
                        offset = offset.wrapping_add(1);
                    }
                }
            }
            ("--answer", "unwinds") => _ = self.answers.insert(handle(name)?, Answer::Unwinds),
            ("--answer", "returns") => _ = self.answers.insert(handle(name)?, Answer::Returns(Vec::new())),
            ("--answer", "hangs") => _ = self.answers.insert(handle(name)?, Answer::Hangs),
            ("--answer", _) => _ = self.answers.insert(handle(name)?, Answer::Returns(scalars()?)),
            ("--block", _) => {
                value.split(',').try_for_each(|one| self.blocks.entry(name.into()).or_default().set(one))?
            }
            ("--choose", _) => _ = self.choices.insert(name.into(), scalars()?),
            _ => _ = self.others.insert(name.into(), integer(value)?),
        }
        Ok(())
    }

    /// Those that its pointers point into.
    pub fn globals(&self) -> BTreeSet<&str> {
        let blocks = self
            .scalars()
            .filter_map(|scalar| if let Scalar::Pointer((name, _)) = scalar { Some(&**name) } else { None });
        blocks.filter(|name| name.starts_with('@')).collect()
    }

    pub fn scalars(&self) -> impl Iterator<Item = &Scalar> {
        let answers =
            self.answers.values().flat_map(|answer| if let Answer::Returns(lanes) = answer { &lanes[..] } else { &[] });
        let lanes = self.arguments.iter().chain(self.choices.values()).flatten();
        lanes.chain(answers).chain(self.memory.values().map(|byte| &byte.of))
    }
}

impl Block {
    fn set(&mut self, property: &str) -> Parsed<()> {
        let number = |text: &str| Ok::<_, String>(Some(bits(text, 64)?.to_u64().unwrap_or(0)));
        match property.split_once(':').unwrap_or((property, "0")) {
            ("size", size) => self.size = number(size)?,
            ("at", address) => self.at = number(address)?,
            ("freed", event) => self.freed = Some(handle(event)?),
            ("read-only", offset) => self.read_only = bits(offset, 64)?.to_i64(),
            _ => return Err("a block has size:BYTES, at:ADDRESS, freed:EVENT and read-only:OFFSET".into()),
        }
        Ok(())
    }
}

fn handle(text: &str) -> Parsed<u64> {
    let (first, number) = text.strip_prefix('q').map_or((0, text), |number| (QUIET - 1, number));
    number
        .parse::<u32>()
        .map(|number| first + u64::from(number))
        .map_err(|_| format!("`{text}` is not the number of an event"))
}

pub fn label(handle: u64) -> String {
    if handle >= QUIET { format!("q{}", handle - QUIET + 1) } else { handle.to_string() }
}

/// Splits at the commas that are not within an undef's members.
fn lanes(text: &str) -> Vec<&str> {
    let mut within = false;
    let parts = text.split(|c| {
        within = c == '(' || (within && c != ')');
        c == ',' && !within
    });
    parts.map(|part| part.trim_matches([' ', '<', '>', '[', ']', '{', '}'])).filter(|part| !part.is_empty()).collect()
}

/// One scalar stands for all the lanes.
fn argument(word: &str, ty: &Type, pointer_bits: u32) -> Parsed<Vec<Scalar>> {
    let (types, mut given) =
        (llrefine_sem::lane_types(ty), lanes(word.strip_prefix(&format!("{ty} ")).unwrap_or(word)));
    if let [only] = given[..] {
        given = vec![only; types.len()];
    }
    if given.len() != types.len() {
        return Err(format!("`{ty}` has {} lanes", types.len()));
    }
    let lane =
        |(text, ty): (&str, &Type)| scalar(text.strip_prefix(&format!("{ty} ")).unwrap_or(text), ty, pointer_bits);
    given.into_iter().zip(types).map(lane).collect()
}

/// `i32 7, ptr a`, each with its size in bytes.
fn typed(text: &str, pointer_bits: u32) -> Parsed<Vec<(Scalar, u32)>> {
    let lane = |text: &str| {
        let (name, value) = text.split_once(' ').ok_or("expected a type and a value, such as `i32 7`")?;
        let int =
            name.strip_prefix('i').and_then(|width| width.parse().ok()).filter(|width| (1..=1 << 16).contains(width));
        let ty = int
            .map(Type::Int)
            .or(FloatKind::from_keyword(name).map(Type::Float))
            .or((name == "ptr").then_some(Type::Ptr(0)));
        let ty = ty.ok_or_else(|| format!("`{name}` is not a scalar type"))?;
        Ok((scalar(value, &ty, pointer_bits)?, width(&ty, pointer_bits).div_ceil(8)))
    };
    lanes(text).into_iter().map(lane).collect()
}

fn width(ty: &Type, pointer_bits: u32) -> u32 {
    match ty {
        Type::Int(width) => *width,
        Type::Float(kind) => kind.bits(),
        _ => pointer_bits,
    }
}

fn scalar(text: &str, ty: &Type, pointer_bits: u32) -> Parsed<Scalar> {
    let number = |text: &str| match ty {
        Type::Float(kind) if !text.starts_with("0x") && !text.starts_with("#x") => {
            let value = text.parse().map_err(|_| format!("`{text}` is not a number"))?;
            format(*kind)
                .map(|format| format.from_f64(value))
                .map_err(|_| format!("give a `{ty}` as its bits, after 0x"))
        }
        _ => bits(text, width(ty, pointer_bits)),
    };
    let members = text.strip_prefix("undef(").and_then(|rest| rest.strip_suffix(')'));
    Ok(match (text, members) {
        ("poison", _) => Scalar::Poison,
        ("undef", _) => Scalar::Undef(Vec::new()),
        (_, Some(members)) => {
            Scalar::Undef(members.split(',').map(|member| number(member.trim())).collect::<Parsed<_>>()?)
        }
        _ if matches!(ty, Type::Ptr(_)) => Scalar::Pointer(place(text)?),
        _ => Scalar::Number(number(text)?),
    })
}

/// A bare number is an offset from null.
fn place(text: &str) -> Parsed<Place> {
    let text = &text.replace(" + ", "+").replace(" - ", "-");
    let offset = |text: &str| bits(text, 64).map(|offset| offset.to_i64().unwrap_or(0));
    if let Ok(address) = offset(text) {
        return Ok(("null".into(), address));
    }
    let split = text.rfind(['+', '-']).and_then(|at| Some((&text[..at], offset(&text[at..]).ok()?)));
    let (name, offset) = split.unwrap_or((text, 0));
    let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word || name.starts_with(['@', '%']) {
        Ok((name.into(), offset))
    } else {
        Err("a pointer is null, a global, or a name for a block, with an offset: `a+4`".into())
    }
}

pub fn spell_place((block, offset): &Place) -> String {
    if *offset == 0 { block.clone() } else { format!("{block}{offset:+}") }
}

fn integer(text: &str) -> Parsed<BigInt> {
    let (negative, digits) =
        text.strip_prefix('-').map_or((false, text.trim_start_matches('+')), |digits| (true, digits));
    let magnitude = match (digits, digits.strip_prefix("0x").or(digits.strip_prefix("#x"))) {
        ("true" | "false", _) => Some(BigUint::from(digits == "true")),
        (_, Some(hex)) => BigUint::parse_bytes(hex.as_bytes(), 16),
        _ => BigUint::parse_bytes(digits.as_bytes(), 10),
    };
    let magnitude = BigInt::from(magnitude.ok_or_else(|| format!("`{text}` is not an integer"))?);
    Ok(if negative { -magnitude } else { magnitude })
}

pub fn wrapped(value: &BigInt, width: u32) -> Bits {
    let magnitude = Bits::from_big(width, value.magnitude());
    if value.sign() == num_bigint::Sign::Minus { magnitude.neg() } else { magnitude }
}

fn bits(text: &str, width: u32) -> Parsed<Bits> {
    let value = integer(text)?;
    let bits = wrapped(&value, width);
    let fits = BigInt::from(bits.to_big()) == value || bits.to_signed_big() == value;
    fits.then_some(bits).ok_or_else(|| format!("{text} does not fit in {width} bits"))
}

impl Scalar {
    /// As [`Scenario::parse`] reads it for the type.
    pub fn spell(&self, ty: &Type) -> String {
        let number = |bits: &Bits| match ty {
            Type::Float(_) => format!("{:#x}", bits.to_big()),
            _ if bits.width() == 1 => bits.to_big().to_string(),
            _ => bits.to_signed_big().to_string(),
        };
        match self {
            Scalar::Poison => "poison".into(),
            Scalar::Undef(members) if members.is_empty() => "undef".into(),
            Scalar::Undef(members) => format!("undef({})", members.iter().map(number).collect::<Vec<_>>().join(",")),
            Scalar::Number(bits) => number(bits),
            Scalar::Pointer(place) => spell_place(place),
        }
    }
}
