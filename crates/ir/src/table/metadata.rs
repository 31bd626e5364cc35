//! The rows for metadata.

super::table! {
    /// The kind of an attachment, as in `!range !0`.
    MetadataKind {
        Modelled, INSTRUCTION, "'load' Instruction" => {
            Align = "align",
            Dereferenceable = "dereferenceable",
            DereferenceableOrNull = "dereferenceable_or_null",
            InvariantLoad = "invariant.load",
            NonNull = "nonnull",
            NoUndef = "noundef",
        }
        Modelled, INSTRUCTION, "Metadata" => {
            AliasScope = "alias.scope",
            Callees = "callees",
            Loop = "llvm.loop",
            NoAlias = "noalias",
            Range = "range",
            Tbaa = "tbaa",
            TbaaStruct = "tbaa.struct",
        }
        Modelled, GLOBAL, "Metadata" => { AbsoluteSymbol = "absolute_symbol" }
        Opaque, INSTRUCTION, "Metadata" => {
            AccessGroup = "llvm.access.group",
            Captures = "captures",
            FpMath = "fpmath",
            InvariantGroup = "invariant.group",
            Mmra = "mmra",
            NoAliasAddrSpace = "noalias.addrspace",
            NoFpClass = "nofpclass",
            NoFree = "nofree",
            ParallelLoopAccess = "llvm.mem.parallel_loop_access",
        }
        Opaque, FUNCTION, "Metadata" => { Callback = "callback" }
        Ignored, INSTRUCTION | FUNCTION | GLOBAL, "Metadata" => {
            Debug = "dbg" | "DIAssignID" | "heapallocsite" | "srcloc" | "llvm.preserve.access.index",
            Profile = "prof" | "irr_loop" | "unpredictable" | "memprof" | "callsite" | "section_prefix",
            Instrumentation = "annotation" | "nosanitize" | "func_sanitize" | "callee_type"
                | "kcfi_type" | "pcsections" | "alloc_token",
            Linking = "type" | "associated" | "exclude" | "vcall_visibility" | "implicit.ref",
            Hint = "nontemporal" | "make.implicit" | "coro.outside.frame" | "loop_constrainer.loop.clone" | "dx.*",
        }
    }
}

super::table! {
    /// An entry in a loop's `!llvm.loop` node.
    LoopProperty {
        Modelled, INSTRUCTION, "'llvm.loop.mustprogress' Metadata" => { MustProgress = "llvm.loop.mustprogress" }
        Opaque, INSTRUCTION, "'llvm.loop.parallel_accesses' Metadata" => {
            ParallelAccesses = "llvm.loop.parallel_accesses",
        }
        Ignored, INSTRUCTION, "'llvm.loop'" => {
            Hint = "llvm.loop.disable_nonforced" | "llvm.loop.distribute.*" | "llvm.loop.estimated_trip_count"
                | "llvm.loop.interleave.*" | "llvm.loop.isdistributed" | "llvm.loop.isvectorized*"
                | "llvm.loop.licm_versioning.*" | "llvm.loop.peeled.*" | "llvm.loop.pipeline.*" | "llvm.loop.unroll*"
                | "llvm.loop.unswitch.*" | "llvm.loop.vectorize.*" | "llvm.loop.align" | "llvm.licm.disable",
        }
    }
}
