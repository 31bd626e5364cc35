//! The rows for the properties of globals and functions, and for the fields of the data layout.

super::table! {
    /// What a global variable, an alias or a function says of itself, apart from attributes and a body.
    SymbolProperty {
        Modelled, GLOBAL | FUNCTION, "Global Variables" => {
            Align = "align",
            Linkage = "linkage",
            UnnamedAddr = "unnamed_addr" | "local_unnamed_addr",
        }
        Modelled, GLOBAL, "Global Variables" => {
            Constant = "constant",
            ExternallyInitialized = "externally_initialized",
            Initializer = "initializer",
        }
        MustMatch, GLOBAL | FUNCTION, "Global Variables" => {
            AddressSpace = "addrspace",
            Kind = "kind of symbol",
            Type = "type",
        }
        MustMatch, GLOBAL, "Thread Local Storage Models" => { ThreadLocal = "thread_local" }
        MustMatch, GLOBAL, "Aliases" => { Aliasee = "aliasee" }
        MustMatch, FUNCTION, "Functions" => {
            CallingConvention = "calling convention",
            Collector = "gc",
            Personality = "personality",
            Prefix = "prefix",
            Prologue = "prologue",
        }
        Ignored, GLOBAL | FUNCTION, "Global Variables" => {
            Placement = "section" | "partition" | "comdat" | "code_model",
            Visibility = "hidden" | "protected" | "dllimport" | "dllexport" | "dso_local",
            Sanitizers = "no_sanitize_address" | "no_sanitize_hwaddress" | "sanitize_address_dyninit" | "sanitize_memtag",
        }
    }
}

super::table! {
    /// A specification in `target datalayout`, by its first letters. The two modules must agree on all that is modelled.
    LayoutField {
        Modelled, MODULE, "Data Layout" => {
            Aggregates = "a",
            Endianness = "e" | "E",
            Floats = "f",
            FunctionPointers = "F",
            Integers = "i",
            NonIntegral = "ni",
            Pointers = "p",
            Vectors = "v",
        }
        MustMatch, MODULE, "Data Layout" => { AllocaSpace = "A", GlobalsSpace = "G", ProgramSpace = "P" }
        Ignored, MODULE, "Data Layout" => { Mangling = "m", NativeIntegers = "n", Stack = "S" | "s" }
    }
}
