//! The limits on input. They bound the time, memory and stack of everything that walks a module.

/// The size of a file.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// The depth of types, constants and metadata within one another. Named types count as their bodies.
pub const MAX_NESTING: u32 = 200;

/// The width of an integer type; LLVM's own limit.
pub const MAX_INT_BITS: u32 = 1 << 23;

/// The length of a number in the text; enough for any value of 65,536 bits.
pub const MAX_LITERAL_DIGITS: usize = 20_000;

/// The storage of all of a module's integer constants that are wider than 64 bits.
pub const MAX_WIDE_CONSTANT_BYTES: u64 = 64 << 20;

/// The parts of one type, with named types written out. An array's element counts once.
pub const MAX_TYPE_PARTS: u64 = 1 << 20;

/// The attributes in one list or group. A group is copied to each of its uses.
pub const MAX_ATTRIBUTES: usize = 256;

/// A narrower pointer has no room for the address of an object.
pub const MIN_POINTER_BITS: u32 = 2;
