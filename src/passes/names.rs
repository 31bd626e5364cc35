//! Logs name a pass by its C++ class; users know it by its name in `-passes=`.

/// Those that the rule in [`pipeline_name`] gets wrong.
const IRREGULAR: &[(&str, &str)] = &[
    ("AddressSanitizer", "asan"),
    ("AggressiveInstCombine", "aggressive-instcombine"),
    ("AlwaysInliner", "always-inline"),
    ("ArgumentPromotion", "argpromotion"),
    ("CFGuard", "cfguard"),
    ("CallSiteSplitting", "callsite-splitting"),
    ("ConstantMerge", "constmerge"),
    ("CorrelatedValuePropagation", "correlated-propagation"),
    ("DataFlowSanitizer", "dfsan"),
    ("DeadArgumentElimination", "deadargelim"),
    ("EliminateAvailableExternally", "elim-avail-extern"),
    ("EntryExitInstrumenter", "ee-instrument"),
    ("Float2Int", "float2int"),
    ("ForceFunctionAttrs", "forceattrs"),
    ("GCOVProfiler", "insert-gcov-profiling"),
    ("GlobalDCE", "globaldce"),
    ("GlobalOpt", "globalopt"),
    ("HWAddressSanitizer", "hwasan"),
    ("IndVarSimplify", "indvars"),
    ("InferFunctionAttrs", "inferattrs"),
    ("Inliner", "inline"),
    ("InstCombine", "instcombine"),
    ("InstSimplify", "instsimplify"),
    ("InstrProfiling", "instrprof"),
    ("InstrProfilingLowering", "instrprof"),
    ("LoopFullUnroll", "loop-unroll-full"),
    ("LoopIdiomRecognize", "loop-idiom"),
    ("LoopInstSimplify", "loop-instsimplify"),
    ("LoopSimplifyCFG", "loop-simplifycfg"),
    ("LowerEmuTLS", "lower-emutls"),
    ("LowerExpectIntrinsic", "lower-expect"),
    ("LowerTypeTests", "lowertypetests"),
    ("MemCpyOpt", "memcpyopt"),
    ("MemProfiler", "memprof"),
    ("MemorySanitizer", "msan"),
    ("MergedLoadStoreMotion", "mldst-motion"),
    ("MetaRenamer", "metarenamer"),
    ("ModuleMemProfiler", "memprof-module"),
    ("ModuleThreadSanitizer", "tsan-module"),
    ("NameAnonGlobal", "name-anon-globals"),
    ("NumericalStabilitySanitizer", "nsan"),
    ("PGOCtxProfLowering", "ctx-instr-lower"),
    ("PGOInstrumentationGen", "pgo-instr-gen"),
    ("PGOInstrumentationUse", "pgo-instr-use"),
    ("PostOrderFunctionAttrs", "function-attrs"),
    ("Promote", "mem2reg"),
    ("RealtimeSanitizer", "rtsan"),
    ("ReversePostOrderFunctionAttrs", "rpo-function-attrs"),
    ("SampleProfileProbe", "pseudo-probe"),
    ("SanitizerBinaryMetadata", "sanmd-module"),
    ("SanitizerCoverage", "sancov-module"),
    ("SimplifyCFG", "simplifycfg"),
    ("TailCallElim", "tailcallelim"),
    ("ThreadSanitizer", "tsan"),
    ("TypeSanitizer", "tysan"),
];

/// The back end's passes are logged in the old style, with the name that options take: `CodeGen Prepare (codegenprepare)`.
pub fn legacy_name(class: &str) -> Option<&str> {
    Some(class.strip_suffix(')')?.rsplit_once(" (")?.1)
}

/// `loop-vectorize` for `LoopVectorizePass`.
pub fn pipeline_name(class: &str) -> String {
    if let Some(name) = legacy_name(class) {
        return name.into();
    }
    let class = class.trim_start_matches("llvm::");
    let stem = class.strip_suffix("Pass").unwrap_or(class);
    if let Some((_, name)) = IRREGULAR.iter().find(|(known, _)| *known == stem) {
        return (*name).into();
    }
    let letters: Vec<char> = stem.chars().collect();
    let mut name = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let after_word = at > 0 && letters[at - 1].is_lowercase();
        let after_acronym =
            at > 0 && letters[at - 1].is_uppercase() && letters.get(at + 1).is_some_and(|c| c.is_lowercase());
        if letter.is_uppercase() && (after_word || after_acronym) {
            name.push('-');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

#[test]
fn classes_become_pipeline_names() {
    let names = ["SROAPass", "EarlyCSEPass", "SLPVectorizerPass", "InstCombinePass", "Expand it (expand)"];
    assert_eq!(names.map(pipeline_name), ["sroa", "early-cse", "slp-vectorizer", "instcombine", "expand"]);
}
