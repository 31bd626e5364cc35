//! Reads Alive2's printout, which is close to LLVM's syntax. No form that is changed here is valid LLVM IR.

use super::Note;
use super::line::code;
use super::scan::{Item, Kind};
use regex_lite::Captures;

const TYPE: &str = r"(?:<\d+ x \w+>|\w+)";
const VALUE_ATTRS: &str =
    r"(?:noundef|nonnull|signext|zeroext|noalias|nocapture|(?:range|dereferenceable|align|nofpclass)\([^)]*\))";

pub fn translate(item: &mut Item) {
    let looks_printed = pattern!(
        r"^[#%][-\w$.#]*:$|%#\d|= gep |\d bytes|= (?:[su]m(?:in|ax)|ct[lt]z|ctpop|abs|\w+_(?:sat|overflow)) |^assume i1"
    );
    let follows_arrow = item.role == super::scan::Role::Arrow;
    if item.kind == Kind::Comment || !(follows_arrow || item.code_lines().any(|(_, code)| looks_printed.is_match(code)))
    {
        return;
    }
    for (number, text) in &mut item.lines {
        let translated = in_llvm_syntax(code(text));
        if translated != code(text) {
            *text = format!("{}{translated}", &text[..text.len() - text.trim_start().len()]);
            item.notes = vec![Note::sure(*number, "Alive2's printout is read as LLVM IR")];
        }
    }
}

fn in_llvm_syntax(line: &str) -> String {
    let mut line = line.to_string();
    let mut rewrite = |pattern: &regex_lite::Regex, with: &dyn Fn(&Captures) -> String| {
        line = pattern.replace_all(&line, with).into();
    };
    rewrite(pattern!(r"^%?(#[-\w$.#]*):$"), &|found| format!("\"{}\":", &found[1]));
    rewrite(pattern!(r"^%([-\w$.]+):$"), &|found| format!("{}:", &found[1]));
    rewrite(pattern!(r"%([-\w$.]*#[-\w$.#]*)"), &|found| format!("%\"{}\"", &found[1]));
    rewrite(pattern!(r"\bnothrow\b"), &|_| "nounwind".into());
    rewrite(pattern!(r"\bint2ptr\b"), &|_| "inttoptr".into());
    rewrite(pattern!(r"= global (\d+) bytes"), &|found| format!("= external global [{} x i8]", &found[1]));
    rewrite(pattern!(r"= alloca i64 (\d+), (align \d+)(?:, dead)?"), &|found| {
        format!("= alloca [{} x i8], {}", &found[1], &found[2])
    });
    rewrite(pattern!(r"^(start|end)_lifetime (.*)"), &|found| {
        format!("call void @llvm.lifetime.{}({})", &found[1], &found[2])
    });
    rewrite(pattern!(r"^assume i1 0$"), &|_| "unreachable".into());
    rewrite(pattern!(r"^assume (i1 .*)"), &|found| format!("call void @llvm.assume({})", &found[1]));
    rewrite(pattern!(r"\{(i\d+), i1, i\d+\}"), &|found| format!("{{{}, i1}}", &found[1]));
    rewrite(pattern!(&format!(r"([(,] ?)((?:{VALUE_ATTRS} )+)({TYPE}) ")), &|found| {
        format!("{}{} {}", &found[1], &found[3], &found[2])
    });
    rewrite(pattern!(r"^define (.*@[^(]*\(.*?\))((?: (?:noundef|nonnull|signext|zeroext))+)"), &|found| {
        format!("define{} {}", &found[2], &found[1])
    });
    rewrite(pattern!(r"^(mem(?:cpy|move|set)) (.*)"), &|found| {
        let arguments = pattern!(r"ptr (\S+) (align \d+)").replace_all(&found[2], "ptr $2 $1");
        format!("call void @llvm.{}({arguments}, i1 false)", &found[1])
    });
    rewrite(pattern!(r"^(\S+) = gep ((?:inbounds |nusw |nuw )*)ptr ([^,]+), (.*)"), &address);
    rewrite(pattern!(r"(= shufflevector .*?), ((?:\d+, )*\d+)$"), &|found| {
        let lanes: Vec<_> =
            found[2].split(", ").map(|lane| format!("i32 {}", lane.replace("4294967295", "poison"))).collect();
        format!("{}, <{} x i32> <{}>", &found[1], lanes.len(), lanes.join(", "))
    });
    rewrite(
        pattern!(&format!(
            r"= ([su]m(?:in|ax)|ct[lt]z|ctpop|abs|bswap|bitreverse|fsh[lr]|fabs|sqrt|copysign|fma|\w+_(?:sat|overflow)) ((?:nnan |ninf |nsz |fast )*)({TYPE}) (.*)"
        )),
        &intrinsic,
    );
    while let Some(found) = pattern!(r"^(.*<\d+ x (\w+)>.*)\{ ([-\w., ]+) \}(.*)").captures(&line) {
        let lanes: Vec<_> = found[3].split(", ").map(|lane| format!("{} {lane}", &found[2])).collect();
        line = format!("{}<{}>{}", &found[1], lanes.join(", "), &found[4]);
    }
    line
}

/// `gep ptr %p, 4 x i64 %i, 1 x i64 8` becomes one instruction for each term.
fn address(found: &Captures) -> String {
    let (terms, mut base) = (found[4].split(", ").collect::<Vec<_>>(), found[3].to_string());
    let steps = terms.iter().enumerate().map(|(at, term)| {
        let (scale, index) = term.split_once(" x ").unwrap_or(("1", term));
        let part = format!("%\"{}#{at}\"", found[1].trim_matches(['%', '"']));
        let name = if at + 1 == terms.len() { found[1].to_string() } else { part };
        let base = std::mem::replace(&mut base, name.clone());
        format!("{name} = getelementptr {}[{scale} x i8], ptr {base}, {index}", &found[2])
    });
    steps.collect::<Vec<_>>().join(" ")
}

fn intrinsic(found: &Captures) -> String {
    let (name, ty) = (found[1].replace("_overflow", ".with.overflow").replace('_', "."), &found[3]);
    let has_flag = matches!(&*name, "ctlz" | "cttz" | "abs");
    let operands = pattern!(r"(?:\{[^}]*\}|[^,{])+").find_iter(&found[4]).map(|operand| operand.as_str().trim());
    let typed = operands.enumerate().map(|(at, operand)| match operand.strip_prefix(ty).unwrap_or(operand) {
        flag if has_flag && at == 1 => format!("i1 {flag}"),
        value => format!("{ty} {}", value.trim()),
    });
    let flags = pattern!(r"i\d+").replace(ty, "i1");
    let result = if name.ends_with("overflow") { format!("{{{ty}, {flags}}}") } else { ty.into() };
    format!("= call {}{result} @llvm.{name}({})", &found[2], typed.collect::<Vec<_>>().join(", "))
}
