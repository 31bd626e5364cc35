//! What generated functions are made of: statements, and the annotations that each place in them can take.
//!
//! A template is IR with holes:
//!
//! | Hole | Stands for |
//! |---|---|
//! | `$p` `$i` `$w` `$c` `$f` `$s` | An earlier value or a constant: `ptr`, `i32`, `i64`, `i1`, `float` or `{ptr, i32}` |
//! | `^p` and so on | A new value of that type, which later statements can use |
//! | `#` | The statement's number, to keep its own names apart |
//! | `«a¦b»` | One of the alternatives |
//! | `‹place›` | Any number of the annotations of that place, and mostly none |

pub struct Template {
    pub family: &'static str,
    pub weight: u64,
    pub text: &'static str,
}

const fn template(family: &'static str, weight: u64, text: &'static str) -> Template {
    Template { family, weight, text }
}

pub const TYPES: [(char, &str); 6] =
    [('p', "ptr"), ('i', "i32"), ('w', "i64"), ('c', "i1"), ('f', "float"), ('s', "{ptr, i32}")];

pub const STATEMENTS: &[Template] = &[
    template("load", 10, "^i = load i32, ptr $p, align «4¦1¦4»‹integer load›‹access›"),
    template("load", 4, "^p = load ptr, ptr $p, align «8¦1»‹pointer load›‹access›"),
    template("load", 1, "^f = load float, ptr $p, align 4‹float load›‹access›"),
    template("load", 1, "^w = load i64, ptr $p, align «8¦4»‹access›"),
    template("narrow load", 1, "%b# = load i8, ptr $p‹access›\n^i = zext i8 %b# to i32"),
    template("narrow load", 1, "^c = load i1, ptr $p‹access›"),
    template("store", 12, "store i32 $i, ptr $p, align «4¦1¦4»‹access›"),
    template("store", 1, "store «i8 1¦i8 2¦i16 1¦i1 true¦i64 1¦i32 undef¦i32 poison», ptr $p, align 1‹access›"),
    template("pointer store", 5, "store ptr $p, ptr $p, align 8‹pointer store›‹access›"),
    template("pointer store", 2, "store ptr $p, ptr @slot, align 8‹pointer store›"),
    template("pointer store", 1, "store i64 $w, ptr $p, align 8‹access›"),
    template("aggregate", 1, "store {ptr, i32} $s, ptr $p, align 8"),
    template("aggregate", 2, "^s = insertvalue {ptr, i32} «zeroinitializer¦poison», ptr $p, 0"),
    template(
        "aggregate",
        2,
        "%s# = insertvalue {ptr, i32} zeroinitializer, ptr $p, 0\n^p = extractvalue {ptr, i32} %s#, 0",
    ),
    template(
        "vector",
        1,
        "%v# = insertelement <2 x ptr> poison, ptr $p, i32 1\n^p = extractelement <2 x ptr> %v#, i32 1",
    ),
    template("volatile", 3, "^i = load volatile i32, ptr $p, align 4‹integer load›‹access›"),
    template("volatile", 1, "^p = load volatile ptr, ptr $p, align 8‹pointer load›"),
    template("volatile", 3, "store volatile «i32 1¦i32 2¦i16 1», ptr $p, align 4‹access›"),
    template("volatile", 1, "store volatile ptr $p, ptr $p, align 8‹pointer store›"),
    template(
        "atomic",
        3,
        "^i = load atomic i32, ptr $p «unordered¦monotonic¦acquire¦seq_cst», align 4‹integer load›‹access›",
    ),
    template("atomic", 3, "store atomic i32 $i, ptr $p «unordered¦monotonic¦release¦seq_cst», align 4‹access›"),
    template("atomic", 1, "store atomic ptr $p, ptr $p «monotonic¦release», align 8‹pointer store›"),
    template(
        "atomic",
        2,
        "^i = atomicrmw «add¦xchg¦and¦or¦umax» ptr $p, i32 $i «monotonic¦acquire¦release¦seq_cst»‹access›",
    ),
    template("atomic", 1, "^p = atomicrmw xchg ptr $p, ptr $p «monotonic¦seq_cst»"),
    template(
        "atomic",
        2,
        "%r# = cmpxchg «¦weak »ptr $p, i32 $i, i32 $i «monotonic¦acq_rel» «monotonic¦acquire»‹access›\n\
         ^i = extractvalue {i32, i1} %r#, 0",
    ),
    template("fence", 1, "fence «¦¦syncscope(\"singlethread\") »«acquire¦release¦seq_cst»"),
    template(
        "bulk",
        2,
        "‹tail›call void @llvm.«memcpy¦memmove».p0.p0.i64(ptr‹argument› $p, ptr‹argument› $p, i64 «4¦8¦0¦16», i1 false)‹copy›‹access›",
    ),
    template(
        "bulk",
        2,
        "‹tail›call void @llvm.memset.p0.i64(ptr‹argument› $p, i8 «0¦1», i64 «4¦8¦0», i1 «false¦false¦true»)‹access›",
    ),
    template("bulk", 1, "call void @llvm.memcpy.p0.p0.i64(ptr $p, ptr $p, i64 «4¦8», i1 «true¦false»)"),
    template(
        "bulk",
        1,
        "call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 $p, ptr align 4 $p, i64 «4¦8», i32 4)",
    ),
    template(
        "masked",
        1,
        "call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 1, i32 2>, ptr‹argument› $p, <2 x i1> <i1 true, i1 «true¦false»>)‹access›",
    ),
    template(
        "masked",
        1,
        "%v# = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr‹argument› $p, <2 x i1> <i1 true, i1 «true¦false»>, <2 x i32> zeroinitializer)‹access›\n\
         ^i = extractelement <2 x i32> %v#, i32 «0¦1»",
    ),
    template("call", 4, "‹tail›call void @run()‹call›‹call access›"),
    template("call", 6, "‹tail›call void @use(ptr‹argument› $p)‹call›‹call access›"),
    template("call", 2, "call void @both(ptr‹argument› $p, ptr‹argument› $p)‹call›"),
    template("call", 3, "^i = ‹tail›call‹integer› i32 @number(i32‹integer argument› $i)‹call›‹integer call›"),
    template("call", 2, "^i = call‹integer› i32 @peek(ptr‹argument› $p)‹call›‹call access›"),
    template("call", 3, "^p = call‹result› ptr @get(ptr‹returned argument› $p)‹call›"),
    template("call", 1, "^p = call‹result› ptr @make(i64‹size› «8¦16»)‹call›‹allocating call›"),
    template("call", 3, "^p = call ptr @part(i64‹size› «8¦32», ptr $p)‹allocating call›"),
    template("call", 1, "^f = call‹float› float @real(float‹float› $f)"),
    template("call", 1, "call void @take(ptr byval(i32) align «4¦1¦8» $p)‹call›"),
    template("indirect call", 1, "%f# = select i1 $c, ptr @run, ptr @back\ncall void %f#()‹indirect call›"),
    template("indirect call", 1, "call void «¦(i32, ...) »%q(i32 1)"),
    template(
        "invoke",
        2,
        "invoke void @use(ptr‹argument› $p)‹call› to label %next# unwind label %pad#\npad#:\n%e# = landingpad {ptr, i32} cleanup\n\
         store i32 $i, ptr $p, align 4\nresume {ptr, i32} %e#\nnext#:",
    ),
    template("defined callee", 2, "‹tail›call void @set(ptr‹argument› $p)‹call›‹call access›"),
    template("defined callee", 2, "^p = call‹result› ptr @same(ptr‹returned argument› $p)‹call›"),
    template("defined callee", 3, "^p = call‹result› ptr @body(ptr‹argument› $p, ptr‹argument› $p)‹call›‹call access›"),
    template("defined callee", 1, "^i = call i32 @replaceable()"),
    template(
        "recursion",
        1,
        "br i1 %c, label %again#, label %next#\nagain#:\ncall $R @$N(ptr %p, i32 %x, i1 false, ptr %q)\nbr label %next#\nnext#:",
    ),
    template("heap", 2, "^p = call‹result› ptr @malloc(i64 «8¦16»)‹call›"),
    template("heap", 1, "^p = call ptr @«calloc(i64 1, ¦realloc(ptr %q, »i64 «8¦16»)"),
    template("heap", 2, "call void @«free¦free¦_ZdlPv»(ptr‹argument› $p)‹call access›"),
    template("lifetime", 2, "call void @llvm.lifetime.«start¦end».p0(ptr %a)"),
    template("offset", 3, "^p = getelementptr‹offset› i8, ptr $p, i64 «4¦4¦8¦1¦-4¦0»"),
    template("select", 2, "^p = select i1 $c, ptr $p, ptr $p"),
    template("comparison", 2, "^c = icmp «eq¦ne¦ult» ptr $p, «null¦%q¦%p¦@g»"),
    template("comparison", 1, "^c = icmp «eq¦ult» i32 $i, «0¦1¦2»"),
    template("cast", 2, "^w = «ptrtoint¦ptrtoaddr» ptr $p to i64"),
    template("cast", 2, "%n# = ptrtoint ptr $p to i64\n^p = inttoptr i64 %n# to ptr‹cast›"),
    template("cast", 1, "^p = inttoptr i64 $w to ptr‹cast›"),
    template("pointer intrinsic", 1, "^p = call ptr @llvm.«launder¦strip».invariant.group.p0(ptr $p)"),
    template("pointer intrinsic", 1, "^p = call ptr @llvm.ptrmask.p0.i64(ptr $p, i64 «-1¦-4¦-8»)"),
    template(
        "pointer intrinsic",
        1,
        "^w = call i64 @llvm.objectsize.i64.p0(ptr «null¦%a», i1 «false¦true», i1 «false¦true», i1 false)",
    ),
    template("arithmetic", 2, "^i = «add¦add nsw¦shl¦udiv» i32 $i, $i"),
    template("arithmetic", 1, "^i = freeze i32 $i"),
    template("assumption", 1, "call void @llvm.assume(i1 $c)"),
    template("assumption", 2, "call void @llvm.assume(i1 true) [\"«nonnull¦noundef¦ignore»\"(ptr $p)]"),
    template("assumption", 2, "call void @llvm.assume(i1 true) [\"«align¦dereferenceable»\"(ptr $p, i64 «4¦8»)]"),
    template("assumption", 1, "call void @llvm.assume(i1 true) [\"separate_storage\"(ptr $p, ptr $p)]"),
    template("scope", 1, "call void @llvm.experimental.noalias.scope.decl(metadata «!12¦!14»)"),
    template("endless loop", 2, "br label %loop#\nloop#:\nbr i1 $c, label %loop#, label %next#‹loop›\nnext#:"),
];

/// The lines before and after a statement that runs only sometimes, or twice.
pub const GUARDS: [[&str; 2]; 2] = [
    ["br i1 $c, label %then#, label %join#\nthen#:", "br label %join#\njoin#:"],
    [
        "br label %before#\nbefore#:\nbr label %round#\nround#:\n%again# = phi i1 [true, %before#], [false, %latch#]",
        "br label %latch#\nlatch#:\nbr i1 %again#, label %round#, label %join#‹loop›\njoin#:",
    ],
];

/// `$R` is the result's type, and `$N` the function's name.
pub const HEADER: &str = "define‹own result› $R @$N(ptr‹parameter› %p, i32‹integer argument› %x, i1 noundef %c, ptr‹last parameter› %q)\
    ‹function› personality ptr @personality {\nentry:\n%a = alloca [4 x i32], align 8";

/// Each is in the module only if the pair names it.
pub const SYMBOLS: &[(&str, &str)] = &[
    (
        "@g",
        "@g = «global [2 x i32] zeroinitializer¦external global i32¦global i64 0¦internal global i64 0¦extern_weak global i64», align «8¦8¦16»",
    ),
    ("@slot", "@slot = global ptr null, align 8"),
    ("@fixed", "@fixed = «¦weak ¦unnamed_addr »constant [2 x i32] [i32 1, i32 «2¦2¦3»], align 8"),
    ("@personality", "declare i32 @personality(...)"),
    ("@run", "declare void @run()‹declaration›"),
    ("@use", "declare void @use(ptr‹argument›)‹declaration›"),
    ("@both", "declare void @both(ptr‹argument›, ptr‹argument›)‹declaration›"),
    ("@number", "declare‹integer› i32 @number(i32)‹declaration›"),
    ("@peek", "declare i32 @peek(ptr‹argument›)‹declaration›"),
    ("@get", "declare‹result› ptr @get(ptr‹returned argument›)‹declaration›"),
    (
        "@make",
        "declare‹result› ptr @make(i64)«¦¦ allocsize(0)¦ allockind(\"alloc\") allocsize(0)¦ allockind(\"alloc,zeroed\") allocsize(0)»",
    ),
    ("@part", "declare ptr @part(i64, ptr)"),
    ("@real", "declare float @real(float)‹declaration›"),
    ("@take", "declare void @take(ptr byval(i32))‹declaration›"),
    ("@set", "define void @set(ptr‹argument› %to)‹function› {\nstore i32 2, ptr %to, align 4‹access›\nret void\n}"),
    (
        "@same",
        "define ptr @same(ptr %it)«¦ memory(none) nounwind willreturn¦ speculatable memory(none) nounwind willreturn» {\nret ptr %it\n}",
    ),
    (
        "@body",
        "define ptr @body(ptr‹argument› %from, ptr‹argument› %to)‹function› {\n%old = load ptr, ptr %from, align 8\n\
         «store ptr %from, ptr %to¦store i32 1, ptr %to¦fence release¦store volatile i32 1, ptr %to¦call void @run()¦call void @free(ptr %to)»\n\
         ret ptr «%old¦%from¦null»\n}",
    ),
    ("@replaceable", "define «weak ¦linkonce_odr ¦»i32 @replaceable() {\nret i32 1\n}"),
    ("@back", "define void @back() {\nret void\n}"),
    ("@malloc", "declare noalias ptr @malloc(i64)"),
    ("@calloc", "declare noalias ptr @calloc(i64, i64)"),
    ("@realloc", "declare noalias ptr @realloc(ptr, i64)"),
    ("@free", "declare void @free(ptr)"),
    ("@_ZdlPv", "declare void @_ZdlPv(ptr)"),
];

/// Each node comes before those that it names.
pub const METADATA: &[(&str, &str)] = &[
    ("!20", "distinct !{!20, !21}"),
    ("!21", "!{!\"llvm.loop.mustprogress\"}"),
    ("!12", "!{!11}"),
    ("!14", "!{!13}"),
    ("!11", "distinct !{!11, !10}"),
    ("!13", "distinct !{!13, !10}"),
    ("!10", "distinct !{!10}"),
    ("!7", "!{i64 0, i64 4, !4}"),
    ("!8", "!{i64 0, i64 4, !5}"),
    ("!4", "!{!2, !2, i64 0}"),
    ("!5", "!{!3, !3, i64 0}"),
    ("!6", "!{!2, !2, i64 0, i64 1}"),
    ("!2", "!{!\"int\", !1, i64 0}"),
    ("!3", "!{!\"float\", !1, i64 0}"),
    ("!1", "!{!\"root\"}"),
];

const POINTER: &[&str] = &[
    " noundef",
    " nonnull",
    " align 4",
    " align 16",
    " dereferenceable(4)",
    " dereferenceable(8)",
    " dereferenceable_or_null(4)",
    " noalias",
];
const POINTER_ARGUMENT: &[&str] = &[
    " noalias",
    " nofree",
    " readonly",
    " readonly",
    " writeonly",
    " readnone",
    " captures(none)",
    " captures(none)",
    " captures(address)",
    " captures(address_is_null)",
    " captures(address, read_provenance)",
    " captures(ret: address, provenance)",
    " initializes((0, 4))",
    " dead_on_return",
    " dead_on_unwind",
    " writable dereferenceable(4)",
    " writable dereferenceable(8)",
];
const PASSING: &[&str] = &[" byval(i32)", " byval(i64)", " byref(i64)", " sret(i32)"];
const INTEGER: &[&str] = &[" noundef", " range(i32 0, 2)", " range(i32 1, 0)"];
const EFFECTS: &[&str] = &[
    " memory(none)",
    " memory(read)",
    " memory(write)",
    " memory(argmem: read)",
    " memory(argmem: write)",
    " memory(argmem: readwrite)",
    " memory(inaccessiblemem: readwrite)",
    " memory(inaccessiblemem: read)",
    " memory(argmem: readwrite, inaccessiblemem: readwrite)",
    " memory(read, argmem: readwrite)",
    " memory(readwrite, argmem: none)",
    " memory(errnomem: readwrite)",
];
const BEHAVIOUR: &[&str] =
    &[" nounwind", " willreturn", " nofree", " nosync", " mustprogress", " noreturn", " nocreateundeforpoison"];
const TOTAL: &[&str] = &[" nounwind willreturn"; 8];
const SCOPES: &[&str] = &[", !alias.scope !12", ", !alias.scope !14", ", !noalias !12", ", !noalias !14"];
const TYPE_TAGS: &[&str] = &[", !tbaa !4", ", !tbaa !4", ", !tbaa !5", ", !tbaa !5", ", !tbaa !6"];
const LOAD: &[&str] = &[", !noundef !{}", ", !invariant.load !{}"];
const DEREFERENCEABLE: &[&str] = &[", !dereferenceable !{i64 4}", ", !dereferenceable_or_null !{i64 8}"];

/// The annotations of a place. Those of `own result` are by the result's type.
pub fn annotations(place: &str, result: &str) -> Vec<&'static str> {
    let lists: &[&[&str]] = match (place, result) {
        ("argument", _) => &[POINTER, POINTER_ARGUMENT],
        ("returned argument", _) | ("parameter", "ptr") => &[POINTER, POINTER_ARGUMENT, &[" returned"; 3]],
        ("parameter", "void") => &[POINTER, POINTER_ARGUMENT, PASSING],
        ("parameter", _) => &[POINTER, POINTER_ARGUMENT, &PASSING[..3]],
        ("last parameter", _) => &[POINTER, POINTER_ARGUMENT, &[" inalloca(i32)"]],
        ("result", _) | ("own result", "ptr") => &[POINTER],
        ("integer" | "integer argument", _) | ("own result", "i32") => &[INTEGER],
        ("float", _) | ("own result", "float") => &[&[" noundef", " nofpclass(nan)", " nofpclass(zero)"]],
        ("own result", "void") => &[],
        ("own result", _) => &[&[" noundef"]],
        ("size", _) => &[&[" allocalign"]],
        ("function", _) => &[EFFECTS, BEHAVIOUR, BEHAVIOUR, &[" norecurse", " speculatable", " null_pointer_is_valid"]],
        ("call", _) => &[EFFECTS, BEHAVIOUR, &[" nocallback"]],
        ("declaration", _) => &[EFFECTS, &BEHAVIOUR[..5], TOTAL, &[" speculatable memory(none) nounwind willreturn"]],
        ("allocating call", _) => &[&[" allocsize(0)", " allockind(\"alloc\")"]],
        ("tail", _) => &[&["tail "]],
        ("offset", _) => &[&[" inbounds", " nuw", " nusw"]],
        ("access", _) => &[SCOPES, TYPE_TAGS],
        ("call access", _) => &[SCOPES],
        ("copy", _) => &[&[", !tbaa.struct !7", ", !tbaa.struct !8"]],
        ("integer load", _) => &[LOAD, &[", !range !{i32 0, i32 2}"]],
        ("integer call", _) => &[&[", !range !{i32 0, i32 2}"]],
        ("float load", _) => &[LOAD, &[", !nofpclass !{i32 3}"]],
        ("pointer load", _) => &[LOAD, DEREFERENCEABLE, &[", !nonnull !{}", ", !align !{i64 8}"]],
        ("pointer store", _) => {
            &[&[", !captures !{!\"address\"}", ", !captures !{!\"address\", !\"read_provenance\"}"]]
        }
        ("cast", _) => &[DEREFERENCEABLE],
        ("indirect call", _) => &[&[", !callees !{ptr @run}", ", !callees !{ptr @run, ptr @back}"]],
        ("loop", _) => &[&[", !llvm.loop !20"]],
        _ => panic!("no place is called `{place}`"),
    };
    lists.concat()
}

/// The first word of an annotation, which names its row.
pub fn row_of(annotation: &str) -> &str {
    annotation.trim_start_matches([',', ' ']).split([' ', '(']).next().unwrap_or(annotation)
}

/// Whether LLVM refuses two annotations in one place.
pub fn conflict(a: &str, b: &str) -> bool {
    const EXCLUSIVE: [&[&str]; 5] = [
        &["readonly", "writeonly", "readnone"],
        &["readonly", "readnone", "writable"],
        &["byval", "byref", "sret", "inalloca"],
        &["readonly", "inalloca"],
        &["inbounds", "nusw"],
    ];
    let words =
        |text| str::split(text, [' ', '(']).filter(|word| word.starts_with(|c: char| c.is_alphabetic() || c == '!'));
    words(a).any(|word| word == row_of(b))
        || words(b).any(|word| word == row_of(a))
        || EXCLUSIVE.iter().any(|group| group.contains(&row_of(a)) && group.contains(&row_of(b)))
}
