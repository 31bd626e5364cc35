//! Alive2 has instructions for what LLVM does with intrinsics, metadata and types.

use super::{LOCAL, Rewriter, TYPE};
use regex_lite::Captures;

const INTRINSICS: &str = concat!(
    r"[su]m(?:in|ax)|[su]cmp|ct[lt]z|ctpop|abs|bswap|bitreverse|fsh[lr]|\w+_(?:sat|overflow|fix)|reduce_\w+|is\.\w+|",
    r"fabs|sqrt|copysign|fma|fmuladd|fm(?:in|ax)(?:imum(?:num)?)?|canonicalize|ceil|floor|rint|nearbyint|round(?:even)?|trunc|",
    r"ptrmask|is_constant|l?l(?:rint|round)"
);
const FAST_MATH: &str = r"(?:(?:nnan|ninf|nsz|arcp|contract|reassoc|afn|fast) )*";

pub fn translate(line: &mut Rewriter) {
    line.rewrite(pattern!(r", (?:rounding=tonearest|exceptions=ignore)\b"), "");
    line.rewrite(pattern!(r"\b(call .*?) ([@%][^ (]+)\((.*?)\.\.\. ?([^)])"), variadic_call);
    line.rewrite(pattern!(r"^free (ptr \S+) unconstrained$"), "end_lifetime $1");
    line.rewrite(pattern!(r"= int2ptr\b"), "= inttoptr");
    line.rewrite(pattern!(r"^(\S+ = icmp .*), (?:use_provenance|offsetonly)$"), "$1");
    line.rewrite(pattern!(r"= alloca i64 (\d+)(?: x (i\d+ [^,]+))?, (align \d+)(?:, dead)?"), |found: &Captures| {
        let count = found.get(2).map(|count| format!("{}, ", count.as_str())).unwrap_or_default();
        format!("= alloca [{} x i8], {count}{}", &found[1], &found[3])
    });
    line.rewrite(pattern!(r"^(start|end)_lifetime (.*)"), "call void @llvm.lifetime.$1($2)");
    line.rewrite(pattern!(r"^assume i1 0$"), "unreachable");
    line.rewrite(pattern!(r"^assume (i1 .*)"), "call void @llvm.assume($1)");
    line.rewrite(
        pattern!(r"^assume_(non_poison|welldefined|align|nonnull|dereferenceable) (.*)"),
        |found: &Captures| {
            let tag = if matches!(&found[1], "non_poison" | "welldefined") { "noundef" } else { &found[1] };
            format!("call void @llvm.assume(i1 true) [\"{tag}\"({})]", &found[2])
        },
    );
    line.rewrite(pattern!(r"^(tail )?(mem(?:cpy|move|set)) (.*)"), |found: &Captures| {
        let arguments = pattern!(r"ptr (\S+) (align \d+)").replace_all(&found[3], "ptr $2 $1");
        format!("{}call void @llvm.{}({arguments}, i1 false)", found.get(1).map_or("", |tail| tail.as_str()), &found[2])
    });
    line.rewrite(pattern!(r"= (memcmp|bcmp) (.*)"), "= call i32 @$1($2)");
    line.rewrite(pattern!(r"= strlen (.*)"), "= call i64 @strlen($1)");
    line.rewrite(pattern!(r"= (malloc|calloc) (i64 .*)"), "= call ptr @$1($2)");
    line.rewrite(pattern!(r"^free (ptr \S+)$"), "call void @free($1)");
    line.rewrite(pattern!(r"^(\S+) = gep ((?:inbounds |nusw |nuw )*)([^,]+)(?:, (.*))?"), address);
    line.rewrite(pattern!(r"(= shufflevector .*?), ((?:\d+, )*\d+)$"), |found: &Captures| {
        let lanes: Vec<_> =
            found[2].split(", ").map(|lane| format!("i32 {}", lane.replace("4294967295", "poison"))).collect();
        format!("{}, <{} x i32> <{}>", &found[1], lanes.len(), lanes.join(", "))
    });
    let promise =
        pattern!(&format!(r"= !(range|nonnull|align) ({TYPE}) ({LOCAL})((?:, {TYPE} -?\d+)*)(, welldefined)?$"));
    line.rewrite(promise, promised);
    let overflow = pattern!(r"(_overflow) \{(<\d+ x \w+>|\w+), [^}]*\}");
    line.rewrite(overflow, "$1 $2");
    line.rewrite(pattern!(&format!(r"= ({INTRINSICS}) ({FAST_MATH})({TYPE}) (.*)")), intrinsic);
    line.rewrite(
        pattern!(&format!(r"^(\S+) = (i\d+|ptr|half|float|double|<\d+ x \w+>) ({LOCAL}|-?\d+)$")),
        "$1 = bitcast $2 $3 to $2",
    );
}

/// `gep ptr %p, 4 x i64 %i, 1 x i64 8` becomes one instruction for each term.
fn address(found: &Captures) -> String {
    let terms: Vec<_> = found.get(4).map_or("1 x i64 0", |terms| terms.as_str()).split(", ").collect();
    let mut base = found[3].to_string();
    let steps = terms.iter().enumerate().map(|(at, term)| {
        let (scale, index) = term.split_once(" x ").unwrap_or(("1", term));
        let part = format!("%\"{}#{at}\"", found[1].trim_matches(['%', '"']));
        let name = if at + 1 == terms.len() { found[1].to_string() } else { part };
        let ty = base.rsplit_once(' ').map_or("ptr", |(ty, _)| ty);
        let next = format!("{ty} {name}");
        let base = std::mem::replace(&mut base, next);
        format!("{name} = getelementptr {}[{scale} x i8], {base}, {index}", &found[2])
    });
    steps.collect::<Vec<_>>().join(" ")
}

/// `call i8 @f(ptr %p, ...i8 1)` marks where the variable arguments start. LLVM gives the callee's type instead.
fn variadic_call(found: &Captures) -> String {
    let types = pattern!(&format!(r"(?:^|, )({TYPE}) ")).captures_iter(&found[3]);
    let types: String = types.map(|ty| format!("{}, ", &ty[1])).collect();
    format!("{} ({types}...) {}({}{}", &found[1], &found[2], &found[3], &found[4])
}

/// `!range i8 %x, i8 1, i8 9` becomes a call that gives back its argument, and makes the promise of its result.
fn promised(found: &Captures) -> String {
    let (ty, value, numbers) = (&found[2], &found[3], found[4].trim_start_matches(", "));
    let noundef = if found.get(5).is_some() { "noundef " } else { "" };
    let of_pointer = |promise: &str| format!("= call {noundef}{promise} ptr @llvm.ptrmask(ptr {value}, i64 -1)");
    match &found[1] {
        "range" => {
            format!("= call {noundef}{ty} @llvm.umax({ty} {value}, {ty} zeroinitializer), !range !{{{numbers}}}")
        }
        "align" => of_pointer(&numbers.replace("i64", "align")),
        _ => of_pointer("nonnull"),
    }
}

fn intrinsic(found: &Captures) -> String {
    let (mut ty, mut operands) = (&found[3], &found[4]);
    let mut result = ty.to_string();
    let name = match &found[1] {
        // That is LLVM's own instruction.
        "trunc" if !pattern!(r"^(?:<\d+ x )?(?:half|b?float|double|fp128)").is_match(ty) => return found[0].into(),
        short @ ("fmin" | "fmax") => format!("{}num", &short[1..]),
        long if long.starts_with("fmin") || long.starts_with("fmax") => long[1..].into(),
        name => name.replace("_overflow", ".with.overflow").replace("reduce_", "vector.reduce.").replace('_', "."),
    };
    let flags = pattern!(r"\w+(>?)$").replace(ty, "i1$1");
    if name.ends_with("overflow") {
        result = format!("{{{ty}, {flags}}}");
    } else if name.starts_with("is.") {
        result = flags.into();
    } else if name.starts_with("vector.reduce") {
        result = ty.rsplit(' ').next().unwrap_or(ty).trim_end_matches('>').into();
    } else if let Some((operand, to)) = operands.split_once(" to ") {
        (operands, result) = (operand, to.into());
    } else if let Some(typed) =
        pattern!(&format!("^({TYPE}) (.*)")).captures(operands).filter(|_| name.ends_with("cmp"))
    {
        // The result's type comes first.
        (ty, operands) =
            (typed.get(1).map_or(ty, |ty| ty.as_str()), typed.get(2).map_or(operands, |rest| rest.as_str()));
    }
    let has_flag = matches!(&*name, "ctlz" | "cttz" | "abs");
    let operands = pattern!(r"(?:\{[^}]*\}|[^,{])+").find_iter(operands).map(|operand| operand.as_str().trim());
    let typed = operands.enumerate().map(|(at, operand)| match operand {
        typed if pattern!(&format!("^{TYPE} ")).is_match(typed) => typed.into(),
        flag if has_flag && at == 1 => format!("i1 {flag}"),
        value => format!("{ty} {value}"),
    });
    format!("= call {}{result} @llvm.{name}({})", &found[2], typed.collect::<Vec<_>>().join(", "))
}
