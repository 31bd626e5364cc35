//! The names whose meaning LLVM knows. Such a callee is not free to do whatever its attributes allow.

use crate::constant::is_internal;
use llrefine_ir::{Attribute, Function};

/// Each also stands for its forms with `f` and `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh cospi erf exp exp10 exp2 \
    expm1 fabs fdim floor fma fmax fmaximum_num fmin fminimum_num fmod frexp hypot ilogb ldexp llrint llround log log10 \
    log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint round roundeven \
    scalbln scalbn sin sincos sincospi sinh sinpi sqrt tan tanh tgamma trunc";

const OTHERS: &str = "abs access aligned_alloc atexit atof atoi atol atoll bcmp bcopy bzero calloc chmod chown clearerr \
    closedir ctermid fclose fdopen feof ferror fflush ffs ffsl ffsll fgetc fgetpos fgets fileno flockfile fls flsl flsll \
    fopen fork fputc fputs fread free fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite \
    getc getchar getenv getitimer getlogin_r getpwnam gets gettimeofday htonl htons isascii isdigit labs lchown llabs \
    lstat malloc memalign memccpy memchr memcmp memcpy memmove mempcpy memrchr memset mkdir mktime ntohl ntohs open \
    opendir pclose perror popen posix_memalign pread putc putchar puts pvalloc pwrite qsort read readlink realloc \
    reallocarray reallocf realpath remove rename rewind rmdir setbuf setitimer setvbuf stat statvfs stpcpy stpncpy \
    strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strlcat strlcpy strlen strncasecmp strncat strncmp \
    strncpy strndup strnlen strpbrk strrchr strspn strstr strtod strtof strtok strtok_r strtol strtold strtoll strtoul \
    strtoull strxfrm system times tmpfile toascii uname ungetc unlink unsetenv utime utimes valloc wcslen write \
    abort exit Exit";

const PREFIXES: [&str; 17] = [
    "??2@",
    "??3@",
    "??_U@",
    "??_V@",
    "_IO_",
    "_Zda",
    "_Zdl",
    "_Zna",
    "_Znw",
    "__atomic_",
    "__cxa_atexit",
    "__cxa_guard_",
    "__kmpc_",
    "__nvvm_",
    "__size_returning_new",
    "memset_pattern",
    "vec_",
];

pub fn is_known(function: &Function) -> bool {
    // One that is declared never to return can only end the program, as any callee may.
    if is_internal(function.linkage) || function.attrs.has(Attribute::NoReturn) {
        return false;
    }
    let name = function.name.trim_start_matches(['_', '\u{1}']);
    let stem =
        ["_chk", "_finite", "_stret", "_unlocked", "64"].iter().fold(name, |name, end| name.trim_end_matches(end));
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    PREFIXES.iter().any(|prefix| function.name.starts_with(prefix))
        || ["printf", "scanf"].iter().any(|end| stem.ends_with(end))
        || ["execl", "execv"].iter().any(|start| stem.starts_with(start))
        || is_in(OTHERS, stem)
        || is_in(MATH, stem)
        || stem.strip_suffix(['f', 'l']).is_some_and(|stem| is_in(MATH, stem))
}
