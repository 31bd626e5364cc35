//! The rows for attributes.

super::table! {
    /// An attribute that is written as a keyword.
    Attribute {
        Modelled, PARAMETER | RESULT, "Parameter Attributes" => {
            Dereferenceable = "dereferenceable",
            DereferenceableOrNull = "dereferenceable_or_null",
            NoAlias = "noalias",
            NoFpClass = "nofpclass",
            NonNull = "nonnull",
            NoUndef = "noundef",
            Range = "range",
        }
        Modelled, FUNCTION | PARAMETER | RESULT, "Parameter Attributes" => { Align = "align" }
        Modelled, FUNCTION | PARAMETER, "Parameter Attributes" => { NoFree = "nofree" }
        Modelled, PARAMETER, "Parameter Attributes" => {
            AllocAlign = "allocalign",
            AllocPtr = "allocptr",
            ByRef = "byref",
            ByVal = "byval",
            Captures = "captures",
            DeadOnReturn = "dead_on_return",
            DeadOnUnwind = "dead_on_unwind",
            InAlloca = "inalloca",
            Initializes = "initializes",
            ReadNone = "readnone",
            ReadOnly = "readonly",
            Returned = "returned",
            StructRet = "sret",
            Writable = "writable",
            WriteOnly = "writeonly",
        }
        Modelled, FUNCTION, "Function Attributes" => {
            AllocKind = "allockind",
            AllocSize = "allocsize",
            Builtin = "builtin",
            Convergent = "convergent",
            Memory = "memory",
            MustProgress = "mustprogress",
            NoBuiltin = "nobuiltin",
            NoCallback = "nocallback",
            NoCreateUndefOrPoison = "nocreateundeforpoison",
            NoRecurse = "norecurse",
            NoReturn = "noreturn",
            NoSync = "nosync",
            NoUnwind = "nounwind",
            NullPointerIsValid = "null_pointer_is_valid",
            Speculatable = "speculatable",
            StrictFp = "strictfp",
            WillReturn = "willreturn",
        }
        MustMatch, PARAMETER | RESULT, "Parameter Attributes" => {
            InReg = "inreg",
            NoExt = "noext",
            SignExt = "signext",
            ZeroExt = "zeroext",
        }
        MustMatch, FUNCTION | PARAMETER | RESULT, "Parameter Attributes" => { AlignStack = "alignstack" }
        MustMatch, FUNCTION | PARAMETER, "Parameter Attributes" => { Preallocated = "preallocated" }
        MustMatch, PARAMETER, "Parameter Attributes" => {
            ElementType = "elementtype",
            Nest = "nest",
            SwiftAsync = "swiftasync",
            SwiftError = "swifterror",
            SwiftSelf = "swiftself",
        }
        MustMatch, FUNCTION, "Function Attributes" => {
            Naked = "naked",
            PresplitCoroutine = "presplitcoroutine",
            ReturnsTwice = "returns_twice",
        }
        Opaque, FUNCTION, "Function Attributes" => {
            CoroElideSafe = "coro_elide_safe",
            CoroOnlyDestroyWhenComplete = "coro_only_destroy_when_complete",
            NoDivergenceSource = "nodivergencesource",
            VScaleRange = "vscale_range",
        }
        Ignored, PARAMETER, "Parameter Attributes" => { ImmArg = "immarg" }
        Ignored, FUNCTION, "Function Attributes" => {
            AlwaysInline = "alwaysinline",
            Cold = "cold",
            DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation",
            FnRetThunkExtern = "fn_ret_thunk_extern",
            Hot = "hot",
            HybridPatchable = "hybrid_patchable",
            InlineHint = "inlinehint",
            JumpTable = "jumptable",
            MinSize = "minsize",
            NoCfCheck = "nocf_check",
            NoDuplicate = "noduplicate",
            NoImplicitFloat = "noimplicitfloat",
            NoInline = "noinline",
            NoMerge = "nomerge",
            NonLazyBind = "nonlazybind",
            NoProfile = "noprofile",
            NoRedZone = "noredzone",
            NoSanitizeBounds = "nosanitize_bounds",
            NoSanitizeCoverage = "nosanitize_coverage",
            OptDebug = "optdebug",
            OptForFuzzing = "optforfuzzing",
            OptNone = "optnone",
            OptSize = "optsize",
            SafeStack = "safestack",
            SanitizeAddress = "sanitize_address",
            SanitizeAllocToken = "sanitize_alloc_token",
            SanitizeHwAddress = "sanitize_hwaddress",
            SanitizeMemory = "sanitize_memory",
            SanitizeMemTag = "sanitize_memtag",
            SanitizeNumericalStability = "sanitize_numerical_stability",
            SanitizeRealtime = "sanitize_realtime",
            SanitizeRealtimeBlocking = "sanitize_realtime_blocking",
            SanitizeThread = "sanitize_thread",
            SanitizeType = "sanitize_type",
            ShadowCallStack = "shadowcallstack",
            SkipProfile = "skipprofile",
            SpeculativeLoadHardening = "speculative_load_hardening",
            Ssp = "ssp",
            SspReq = "sspreq",
            SspStrong = "sspstrong",
            UwTable = "uwtable",
        }
    }
}

super::table! {
    /// The key of an attribute that is written `"key"="value"`.
    StringAttribute {
        Modelled, FUNCTION, "Function Attributes" => {
            AllocFamily = "alloc-family",
            DenormalFpMath = "denormal-fp-math",
            DenormalFpMathF32 = "denormal-fp-math-f32",
            NoBuiltins = "no-builtins",
            NoBuiltinNamed = "no-builtin-*",
            NoSignedZerosFpMath = "no-signed-zeros-fp-math",
        }
        Opaque, FUNCTION, "Function Attributes" => {
            AllocVariantZeroed = "alloc-variant-zeroed",
            LooseFpMath = "approx-func-fp-math" | "less-precise-fpmad" | "no-infs-fp-math" | "no-nans-fp-math"
                | "unsafe-fp-math",
            VectorVariants = "vector-function-abi-variant",
        }
        MustMatch, FUNCTION, "Function Attributes" => { Thunk = "thunk" }
        Ignored, FUNCTION, "Function Attributes" => {
            Machine = "target-cpu" | "target-features" | "target-abi" | "tune-cpu" | "use-soft-float"
                | "min-legal-vector-width" | "prefer-vector-width" | "no-trapping-math" | "reciprocal-estimates",
            Frame = "frame-pointer" | "no-frame-pointer-elim*" | "probe-stack" | "stack-probe-size"
                | "no-stack-arg-probe" | "stack-protector-buffer-size" | "warn-stack-size" | "stackrealign"
                | "split-stack" | "zero-call-used-regs",
            Hardening = "branch-target-enforcement" | "sign-return-address*" | "guarded-control-stack"
                | "branch-protection-pauth-lr" | "indirect-tls-seg-refs",
            Patching = "patchable-function*" | "loader-replaceable" | "marked_for_windows_hot_patching"
                | "allow_direct_access_in_hot_patch_function",
            Hint = "disable-tail-calls" | "dontcall-error" | "dontcall-warn" | "modular-format" | "no-jump-tables"
                | "no-inline-line-tables" | "nooutline" | "profile-sample-accurate" | "use-sample-profile"
                | "sample-profile-suffix-elision-policy" | "function-inline-*" | "call-inline-cost" | "inline-remark"
                | "instcombine-no-verify-fixpoint" | "correctly-rounded-divide-sqrt-fp-math" | "trap-func-name",
        }
    }
}
