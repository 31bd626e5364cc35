//! The functions whose names mean something to LLVM: their prototypes, and what is true of every call to them.

use llrefine_ir::{Access, Attr, Attribute, Attrs, Captures, FunctionType, MemoryEffects, Type};
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, OnceLock};

/// Names, prototype and traits.
///
/// A prototype is the result, a colon, and a letter for each parameter: `v` void, `i` an integer, `f` a float, `*`
/// anything, `.` more arguments. The other letters are pointers, kept by the callee only if they are capitals:
/// `p` for any use, `r` only read, `w` only written, `s` a string that is surely read, `d` one that is surely written.
const ROWS: &[(&str, &str, Traits)] = &[
    ("strlen wcslen", "i:s", INSPECTS),
    ("strnlen", "i:ri", INSPECTS),
    ("strchr strrchr", "P:Si", INSPECTS),
    ("strcmp", "i:ss", INSPECTS),
    ("strspn strcspn", "i:rr", INSPECTS),
    ("strncmp memcmp bcmp", "i:rri", INSPECTS),
    ("strpbrk", "P:Rr", INSPECTS),
    ("strstr", "P:Ss", INSPECTS),
    ("memchr memrchr", "P:Rii", INSPECTS),
    ("strcoll strcasecmp", "i:rr", CONSULTS),
    ("strncasecmp", "i:rri", CONSULTS),
    ("atoi atol atoll", "i:r", CONSULTS),
    ("atof", "f:r", CONSULTS),
    ("strcpy", "P:Ds", COPIES | RETURNS_FIRST),
    ("stpcpy", "P:Ds", COPIES),
    ("strcat", "P:Ps", COPIES | RETURNS_FIRST),
    ("strncat", "P:Pri", COPIES | RETURNS_FIRST),
    ("strncpy memcpy", "P:Wri", COPIES | RETURNS_FIRST),
    ("stpncpy mempcpy", "P:Wri", COPIES),
    ("memccpy", "P:Wrii", COPIES),
    ("memmove", "P:Wri", EDITS | RETURNS_FIRST),
    ("memset", "P:Wii", EDITS | RETURNS_FIRST),
    ("bcopy", "v:rwi", EDITS),
    ("bzero", "v:wi", EDITS),
    ("memset_pattern4 memset_pattern8 memset_pattern16", "v:wri", EDITS),
    ("strlcpy strlcat", "i:pri", EDITS),
    ("__memcpy_chk __mempcpy_chk __memmove_chk __strncpy_chk __stpncpy_chk", "P:Wrii", SERVES | ARGUMENTS | HIDDEN),
    ("__memset_chk", "P:Wiii", SERVES | ARGUMENTS | HIDDEN),
    ("__strcpy_chk __stpcpy_chk __strcat_chk", "P:PRi", SERVES),
    ("__strncat_chk", "P:Prii", SERVES),
    ("strtol strtoll strtoul strtoull", "i:Rpi", SERVES | RETURNS),
    ("strtod strtof strtold", "f:Rp", SERVES | RETURNS),
    ("strtok", "P:Pr", SERVES | RETURNS),
    ("strtok_r", "P:PrP", SERVES | RETURNS),
    ("strxfrm", "i:pri", SERVES | RETURNS),
    ("malloc valloc pvalloc", "P:i", ALLOCATES | DEFINED),
    ("calloc aligned_alloc memalign", "P:ii", ALLOCATES | DEFINED),
    ("strdup", "P:r", ALLOCATES | ARGUMENTS),
    ("strndup", "P:ri", ALLOCATES | ARGUMENTS | DEFINED_NUMBERS),
    ("realloc reallocf", "P:pi", RESIZES),
    ("free", "v:p", RELEASES),
    ("printf iprintf __small_printf", "i:s.", STREAMS),
    ("fprintf fiprintf __small_fprintf fscanf __isoc99_fscanf", "i:pr.", STREAMS),
    ("sprintf siprintf __small_sprintf", "i:ds.", STREAMS | DISJOINT_FIRST),
    ("snprintf", "i:wir.", STREAMS | DISJOINT_FIRST),
    ("scanf __isoc99_scanf", "i:r.", STREAMS),
    ("sscanf __isoc99_sscanf", "i:rr.", STREAMS),
    ("vprintf vscanf", "i:r*", STREAMS),
    ("vfprintf vfscanf vsprintf", "i:pr*", STREAMS),
    ("vsscanf", "i:rr*", STREAMS),
    ("vsnprintf", "i:pir*", STREAMS),
    ("puts", "i:s", STREAMS),
    ("putchar putchar_unlocked", "i:i", STREAMS),
    ("getchar getchar_unlocked", "i:", STREAMS),
    ("fputc putc fputc_unlocked putc_unlocked ungetc _IO_putc", "i:ip", STREAMS),
    ("fputs fputs_unlocked", "i:rp", STREAMS),
    ("fwrite fwrite_unlocked", "i:riip", STREAMS),
    ("fread fread_unlocked", "i:wiip", STREAMS),
    ("fgets fgets_unlocked", "P:Wip", STREAMS),
    ("fgetc getc fgetc_unlocked getc_unlocked _IO_getc", "i:p", STREAMS),
    ("fclose pclose closedir fflush feof fileno ftell ftello ftello64 ftrylockfile", "i:p", STREAMS),
    ("ferror", "i:r", STREAMS | READS),
    ("clearerr rewind flockfile funlockfile", "v:p", STREAMS),
    ("fseek fseeko fseeko64", "i:pii", STREAMS),
    ("fgetpos gettimeofday", "i:pp", STREAMS),
    ("fsetpos", "i:pP", STREAMS),
    ("setbuf", "v:pP", STREAMS),
    ("setvbuf", "i:pPii", STREAMS),
    ("perror", "v:r", STREAMS),
    ("fopen fopen64 popen", "P:rr", STREAMS | FRESH),
    ("fdopen", "P:ir", STREAMS | FRESH),
    ("opendir", "P:r", STREAMS | FRESH),
    ("tmpfile tmpfile64", "P:", STREAMS | FRESH),
    ("getenv", "P:r", STREAMS | READS),
    ("getpwnam", "P:r", STREAMS),
    ("remove rmdir unlink unsetenv", "i:r", STREAMS),
    ("access chmod mkdir", "i:ri", STREAMS),
    ("chown lchown", "i:rii", STREAMS),
    ("rename utime utimes", "i:rr", STREAMS),
    ("stat lstat statvfs stat64 lstat64 statvfs64", "i:rp", STREAMS),
    ("fstat fstatvfs fstat64 fstatvfs64 getitimer", "i:ip", STREAMS),
    ("setitimer", "i:irp", STREAMS | RETURNS),
    ("readlink", "i:rpi", STREAMS),
    ("realpath", "P:rP", STREAMS),
    ("times uname", "i:p", STREAMS),
    ("mktime", "i:p", STREAMS | RETURNS),
    ("getlogin_r", "i:pi", STREAMS),
    ("ctermid", "P:P", STREAMS),
    ("open open64", "i:ri.", WAITS),
    ("read", "i:ipi", WAITS),
    ("write", "i:iri", WAITS),
    ("pread", "i:ipii", WAITS),
    ("pwrite", "i:irii", WAITS),
    ("system", "i:r", WAITS),
    ("qsort", "v:Piip", WAITS),
    ("htonl htons ntohl ntohs abs labs llabs ffs ffsl ffsll fls flsl flsll", "i:i", COMPUTES),
    ("isdigit isascii toascii", "i:i", COMPUTES),
    ("abort _ZSt9terminatev", "v:", NOFREE | NORETURN),
    ("exit _Exit", "v:i", NOFREE | NORETURN),
    ("__cxa_throw", "v:PPP", NORETURN),
    ("posix_memalign", "i:Pii", NOFREE),
    ("fork", "i:", NOFREE),
    ("__cxa_atexit", "i:PPP", NOFREE),
    ("atexit __cxa_guard_acquire", "i:P", NOFREE),
    ("__cxa_guard_release __cxa_guard_abort", "v:P", NOFREE),
    ("llvm.trap", "v:", TRAPS),
    ("llvm.ubsantrap", "v:i", TRAPS),
    ("llvm.debugtrap", "v:", NOUNWIND),
    ("llvm.sideeffect", "v:", SERVES | RETURNS | HIDDEN | ALONE),
];

/// The functions of `math.h`, each also with the suffixes `f` and `l`.
const MATH: &[(&str, &str, Traits)] = &[
    ("fabs ceil floor trunc round roundeven rint nearbyint", "f:f", COMPUTES),
    ("copysign fmin fmax fminimum_num fmaximum_num", "f:ff", COMPUTES),
    ("sqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p logb erf tgamma", "f:f", COMPUTES | ERRNO),
    ("sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh __exp10 __sinpi __cospi", "f:f", COMPUTES | ERRNO),
    ("pow fmod atan2 hypot fdim remainder nextafter nexttoward", "f:ff", COMPUTES | ERRNO),
    ("ldexp scalbn scalbln", "f:fi", COMPUTES | ERRNO),
    ("ilogb", "i:f", COMPUTES | ERRNO),
    ("frexp modf", "f:fw", EDITS),
    ("remquo", "f:ffw", EDITS | ERRNO),
    ("sincos", "v:fww", EDITS | ERRNO),
    ("nan", "f:r", INSPECTS),
];

/// Beginnings of other names that LLVM knows. Nothing is assumed of them.
const OTHERS: &str = "_Znw _Zna _Zdl _Zda ??2@ ??3@ ??_U@ ??_V@ __cxa_ cabs __sincospi \
    __kmpc_ __nvvm_reflect __atomic_ __size_returning_new __strdup __strndup __strtok_r reallocarray \
    vec_ objc_ execl execv";

type Traits = u32;
const NOUNWIND: Traits = 1;
const NOFREE: Traits = 1 << 1;
/// It returns, and calls nothing in the module.
const RETURNS: Traits = 1 << 2;
/// It does not synchronise with other threads.
const ALONE: Traits = 1 << 3;
const NORETURN: Traits = 1 << 4;
// If any of these four is given, it accesses no other memory.
const ARGUMENTS: Traits = 1 << 5;
const HIDDEN: Traits = 1 << 6;
const ERRNO: Traits = 1 << 7;
const NOTHING: Traits = 1 << 8;
/// It writes no memory.
const READS: Traits = 1 << 9;
const DEFINED_NUMBERS: Traits = 1 << 10;
const DEFINED_RESULT: Traits = 1 << 11;
const DEFINED: Traits = 1 << 12 | DEFINED_NUMBERS | DEFINED_RESULT;
const DISJOINT_FIRST: Traits = 1 << 13;
const DISJOINT: Traits = 1 << 14 | DISJOINT_FIRST;
const RETURNS_FIRST: Traits = 1 << 15;
const FRESH: Traits = 1 << 16;

const SERVES: Traits = NOUNWIND | NOFREE;
const COMPUTES: Traits = SERVES | RETURNS | ALONE | NOTHING;
const CONSULTS: Traits = SERVES | RETURNS | READS;
const EDITS: Traits = SERVES | RETURNS | ALONE | ARGUMENTS;
const INSPECTS: Traits = EDITS | READS;
const COPIES: Traits = EDITS | DISJOINT;
const STREAMS: Traits = SERVES | DEFINED;
const WAITS: Traits = NOFREE | DEFINED;
const ALLOCATES: Traits = SERVES | RETURNS | HIDDEN | FRESH;
const RESIZES: Traits = NOUNWIND | RETURNS | HIDDEN | ARGUMENTS | FRESH | DEFINED_NUMBERS | DEFINED_RESULT;
const RELEASES: Traits = NOUNWIND | RETURNS | HIDDEN | ARGUMENTS | DEFINED;
const TRAPS: Traits = SERVES | NORETURN | HIDDEN;

/// The attributes that a function has by its name.
pub struct Implied {
    pub attrs: Attrs,
    pub result: Attrs,
    pub params: Vec<Attrs>,
}

struct Row {
    prototype: &'static str,
    traits: Traits,
    is_math: bool,
    /// Made when first needed: as written, and for a call that can keep no pointer.
    implied: [OnceLock<Implied>; 2],
}

static TABLE: LazyLock<FxHashMap<&str, Row>> = LazyLock::new(|| {
    let each = |rows: &'static [(&str, &str, Traits)], is_math| {
        rows.iter().flat_map(move |&(names, prototype, traits)| {
            names.split(' ').map(move |name| (name, Row { prototype, traits, is_math, implied: Default::default() }))
        })
    };
    each(ROWS, false).chain(each(MATH, true)).collect()
});

/// A name without the suffix that 32-bit macOS gives it.
pub fn unversioned(name: &str) -> &str {
    name.trim_end_matches("$UNIX2003")
}

fn row(name: &str) -> Option<&'static Row> {
    let name = unversioned(name);
    TABLE.get(name).or_else(|| TABLE.get(name.strip_suffix(['f', 'l'])?).filter(|row| row.is_math))
}

/// Whether an optimizer may know more of a function with this name than its declaration says.
pub fn is_library_name(name: &str) -> bool {
    let variant = name.starts_with("__") && (name.ends_with("_chk") || name.ends_with("_finite"));
    variant || row(name).is_some() || OTHERS.split(' ').any(|start| name.starts_with(start))
}

fn fits(letter: char, ty: &Type) -> bool {
    match letter {
        '*' => true,
        'v' => *ty == Type::Void,
        'i' => matches!(ty, Type::Int(8..=64)),
        'f' => matches!(ty, Type::Float(_)),
        _ => matches!(ty, Type::Ptr(_)),
    }
}

fn flags(traits: Traits, names: &[(Traits, Attribute)]) -> Attrs {
    Attrs(names.iter().filter(|(bits, _)| traits & bits == *bits).map(|(_, name)| Attr::Flag(*name)).collect())
}

fn memory(traits: Traits) -> Attr {
    let anywhere = traits & (ARGUMENTS | HIDDEN | ERRNO | NOTHING) == 0;
    let access = |part: Traits| {
        let used = anywhere || traits & part != 0;
        Access { read: used && (anywhere || part != ERRNO), write: used && traits & READS == 0 }
    };
    let (argmem, inaccessible, errno, other) = (access(ARGUMENTS), access(HIDDEN), access(ERRNO), access(0));
    Attr::Memory(MemoryEffects { argmem, inaccessible, errno, target: [other; 2], other })
}

fn parameter(at: usize, letter: char, traits: Traits) -> Attrs {
    if matches!(letter, 'i' | 'f' | '*') {
        return flags(traits, &[(DEFINED_NUMBERS, Attribute::NoUndef)]);
    }
    let mut attrs = match at {
        0 => flags(
            traits,
            &[
                (DEFINED, Attribute::NoUndef),
                (DISJOINT_FIRST, Attribute::NoAlias),
                (RETURNS_FIRST, Attribute::Returned),
            ],
        ),
        _ => flags(traits, &[(DEFINED, Attribute::NoUndef), (DISJOINT, Attribute::NoAlias)]),
    };
    attrs.0.extend(letter.is_lowercase().then(|| Attr::Captures(Captures::default())));
    let usage = letter.to_ascii_lowercase();
    attrs.0.extend(matches!(usage, 'r' | 's').then_some(Attr::Flag(Attribute::ReadOnly)));
    attrs.0.extend(matches!(usage, 'w' | 'd').then_some(Attr::Flag(Attribute::WriteOnly)));
    attrs.0.extend(matches!(usage, 's' | 'd').then_some(Attr::Int(Attribute::Dereferenceable, 1)));
    attrs
}

impl Implied {
    /// What the table says of a function, if it has the prototype that goes with its name.
    pub fn of(name: &str, signature: &FunctionType, keeps_nothing: bool) -> Option<&'static Implied> {
        let row = row(name)?;
        let (result, params) = row.prototype.split_once(':')?;
        let fixed = params.trim_end_matches('.');
        let matches = signature.variadic == (fixed != params)
            && fixed.len() == signature.params.len()
            && result.chars().all(|letter| fits(letter, &signature.ret))
            && fixed.chars().zip(&signature.params).all(|(letter, ty)| fits(letter, ty));
        let make = || Implied::new(&if keeps_nothing { fixed.to_lowercase() } else { fixed.into() }, row.traits);
        matches.then(|| row.implied[usize::from(keeps_nothing)].get_or_init(make))
    }

    fn new(params: &str, traits: Traits) -> Implied {
        let behaviour = [
            (NOUNWIND, Attribute::NoUnwind),
            (NOFREE, Attribute::NoFree),
            (RETURNS, Attribute::WillReturn),
            (RETURNS, Attribute::NoCallback),
            (ALONE, Attribute::NoSync),
            (NORETURN, Attribute::NoReturn),
        ];
        let mut attrs = flags(traits, &behaviour);
        attrs.0.push(memory(traits));
        Implied {
            attrs,
            result: flags(traits, &[(DEFINED_RESULT, Attribute::NoUndef), (FRESH, Attribute::NoAlias)]),
            params: params.chars().enumerate().map(|(at, letter)| parameter(at, letter, traits)).collect(),
        }
    }
}
