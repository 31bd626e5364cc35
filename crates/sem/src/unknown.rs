//! The kinds of variable and of uninterpreted function that an encoding has.

/// Declares the kinds with their names, which SMT-LIB scripts, certificates and `run --set` use.
macro_rules! unknowns {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)+) => {
        /// What a variable or an uninterpreted function stands for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
        pub enum Unknown {
            $($(#[$doc])* #[strum(serialize = $name)] $kind,)+
        }
    };
}

unknowns! {
    // The arguments, and what the environment puts in memory or answers.
    Argument = "argument",
    ArgumentBlock = "argument's block",
    /// Whether an argument, or a value that a loop carries, is poison.
    Poisoned = "poisoned",
    /// Whether such a value is undef.
    IsUndef = "is undef",
    /// The bytes that the environment left at a place in memory.
    Data = "data",
    /// The block of the pointer that starts at such a place.
    Provenance = "provenance",
    /// The result of a call, or of a volatile or atomic load.
    Answer = "answer",
    AnswerBlock = "answer's block",
    /// Whether such bytes, or such a result, are poison.
    Poison = "poison",
    /// Whether they are undef.
    Undef = "undef",

    // Readings of undef.
    /// One reading of something that is undef.
    Reading = "reading",
    /// What names a literal `undef`, or uninitialised memory.
    UndefValue = "undef value",
    /// Another reading of a whole lane: its bits, whether it is poison, and its block.
    Member = "member",
    MemberPoison = "member's poison",
    MemberBlock = "member's block",
    /// The reading that a `freeze` in the source settles on.
    SomeMember = "some member",
    /// Whether a term has more than one value.
    Several = "several",

    // Nondeterministic choices.
    Freeze = "freeze",
    /// The bits that are wished for a NaN result.
    Nan = "nan",
    /// The bits that are wished for a zero under `nsz`, and whether the wish is granted.
    Zero = "zero",
    OtherZero = "other zero",
    SignallingNan = "signalling NaN",
    FlushToZero = "flush to zero",
    FusedOrNot = "fmuladd",
    LibraryRounding = "library rounding",
    Rounding = "rounding",
    Exponent = "exponent",
    UnknownFormat = "unknown format",
    UnrepresentableInteger = "unrepresentable integer",
    /// Whether an operation makes use of this fast-math flag.
    Nsz = "nsz",
    Reassoc = "reassoc",
    Arcp = "arcp",
    Contract = "contract",
    Afn = "afn",
    AllocationFails = "allocation fails",
    CheckAllowed = "check allowed",
    Comparison = "comparison",
    EntersLandingPad = "enters a landing pad",
    FailsSpuriously = "fails spuriously",
    IsConstant = "is constant",
    ObjectSize = "object size",
    RacingWrite = "racing write",
    SeesRacingWrite = "sees a racing write",
    StackPointer = "stack pointer",
    UnstableAddress = "unstable address",

    // Blocks and their layout.
    /// The address of a local.
    Address = "address",
    /// The address of a global.
    Global = "global",
    /// The extent of a foreign block.
    Base = "base",
    Size = "size",
    NoAliasBase = "noalias base",
    NoAliasSize = "noalias size",
    GlobalSize = "global size",
    /// How much larger a global is than it is declared.
    FurtherSize = "further size",
    /// Whether an `extern_weak` symbol is null.
    Missing = "missing",
    /// The block that an address lies in.
    Owner = "owner",
    Segment = "segment",
    AddressSpace = "address space",
    Alive = "alive",
    /// Whether a foreign block is a global constant.
    ConstantBlock = "constant block",
    /// Whether a call frees a block.
    Frees = "frees",
    /// What names the set of blocks that are alive after a call, after a `free`, and at the end.
    AfterCall = "after a call",
    AfterFreeing = "after freeing",
    LastEpoch = "last epoch",
    PadsLowBits = "pads the low bits",
    RestoredPast = "restored past",

    // Places that stand for every place.
    /// Where two memories are compared.
    ProbeBlock = "probe block",
    ProbeAddress = "probe address",
    InitialisedByte = "initialised byte",
    WitnessBlock = "witness block",
    /// The byte whose permissions are followed, and who may access it when.
    WatchedByte = "watched byte",
    WatchedOwner = "owner of the watched byte",
    ReadOnly = "read-only",
    AlwaysReadOnly = "always read-only",
    ReadOnlyPeriod = "read-only period",
    Constant = "constant",
    AccessedAsAnotherType = "accessed as another type",
    RacingWidth = "racing width",

    // What an unknown callee does.
    Behaviour = "behaviour",
    Returns = "returns",
    Unwinds = "unwinds",
    /// The handle of a call that is no event.
    QuietCall = "quiet call",
    Accesses = "accesses",
    AccessedAddress = "accessed address",
    AccessedBlock = "accessed block",
    LeavesUninitialised = "leaves uninitialised",
    AnotherPointerIsUsed = "another pointer is used",
    Errno = "errno",
    RoundingMode = "rounding mode",
    /// What the machine would have `llvm.experimental.get.vector.length` give.
    VectorLength = "vector length",
    /// The position of the block that a `callbr` goes to.
    Successor = "successor",
    BlockAddress = "block address",
    Exception = "exception",
    ExceptionBlock = "exception block",
    Catches = "catches",
    FirstTypeId = "first type id",
    VaList = "va_list",
    VaListBlock = "va_list's block",
    VariableArgument = "variable argument",
    Passed = "passed",

    // The C library.
    Allocated = "allocated",
    Allocator = "allocator",
    FreedWith = "freed with",
    FreshSize = "fresh size",
    FreshOffset = "fresh offset",
    GivesNull = "gives null",
    LeftByAllocator = "left by the allocator",
    EndOfSearch = "end of a search",
    FirstIllDefinedByte = "first ill-defined byte",
    ByteFound = "byte found",
    Occurs = "occurs",
    Last = "last",
    Printed = "printed",
    ReadsOnlyCopies = "reads only copies",
    WritesOnlyCopies = "writes only copies",
    /// A callee reads nothing but what a running function has written.
    ReadsOnlyWhatWasWritten = "reads only what was written",

    // The state at the head of a loop, in an arbitrary iteration.
    /// Whether the run has reached the loop.
    Go = "go",
    /// A value that the loop carries, and its provenance.
    Carried = "carried",
    CarriedBlock = "carried block",
    CarriedWild = "carried wild",
    EventsSoFar = "events so far",
    HiddenState = "hidden state",
    Synchronised = "synchronised",
    Epoch = "epoch",
    Live = "live",
    Escaped = "escaped",
    Writable = "writable",
    MemoryInLoop = "memory in a loop",
    MemoryInCell = "memory in a cell",
    Iterations = "iterations",
    AnyIteration = "any iteration",

    // What is not followed exactly.
    /// The handle of writes that a load did not look through.
    Memory = "memory",
    Opaque = "opaque",
    BreaksRule = "breaks a rule",
    BreaksNoAlias = "breaks noalias",
    Diverges = "diverges",
    MayBeConstant = "may be constant",
    OtherAddress = "other address",

    // The kernel's own.
    /// A term that a local query leaves free.
    Cut = "cut",
    /// A witness's own copy of what is quantified inside it.
    Copy = "copy",
    Selector = "selector",
}

impl Unknown {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it takes a new value at each reading of undef.
    pub fn is_reading(self) -> bool {
        matches!(self, Unknown::Reading | Unknown::Member | Unknown::MemberPoison | Unknown::MemberBlock)
    }

    /// Whether it says which byte is watched, or who may access that when.
    pub fn is_permission(self) -> bool {
        use Unknown::{AccessedAsAnotherType, AlwaysReadOnly, Constant, RacingWidth, ReadOnly, ReadOnlyPeriod};
        let is_the_byte = matches!(self, Unknown::WatchedByte | Unknown::WatchedOwner);
        is_the_byte
            || matches!(
                self,
                ReadOnly | AlwaysReadOnly | ReadOnlyPeriod | Constant | AccessedAsAnotherType | RacingWidth
            )
    }
}
