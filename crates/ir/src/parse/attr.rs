//! Attributes and calling conventions. Old spellings are upgraded, and each list is sorted, so that equal sets of
//! attributes compare equal.

use super::Result;
use super::lexer::Kind;
use super::limits::MAX_ATTRIBUTES;
use super::parser::Parser;
use super::vocabulary::is_convention;
use crate::table::Places;
use crate::{
    Access, AllocKind, Attr, Attribute, Attrs, Captured, Captures, FLOAT_CLASSES, Listed, MemoryEffects, Name, Tag,
    Type, Value,
};
use num_bigint::BigUint;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Function,
    Parameter,
    Result,
}

impl Place {
    fn admits(self, attribute: Attribute) -> bool {
        attribute.row().places.contains(match self {
            Place::Function => Places::FUNCTION,
            Place::Parameter => Places::PARAMETER,
            Place::Result => Places::RESULT,
        })
    }
}

/// Trunk writes `target_mem` for all of the target's locations.
const LOCATIONS: [&str; 6] = ["argmem", "inaccessiblemem", "errnomem", "target_mem", "target_mem0", "target_mem1"];
const READ_WRITE: Access = Access { read: true, write: true };

fn everywhere(access: Access) -> MemoryEffects {
    MemoryEffects { argmem: access, inaccessible: access, errno: access, target: [access; 2], other: access }
}

/// What a function attribute from before `memory(...)` allows.
fn old_effects(keyword: &str) -> Option<MemoryEffects> {
    let none = MemoryEffects::default();
    Some(match keyword {
        "readnone" => none,
        "readonly" => everywhere(Access { read: true, write: false }),
        "writeonly" => everywhere(Access { read: false, write: true }),
        "argmemonly" => MemoryEffects { argmem: READ_WRITE, ..none },
        "inaccessiblememonly" => MemoryEffects { inaccessible: READ_WRITE, ..none },
        "inaccessiblemem_or_argmemonly" => MemoryEffects { argmem: READ_WRITE, inaccessible: READ_WRITE, ..none },
        _ => return None,
    })
}

fn intersect(a: MemoryEffects, b: MemoryEffects) -> MemoryEffects {
    let both = |a: Access, b: Access| Access { read: a.read && b.read, write: a.write && b.write };
    MemoryEffects {
        argmem: both(a.argmem, b.argmem),
        inaccessible: both(a.inaccessible, b.inaccessible),
        errno: both(a.errno, b.errno),
        target: [both(a.target[0], b.target[0]), both(a.target[1], b.target[1])],
        other: both(a.other, b.other),
    }
}

/// Keywords sort before strings. Two attributes with one key cannot stand together.
fn key(attr: &Attr) -> (bool, &str, u64) {
    match attr {
        Attr::Text(key, _) => (true, &key.name, 0),
        Attr::Group(id) => (false, "#", u64::from(*id)),
        other => (false, other.keyword(), 0),
    }
}

/// Sorts the attributes. Of those with one key, the last stays.
pub(super) fn normalize(mut attrs: Vec<Attr>) -> Attrs {
    attrs.reverse();
    attrs.sort_by(|a, b| key(a).cmp(&key(b)));
    attrs.dedup_by(|a, b| key(a) == key(b));
    Attrs(attrs)
}

impl Parser<'_> {
    /// The attributes of a parameter or argument, whose type was the last one read.
    pub fn parameter_attrs(&mut self) -> Result<Attrs> {
        if matches!(self.token.kind, Kind::Word | Kind::String) {
            self.attrs(Place::Parameter)
        } else {
            Ok(Attrs::default())
        }
    }

    pub fn attrs(&mut self, place: Place) -> Result<Attrs> {
        let pointee = self.types.pointee.take();
        let (mut attrs, mut effects) = (Vec::new(), None);
        loop {
            self.check_attr_count(attrs.len())?;
            if self.token.kind == Kind::String {
                let key = self.string()?;
                let value = if self.eat(b'=') { Some(self.string()?) } else { None };
                attrs.push(Attr::Text(Tag::new(key), value.filter(|value| !value.is_empty())));
            } else if self.token.kind == Kind::Group && place == Place::Function {
                let id = self.id()?;
                self.references.group_uses.entry(id).or_insert(self.last.span());
                attrs.push(Attr::Group(id));
            } else if let Some(allowed) =
                self.eat_keyword(|word| old_effects(word).filter(|_| place == Place::Function))
            {
                effects = Some(intersect(effects.unwrap_or(allowed), allowed));
            } else if place == Place::Parameter && self.eat_word("nocapture") {
                attrs.push(Attr::Captures(Captures::default()));
            } else if place == Place::Function && self.eat_trunk_attribute(&mut attrs)? {
                continue;
            } else if let Some(keyword) = self.eat_keyword(Attribute::spelled) {
                if !place.admits(keyword) {
                    return Err(self.error(format!("the attribute `{keyword}` does not apply here")));
                }
                attrs.push(self.attr(keyword, pointee.as_ref())?);
            } else {
                attrs.extend(effects.map(Attr::Memory));
                return Ok(normalize(attrs));
            }
        }
    }

    pub fn check_attr_count(&self, count: usize) -> Result<()> {
        if count > MAX_ATTRIBUTES {
            return Err(self.error(format!("there are more attributes here than the limit of {MAX_ATTRIBUTES}")));
        }
        Ok(())
    }

    fn attr(&mut self, keyword: Attribute, pointee: Option<&Type>) -> Result<Attr> {
        Ok(match keyword {
            Attribute::Align | Attribute::AlignStack if self.at(b'(') => {
                Attr::Int(keyword, self.in_parens(Self::alignment)?)
            }
            Attribute::Align | Attribute::AlignStack => {
                self.eat(b'=');
                Attr::Int(keyword, self.alignment()?)
            }
            Attribute::Dereferenceable | Attribute::DereferenceableOrNull => match self.in_parens(Self::number)? {
                0 => return Err(self.error(format!("`{keyword}` needs a size that is not 0"))),
                size => Attr::Int(keyword, size),
            },
            Attribute::ByVal
            | Attribute::StructRet
            | Attribute::ByRef
            | Attribute::InAlloca
            | Attribute::Preallocated
            | Attribute::ElementType => match pointee {
                Some(pointee) if !self.at(b'(') => Attr::Type(keyword, pointee.clone()),
                _ => Attr::Type(keyword, self.in_parens(Self::ty)?),
            },
            Attribute::NoFpClass => Attr::Int(keyword, self.in_parens(Self::float_classes)?),
            Attribute::Range => self.in_parens(Self::range)?,
            Attribute::Memory => Attr::Memory(self.memory_effects()?),
            Attribute::Captures => Attr::Captures(self.captures()?),
            Attribute::Initializes => self.initializes()?,
            Attribute::AllocSize => match self.list(b'(', b')', Self::number)?[..] {
                [size] => Attr::AllocSize(size, None),
                [size, count] if size != count => Attr::AllocSize(size, Some(count)),
                _ => return Err(self.error("`allocsize` names one parameter, or two different ones")),
            },
            Attribute::AllocKind => Attr::AllocKind(self.in_parens(Self::alloc_kind)?),
            Attribute::UwTable if self.at(b'(') => match self.in_parens(|p| Ok(p.eat_one_of(&["sync", "async"])))? {
                Some("sync") => Attr::Other(keyword, "sync".into()),
                _ => Attr::Flag(keyword),
            },
            Attribute::VScaleRange => match self.list(b'(', b')', Self::number::<u32>)?[..] {
                [least @ most] | [least, most] => Attr::Other(keyword, format!("{least},{most}").into()),
                _ => return Err(self.error("`vscale_range` takes one or two numbers")),
            },
            Attribute::DeadOnReturn if self.at(b'(') => return Err(self.trunk("`dead_on_return` with a size")),
            _ => Attr::Flag(keyword),
        })
    }

    fn alloc_kind(&mut self) -> Result<AllocKind> {
        let words = self.string()?;
        let kind = |word: &str| {
            let known = AllocKind::from_name(&word.to_uppercase()).filter(|_| word == word.to_lowercase());
            known.ok_or_else(|| self.error(format!("`allockind` has no kind `{word}`")))
        };
        words.split(',').map(kind).collect()
    }

    fn float_classes(&mut self) -> Result<u64> {
        let mut mask = if self.token.kind == Kind::Int { self.number()? } else { 0 };
        while let Some((_, class)) = self.eat_keyword(|word| FLOAT_CLASSES.into_iter().find(|class| class.0 == word)) {
            mask |= class;
        }
        if (1..=0x3ff).contains(&mask) { Ok(mask) } else { Err(self.expected("a floating-point class")) }
    }

    fn range(&mut self) -> Result<Attr> {
        let Type::Int(width) = self.ty()? else { return Err(self.error("a range needs an integer type")) };
        let low = self.bound(width)?;
        self.expect(b',')?;
        let high = self.bound(width)?;
        if low == high && low.bits() != 0 {
            return Err(self.error("the ends of a range must differ, unless both are 0"));
        }
        Ok(Attr::Range { width, low, high })
    }

    fn bound(&mut self, width: u32) -> Result<BigUint> {
        let warnings = self.out.warnings.len();
        match self.integer(&Type::Int(width))? {
            Value::Bits(bits) if self.out.warnings.len() == warnings => Ok(bits.into()),
            Value::WideBits(bits) if self.out.warnings.len() == warnings => Ok((*bits).clone()),
            _ => Err(self.error(format!("this bound does not fit in `i{width}`"))),
        }
    }

    /// `name:` or `name :`.
    pub fn eat_location(&mut self, names: &[&'static str]) -> Option<&'static str> {
        let name = names.iter().find(|&&name| self.token.text.trim_end_matches(':') == name)?;
        if self.advance().kind == Kind::Word {
            self.eat(b':');
        }
        Some(name)
    }

    fn memory_effects(&mut self) -> Result<MemoryEffects> {
        let (mut effects, mut located) = (MemoryEffects::default(), false);
        let items = self.list(b'(', b')', |p| {
            let location = p.eat_location(&LOCATIONS);
            let access = p.expect_keyword("`none`, `read`, `write` or `readwrite`", |word| {
                let known = matches!(word, "none" | "read" | "write" | "readwrite");
                known.then(|| Access { read: word.starts_with("read"), write: word.ends_with("write") })
            })?;
            match location {
                Some("argmem") => effects.argmem = access,
                Some("inaccessiblemem") => effects.inaccessible = access,
                Some("errnomem") => effects.errno = access,
                Some("target_mem") => effects.target = [access; 2],
                Some(target) => effects.target[usize::from(target == "target_mem1")] = access,
                None if located => return Err(p.error("the default access must come first")),
                None => effects = everywhere(access),
            }
            located |= location.is_some();
            Ok(())
        })?;
        if items.is_empty() { Err(self.error("`memory` needs an access")) } else { Ok(effects) }
    }

    fn captures(&mut self) -> Result<Captures> {
        let (mut other, mut ret) = (Captured::default(), None);
        let items = self.list(b'(', b')', |p| {
            if p.eat_location(&["ret"]).is_some() {
                ret = Some(Captured::default());
            }
            let captured = ret.as_mut().unwrap_or(&mut other);
            match p.eat_one_of(&["none", "address_is_null", "address", "read_provenance", "provenance"]) {
                Some("none") if *captured == Captured::default() => {}
                Some("address_is_null") => captured.address_is_null = true,
                Some("address") => (captured.address_is_null, captured.address) = (true, true),
                Some("read_provenance") => captured.read_provenance = true,
                Some("provenance") => (captured.read_provenance, captured.provenance) = (true, true),
                _ => return Err(p.expected("a part of a pointer to capture")),
            }
            Ok(())
        })?;
        if items.is_empty() {
            Err(self.error("`captures` needs a part"))
        } else {
            Ok(Captures { ret: ret.unwrap_or(other), other })
        }
    }

    /// `(low, high)`, not empty.
    pub fn interval(&mut self) -> Result<(i64, i64)> {
        match self.list(b'(', b')', Self::number)?[..] {
            [low, high] if low < high => Ok((low, high)),
            _ => Err(self.error("an interval is two numbers, the smaller first")),
        }
    }

    fn initializes(&mut self) -> Result<Attr> {
        let intervals = self.list(b'(', b')', Self::interval)?;
        if intervals.is_empty() || intervals.windows(2).any(|pair| pair[0].1 >= pair[1].0) {
            return Err(self.error("`initializes` needs intervals that are in order and apart"));
        }
        Ok(Attr::Initializes(intervals))
    }

    pub fn convention(&mut self) -> Result<Option<Name>> {
        let word = self.word();
        let number = match word.strip_prefix("cc") {
            Some("c") => Some(0),
            Some("") => {
                self.advance();
                self.token.text.parse::<u16>().ok()
            }
            Some(digits) => digits.parse().ok(),
            None if is_convention(word) => None,
            None => return Ok(None),
        };
        self.advance();
        Ok(match number {
            Some(0) => None,
            Some(8) => Some("fastcc".into()),
            Some(9) => Some("coldcc".into()),
            Some(10) => Some("ghccc".into()),
            Some(number) => Some(format!("cc {number}").into()),
            None if word.starts_with("cc") => return Err(self.error("unknown calling convention")),
            None if self.at(b'(') => Some(format!("{word}({})", self.in_parens(Self::number::<u32>)?).into()),
            None => Some(word.into()),
        })
    }
}
