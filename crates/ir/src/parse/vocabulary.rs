//! The words that LLVM 22 has, which tell a mistake from the syntax of a later release.

use crate::{
    AtomicOp, Attribute, BinaryOp, CastOp, FLOAT_CLASSES, Flags, FloatKind, FloatPredicate, IntPredicate, Linkage,
    Listed, Ordering,
};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// Those that no table of keywords holds.
const OTHER_WORDS: &str = "addrspace alias alloca any argmem argmemonly asm async atomic atomicrmw attributes \
    blockaddress br c call callbr caller catch catchpad catchret catchswitch cc cleanup cleanuppad cleanupret cmpxchg \
    code_model comdat constant datalayout declare default define distinct dllexport dllimport dso_local \
    dso_local_equivalent dso_preemptable errnomem externally_initialized extractelement extractvalue fcmp fence filter \
    fneg freeze from gc getelementptr global hidden icmp ifunc inaccessiblemem inaccessiblememonly indirectbr inrange \
    insertelement insertvalue inteldialect invoke label landingpad load local_unnamed_addr metadata module musttail \
    no_cfi nocapture none notail null opaque partition personality phi poison prefix prologue protected ptr ptrauth \
    read readwrite resume ret section select shufflevector sideeffect singlethread source_filename splat store switch \
    sync syncscope tail target thread_local to token triple type undef unnamed_addr unreachable unwind uselistorder \
    va_arg void volatile vscale within write x x86_amx x86_mmx zeroinitializer";

const CONVENTIONS: &str = "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x1 \
    aarch64_sme_preservemost_from_x2 aarch64_sve_vector_pcs aarch64_vector_pcs amdgpu_cs amdgpu_cs_chain \
    amdgpu_cs_chain_preserve amdgpu_es amdgpu_gfx amdgpu_gfx_whole_wave amdgpu_gs amdgpu_hs amdgpu_kernel amdgpu_ls \
    amdgpu_ps amdgpu_vs anyregcc arm_aapcs_vfpcc arm_aapcscc arm_apcscc avr_intrcc avr_signalcc cfguard_checkcc \
    cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc coldcc cxx_fast_tlscc fastcc ghccc \
    graalcc hhvm_ccc hhvmcc intel_ocl_bicc m68k_intrcc m68k_rtdcc msp430_intrcc preserve_allcc preserve_mostcc \
    preserve_nonecc ptx_device ptx_kernel riscv_vector_cc riscv_vls_cc spir_func spir_kernel swiftcc swifttailcc tailcc \
    webkit_jscc win64cc x86_64_sysvcc x86_64_win64cc x86_fastcallcc x86_intrcc x86_regcallcc x86_stdcallcc \
    x86_thiscallcc x86_vectorcallcc";

/// A longer word is taken for no keyword at all.
const LONGEST: usize = 48;

pub(super) fn is_convention(word: &str) -> bool {
    static ALL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| CONVENTIONS.split(' ').collect());
    ALL.contains(word)
}

fn is_keyword(word: &str) -> bool {
    static OTHERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let (flags, classes) = (Flags::KEYWORDS.map(|(word, _)| word), FLOAT_CLASSES.map(|(word, _)| word));
        OTHER_WORDS.split(' ').chain(flags).chain(classes).collect()
    });
    OTHERS.contains(word)
        || is_convention(word)
        || Attribute::spelled(word).is_some()
        || BinaryOp::from_keyword(word).is_some()
        || CastOp::from_keyword(word).is_some()
        || IntPredicate::from_keyword(word).is_some()
        || FloatPredicate::from_keyword(word).is_some()
        || AtomicOp::from_keyword(word).is_some()
        || Ordering::from_keyword(word).is_some()
        || FloatKind::from_keyword(word).is_some()
        || Linkage::from_keyword(word).is_some()
}

/// Is `word` this letter and a number, as `i8` is?
pub(super) fn is_sized(word: &str, letter: char) -> bool {
    word.strip_prefix(letter).is_some_and(|bits| !bits.is_empty() && bits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Could a later LLVM have this keyword? Not if LLVM 22 has it, or one that is a single slip of the finger away.
pub(super) fn may_be_new(word: &str) -> bool {
    let has_form = word.starts_with(|first: char| first.is_ascii_lowercase()) && word.len() <= LONGEST;
    let is_literal = is_sized(word, 'i') || word.contains("0x");
    has_form && word.is_ascii() && !is_literal && !is_keyword(word) && !slips(word).any(|slip| is_keyword(&slip))
}

/// The word with one letter dropped, added or replaced, or with two swapped.
fn slips(word: &str) -> impl Iterator<Item = String> {
    (0..=word.len()).flat_map(|at| {
        let (start, rest) = word.split_at(at);
        let after = rest.get(1..).unwrap_or_default();
        let swapped = after.get(..1).map(|next| [start, next, &rest[..1], &after[1..]].concat());
        let with = move |letter| [format!("{start}{letter}{rest}"), format!("{start}{letter}{after}")];
        ('a'..='z').chain(['_']).flat_map(with).chain([[start, after].concat()]).chain(swapped)
    })
}
