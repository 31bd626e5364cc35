//! Takes from a clang command line all that makes it write a file, or print what could be taken for a pass's dump.

/// Each hands the next word to another program.
const FORWARDERS: [&str; 5] = ["-Xclang", "-Xlinker", "-Xpreprocessor", "-Xassembler", "-mllvm"];
/// Options that take a file or a name in the next word, or after `=`.
const WITH_VALUE: &str = "-o --output -MF -MT -MQ -MJ -serialize-diagnostics --serialize-diagnostics -dumpdir \
    -serialize-diagnostic-file -dependency-file --dependency-file -dependency-dot -header-include-file \
    -gen-cdb-fragment-path -index-store-path -Map --Map -map --out-implib --reproduce -object_path_lto -cache_path_lto";
const SWITCHES: &str = "-c -S -E -M -MM -MD -MMD -MP -MG -MV -H -v -- -emit-llvm -fsyntax-only -fstack-usage";
const PREFIXES: &str = "-MF -MT -MQ -MJ -Wp,-M -Rpass -save-temps --save-temps -save-stats --save-stats -stats-file \
    -ftime-trace -ftime-report -fsave-optimization-record -foptimization-record- -fmodule-output -fthin-link-bitcode \
    -fproc-stat-report -fcrash-diagnostics -gsplit-dwarf -print-after -print-before -print-changed -filter-print-funcs \
    -ir-dump-directory --thinlto-cache --thinlto-index --lto-obj-path --why-extract --print-archive-stats \
    -plugin-opt=cache -plugin-opt=save-temps -plugin-opt=obj-path -plugin-opt=stats-file -plugin-opt=opt-remarks \
    --opt-remarks";
/// Options that start like `-oFILE`.
const NOT_OUTPUT: [&str; 4] = ["-obj", "-offload", "-openmp", "-order"];

/// `-Wl,a,b` comes back as `-Xlinker a -Xlinker b`.
pub fn without_outputs(arguments: &[String]) -> Vec<String> {
    let (mut kept, mut options) = (Vec::new(), options(arguments).into_iter());
    while let Some((forwarder, option)) = options.next() {
        let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        let is_own = forwarder.is_none();
        let is_joined_output = option.starts_with("-o") && !NOT_OUTPUT.iter().any(|other| option.starts_with(other));
        if is_in(WITH_VALUE, option) {
            options.next();
        } else if !(is_in(WITH_VALUE, option.split('=').next().unwrap_or(option))
            || PREFIXES.split(' ').any(|prefix| option.starts_with(prefix))
            || (is_own && (is_in(SWITCHES, option) || is_joined_output)))
        {
            kept.extend(forwarder.into_iter().chain([option]).map(String::from));
        }
    }
    kept
}

/// Each word, with what forwards it.
fn options(arguments: &[String]) -> Vec<(Option<&str>, &str)> {
    let (mut options, mut words) = (Vec::new(), arguments.iter().map(String::as_str));
    while let Some(word) = words.next() {
        if let Some(list) = word.strip_prefix("-Wl,") {
            options.extend(list.split(',').map(|option| (Some("-Xlinker"), option)));
        } else if FORWARDERS.contains(&word) {
            options.extend(words.next().map(|option| (Some(word), option)));
        } else {
            options.push((None, word));
        }
    }
    options
}

#[test]
fn only_outputs_go() {
    let kept = |line: &str| without_outputs(&line.split(' ').map(String::from).collect::<Vec<_>>()).join(" ");
    assert_eq!(kept("-O2 -MD -MT a.o -MFa.d -o a.o -ob.o -c a.c -Wp,-MMD,a.d -save-temps=obj -I."), "-O2 a.c -I.");
    assert_eq!(kept("-Xclang -dependency-file -Xclang a.d -mllvm -opt-bisect-limit=9"), "-mllvm -opt-bisect-limit=9");
    assert_eq!(kept("-Wl,-Map,a.map,-E -Xlinker --dependency-file=a.d a.o"), "-Xlinker -E a.o");
}
