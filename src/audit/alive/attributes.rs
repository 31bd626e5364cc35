//! Alive2 has words of its own for attributes, and puts them in other places.

use super::{LOCAL, Rewriter, TYPE};
use regex_lite::Captures;

/// The attributes of values, in either spelling.
const OF_VALUE: &str = concat!(
    r"(?:(?:range|dereferenceable(?:_or_null)?|align|nofpclass|blocksize|captures)\([^)]*\)|initializes\(\(.*?\)\)|",
    r"(?:noundef|nonnull|signext|zeroext|inreg|noalias|nocapture|noread|nowrite|readonly|writeonly|readnone|returned|",
    r"byval|allocptr|allocalign|writable|dead_on_unwind)\b)"
);
/// Those that a result can have.
const OF_RESULT: &str = r" (?:(?:range|dereferenceable(?:_or_null)?|align|nofpclass)\([^)]*\)|(?:noundef|nonnull|signext|zeroext|noalias)\b)";

/// Each parameter in the head of a function, with the attributes that stand before its name.
pub fn of_parameters(head: &str) -> Vec<String> {
    let parameter = pattern!(&format!(r"(?:{OF_VALUE} )+{LOCAL}"));
    let parameters = head.strip_prefix("define ").into_iter().flat_map(|head| parameter.find_iter(head));
    parameters.map(|found| found.as_str().into()).collect()
}

/// Each use of a parameter repeats its attributes, which in a call would read as those of the argument.
pub fn without_repeats(line: &str, parameters: &[String]) -> String {
    let plain = |found: &Captures| {
        let repeated =
            parameters.iter().find(|parameter| found[0].ends_with(*parameter) && !line.starts_with("define "));
        repeated.map_or(found[0].into(), |repeated| {
            format!("{}{}", &found[0][..found[0].len() - repeated.len()], &found[1])
        })
    };
    pattern!(&format!(r"(?:{OF_VALUE} )+({LOCAL})")).replace_all(line, plain).into()
}

pub fn translate(line: &mut Rewriter) {
    line.rewrite(pattern!(&format!(r"([(,] ?)((?:{OF_VALUE} )+)({TYPE}) ([%@\d\-{{n])")), |found: &Captures| {
        // In `f(noundef nonnull %x)`, the last attribute would pass for the type.
        let is_type = !pattern!(&format!("^{OF_VALUE}$")).is_match(&found[3]);
        if is_type { format!("{}{} {}{}", &found[1], &found[3], &found[2], &found[4]) } else { found[0].into() }
    });
    let head = pattern!(
        r"^(define|declare|(?:\S+ = )?(?:\w*tail )?call)( .*?[@%][^ (]+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))(.*)"
    );
    line.rewrite(head, |found: &Captures| {
        let result: String = pattern!(OF_RESULT).find_iter(&found[3]).map(|one| one.as_str()).collect();
        let rest = of_function(&pattern!(OF_RESULT).replace_all(&found[3], ""));
        format!("{}{result}{}{rest}", &found[1], &found[2])
    });
    line.rewrite(pattern!(r"\bnoread nowrite\b"), "readnone");
    line.rewrite(pattern!(r" nowrite\b"), " readonly");
    line.rewrite(pattern!(r" noread\b"), " writeonly");
    line.rewrite(pattern!(&format!(r"\bbyval ((?:{OF_VALUE} )*?)blocksize\((\d+)\)")), "${1}byval([$2 x i8])");
    line.rewrite(pattern!(r"\bblocksize\(\d+\) "), "");
    line.rewrite(pattern!(r"\bnofpclass\(0\) ?"), "");
}

fn of_function(attributes: &str) -> String {
    let mut attributes = Rewriter(attributes.into());
    attributes.rewrite(pattern!(r"\bnothrow\b"), "nounwind");
    attributes.rewrite(pattern!(r"\balloc-family\(([^)]*)\)"), "\"alloc-family\"=\"$1\"");
    attributes.rewrite(pattern!(r"\ballockind\(([\w, ]+)\)"), |found: &Captures| {
        format!("allockind(\"{}\")", found[1].replace(' ', ""))
    });
    attributes.rewrite(pattern!(r" (denormal-fp-math(?:-f32)?)=([-\w,]+)"), " \"$1\"=\"$2\"");
    // LLVM has no word for the other memory: it is what comes first, and what is not listed then shares it.
    attributes.rewrite(pattern!(r"\bmemory\(([^)]*\b(?:other|errno):[^)]*)\)"), |found: &Captures| {
        let access = |place: &str| {
            let mut listed = found[1].split(", ").filter_map(|part| part.split_once(": "));
            listed.find(|(name, _)| *name == place).map_or("none", |(_, access)| access)
        };
        let [other, arguments, inaccessible, errno] = ["other", "argmem", "inaccessiblemem", "errno"].map(access);
        format!("memory({other}, argmem: {arguments}, inaccessiblemem: {inaccessible}, errnomem: {errno})")
    });
    attributes.0
}
