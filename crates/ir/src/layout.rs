//! The data layout: sizes, alignments and endianness.
//!
//! Sizes saturate at `u64::MAX`. A scalable type gives its minimum size, and a type with no size gives 0.

use super::table::LayoutField;
use super::{Listed, StructType, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    text: String,
    /// Sorted by width, as are `floats` and `vectors`. Never empty.
    ints: Vec<(u64, Alignment)>,
    floats: Vec<(u64, Alignment)>,
    vectors: Vec<(u64, Alignment)>,
    aggregate: Alignment,
    /// Sorted by address space. The first is for address space 0, which unlisted ones follow.
    pointers: Vec<(u32, PointerLayout)>,
    non_integral: Vec<u32>,
    /// Their alignment, and whether they have that of the function too.
    function_pointers: (u64, bool),
    alloca_address_space: u32,
    program_address_space: u32,
    globals_address_space: u32,
}

/// In bytes; never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Alignment {
    abi: u64,
    preferred: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PointerLayout {
    bits: u32,
    index_bits: u32,
    align: Alignment,
}

impl Alignment {
    fn both(bytes: u64) -> Alignment {
        Alignment { abi: bytes, preferred: bytes }
    }
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        let natural = |widths: &[u64]| widths.iter().map(|&bits| (bits, Alignment::both(bits / 8))).collect::<Vec<_>>();
        let mut ints = natural(&[8, 16, 32]);
        ints.push((64, Alignment { abi: 4, preferred: 8 }));
        DataLayout {
            big_endian: false,
            text: String::new(),
            ints,
            floats: natural(&[16, 32, 64, 128]),
            vectors: natural(&[64, 128]),
            aggregate: Alignment { abi: 1, preferred: 8 },
            pointers: vec![(0, PointerLayout { bits: 64, index_bits: 64, align: Alignment::both(8) })],
            non_integral: Vec::new(),
            function_pointers: (1, true),
            alloca_address_space: 0,
            program_address_space: 0,
            globals_address_space: 0,
        }
    }
}

impl DataLayout {
    /// Whether the two give every type the same size, alignment and representation, however they are written.
    pub fn agrees_with(&self, other: &DataLayout) -> bool {
        *self == DataLayout { text: self.text.clone(), ..other.clone() }
    }

    /// Reads the string of `target datalayout`. What it leaves out has LLVM's default.
    pub fn parse(text: &str) -> Result<DataLayout, String> {
        let mut layout = DataLayout { text: text.to_owned(), ..DataLayout::default() };
        if !text.is_empty() {
            for part in text.split('-') {
                layout.apply(part).ok_or_else(|| format!("invalid data layout specification `{part}`"))?;
            }
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letters, rest) = part.split_at_checked(if part.starts_with("ni:") { 2 } else { 1 })?;
        let fields: Vec<&str> = rest.split(':').collect();
        let field = LayoutField::spelled(letters)?;
        match field {
            LayoutField::NonIntegral => {
                for space in &fields[1..] {
                    self.non_integral.push(number(space).filter(|&space| space != 0)?);
                }
            }
            LayoutField::Endianness if rest.is_empty() => self.big_endian = letters == "E",
            LayoutField::Pointers => self.apply_pointer(&fields)?,
            LayoutField::Integers | LayoutField::Floats | LayoutField::Vectors if fields.len() <= 3 => {
                let list = match field {
                    LayoutField::Integers => &mut self.ints,
                    LayoutField::Floats => &mut self.floats,
                    _ => &mut self.vectors,
                };
                set(list, number(fields[0]).filter(|&bits| bits != 0)?.into(), alignment(&fields[1..], 8)?);
            }
            LayoutField::Aggregates if matches!(fields[0], "" | "0") => self.aggregate = alignment(&fields[1..], 0)?,
            LayoutField::AllocaSpace => self.alloca_address_space = number(rest)?,
            LayoutField::ProgramSpace => self.program_address_space = number(rest)?,
            LayoutField::GlobalsSpace => self.globals_address_space = number(rest)?,
            LayoutField::Stack if letters == "s" || number(rest).is_some() => {}
            LayoutField::FunctionPointers => {
                let bytes = u64::from(number(rest.strip_prefix(['i', 'n'])?)? / 8).max(1);
                self.function_pointers = (bytes, rest.starts_with('n'));
            }
            LayoutField::NativeIntegers if fields.iter().all(|field| number(field).is_some()) => {}
            LayoutField::Mangling if matches!(rest, ":e" | ":l" | ":o" | ":m" | ":x" | ":w" | ":a") => {}
            _ => return None,
        }
        Some(())
    }

    fn apply_pointer(&mut self, fields: &[&str]) -> Option<()> {
        let digits = fields[0].trim_start_matches(['u', 'e']);
        let space = if digits.is_empty() { 0 } else { number(digits)? };
        if digits.len() != fields[0].len() {
            self.non_integral.push(space);
        }
        let bits = number(fields.get(1)?)?;
        let index_bits = fields.get(4).map_or(Some(bits), |field| number(field))?;
        let align = alignment(&fields[2..], 8)?;
        (fields.len() <= 5 && 0 < index_bits && index_bits <= bits)
            .then(|| set(&mut self.pointers, space, PointerLayout { bits, index_bits, align }))
    }

    /// The string that this layout was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn pointer(&self, address_space: u32) -> &PointerLayout {
        &self.pointers.iter().find(|(space, _)| *space == address_space).unwrap_or(&self.pointers[0]).1
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).bits
    }

    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    /// Whether pointers here are listed under `ni`, are unstable, or have external state.
    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.non_integral.contains(&address_space)
    }

    /// The alignment of a pointer to a function that is declared with this one. Thumb code, for one, sets the low bit.
    pub fn function_pointer_align(&self, declared: Option<u64>) -> u64 {
        let (least, follows_function) = self.function_pointers;
        least.max(declared.filter(|_| follows_function).unwrap_or(1))
    }

    pub fn alloca_address_space(&self) -> u32 {
        self.alloca_address_space
    }

    pub fn program_address_space(&self) -> u32 {
        self.program_address_space
    }

    pub fn globals_address_space(&self) -> u32 {
        self.globals_address_space
    }

    pub fn size_bits(&self, ty: &Type) -> u64 {
        match ty {
            Type::Int(bits) => u64::from(*bits),
            Type::Float(kind) => kind.bits().into(),
            Type::Ptr(space) => self.pointer_bits(*space).into(),
            Type::Vector { len, elem, .. } => self.size_bits(elem).saturating_mul(u64::from(*len)),
            Type::Array { .. } | Type::Struct(_) => self.store_size(ty).saturating_mul(8),
            Type::Other(name) if &**name == "x86_amx" => 8192,
            _ => 0,
        }
    }

    /// The bytes that a store may overwrite.
    pub fn store_size(&self, ty: &Type) -> u64 {
        self.measure(ty).0
    }

    /// The distance between two elements of an array.
    pub fn alloc_size(&self, ty: &Type) -> u64 {
        let (size, align) = self.measure(ty);
        round_up(size, align.abi)
    }

    pub fn abi_align(&self, ty: &Type) -> u64 {
        self.measure(ty).1.abi
    }

    pub fn preferred_align(&self, ty: &Type) -> u64 {
        self.measure(ty).1.preferred
    }

    /// Past the last field, this is where the last field ends.
    pub fn field_offset(&self, ty: &StructType, index: usize) -> u64 {
        self.place_fields(ty, index).0
    }

    /// The offset of field `stop`, and the largest alignment up to there.
    fn place_fields(&self, ty: &StructType, stop: usize) -> (u64, u64) {
        let (mut offset, mut largest) = (0, 1);
        for (index, field) in ty.fields.iter().enumerate() {
            let (size, align) = self.measure(field);
            if !ty.packed {
                offset = round_up(offset, align.abi);
                largest = largest.max(align.abi);
            }
            if index == stop {
                break;
            }
            offset = offset.saturating_add(round_up(size, align.abi));
        }
        (offset, largest)
    }

    /// Store size and alignment, in one walk of the type.
    fn measure(&self, ty: &Type) -> (u64, Alignment) {
        match ty {
            Type::Array { len, elem } => {
                let (size, align) = self.measure(elem);
                (round_up(size, align.abi).saturating_mul(*len), align)
            }
            Type::Struct(body) => {
                let (end, largest) = self.place_fields(body, usize::MAX);
                let abi = if body.packed { 1 } else { largest.max(self.aggregate.abi) };
                (round_up(end, largest), Alignment { abi, preferred: largest.max(self.aggregate.preferred) })
            }
            _ => {
                let bits = self.size_bits(ty);
                (bits.div_ceil(8), self.primitive_alignment(ty, bits))
            }
        }
    }

    fn primitive_alignment(&self, ty: &Type, bits: u64) -> Alignment {
        let listed_or_natural = |list: &[(u64, Alignment)]| match list.iter().find(|entry| entry.0 == bits) {
            Some(entry) => entry.1,
            None => Alignment::both(bits.div_ceil(8).next_power_of_two()),
        };
        match ty {
            Type::Int(_) => self.ints.iter().find(|entry| entry.0 >= bits).unwrap_or(&self.ints[self.ints.len() - 1]).1,
            Type::Float(_) => listed_or_natural(&self.floats),
            Type::Vector { .. } => listed_or_natural(&self.vectors),
            Type::Ptr(space) => self.pointer(*space).align,
            _ => Alignment::both(if bits == 0 { 1 } else { 64 }),
        }
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&value| value < 1 << 24)
}

/// `abi[:preferred]`, in bits, of which `abi` is at least `least`.
fn alignment(fields: &[&str], least: u32) -> Option<Alignment> {
    let bytes = |field: &str| {
        let bits = number(field).filter(|&bits| bits >= least && (bits == 0 || bits >= 8 && bits.is_power_of_two()))?;
        Some(u64::from(bits / 8).max(1))
    };
    let abi = bytes(fields.first()?)?;
    let preferred = fields.get(1).map_or(Some(abi), |field| bytes(field))?;
    (preferred >= abi).then_some(Alignment { abi, preferred })
}

fn set<K: Ord + Copy, V>(list: &mut Vec<(K, V)>, key: K, value: V) {
    match list.binary_search_by_key(&key, |entry| entry.0) {
        Ok(index) => list[index].1 = value,
        Err(index) => list.insert(index, (key, value)),
    }
}
