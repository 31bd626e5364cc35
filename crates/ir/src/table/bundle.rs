//! The rows for operand bundles.

super::table! {
    /// The tag of an operand bundle.
    BundleTag {
        Modelled, INSTRUCTION, "Assume Operand Bundles" => {
            Align = "align",
            Dereferenceable = "dereferenceable",
            NonNull = "nonnull",
            NoUndef = "noundef",
            SeparateStorage = "separate_storage",
        }
        Opaque, INSTRUCTION, "Assume Operand Bundles" => { DereferenceableOrNull = "dereferenceable_or_null" }
        Ignored, INSTRUCTION, "Assume Operand Bundles" => { Cold = "cold", Ignore = "ignore" }
        MustMatch, INSTRUCTION, "Operand Bundles" => {
            ArcAttachedCall = "clang.arc.attachedcall",
            CfGuardTarget = "cfguardtarget",
            ConvergenceControl = "convergencectrl",
            DeactivationSymbol = "deactivation-symbol",
            Deopt = "deopt",
            Funclet = "funclet",
            GcLive = "gc-live",
            GcTransition = "gc-transition",
            Kcfi = "kcfi",
            Preallocated = "preallocated",
            PointerAuthentication = "ptrauth",
        }
    }
}
