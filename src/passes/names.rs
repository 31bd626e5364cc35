//! Logs name a pass by its C++ class; users know it by its name in `-passes=`.

/// Those that the rule in [`pipeline_name`] gets wrong.
const IRREGULAR: [(&str, &str); 28] = [
    ("AggressiveInstCombine", "aggressive-instcombine"),
    ("AlwaysInliner", "always-inline"),
    ("ArgumentPromotion", "argpromotion"),
    ("CallSiteSplitting", "callsite-splitting"),
    ("ConstantMerge", "constmerge"),
    ("CorrelatedValuePropagation", "correlated-propagation"),
    ("DeadArgumentElimination", "deadargelim"),
    ("EliminateAvailableExternally", "elim-avail-extern"),
    ("Float2Int", "float2int"),
    ("GlobalDCE", "globaldce"),
    ("GlobalOpt", "globalopt"),
    ("IndVarSimplify", "indvars"),
    ("InferFunctionAttrs", "inferattrs"),
    ("Inliner", "inline"),
    ("InstCombine", "instcombine"),
    ("InstSimplify", "instsimplify"),
    ("LoopFullUnroll", "loop-unroll-full"),
    ("LoopIdiomRecognize", "loop-idiom"),
    ("LoopInstSimplify", "loop-instsimplify"),
    ("LoopSimplifyCFG", "loop-simplifycfg"),
    ("LowerExpectIntrinsic", "lower-expect"),
    ("MemCpyOpt", "memcpyopt"),
    ("MergedLoadStoreMotion", "mldst-motion"),
    ("PostOrderFunctionAttrs", "function-attrs"),
    ("Promote", "mem2reg"),
    ("ReversePostOrderFunctionAttrs", "rpo-function-attrs"),
    ("SimplifyCFG", "simplifycfg"),
    ("TailCallElim", "tailcallelim"),
];

/// `loop-vectorize` for `LoopVectorizePass`, and `codegenprepare` for the old style `CodeGen Prepare (codegenprepare)`.
pub fn pipeline_name(class: &str) -> String {
    if let Some((_, name)) = class.strip_suffix(')').and_then(|class| class.rsplit_once(" (")) {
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
