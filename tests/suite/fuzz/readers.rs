//! Each reader of untrusted text, as a function that says whether it made anything of it. `fuzz/` uses these too.

use llrefine::driver::Input;
use llrefine::passes::{Changes, read_log};

/// A module that is accepted must print as text that reads back the same.
pub fn modules(text: &str) -> bool {
    let print = |text: &str| {
        let parsed = llrefine_ir::parse::parse(text).ok().filter(|parsed| parsed.ill_formed.is_empty());
        parsed.map(|parsed| parsed.module.to_string())
    };
    print(text).inspect(|printed| assert_eq!(print(printed).as_ref(), Some(printed))).is_some()
}

pub fn rules(text: &str) -> bool {
    let rules = llrefine::rule::read_rules("a.opt", text, &"1,16".parse().unwrap(), false, &Default::default());
    rules.iter().any(Result::is_ok)
}

pub fn documents(text: &str) -> bool {
    !llrefine::audit::audit("a.txt", text, &|_| Vec::new()).pairs.is_empty()
}

pub fn logs(text: &str) -> bool {
    let changes: Vec<_> = Changes::new(read_log(text.as_bytes())).collect();
    !changes.is_empty() && changes.iter().all(Result::is_ok)
}

/// RUN lines and CHECK lines.
pub fn checks(text: &str) -> bool {
    let runs = llrefine::lit::runs(text);
    let rebuilt = Input::parse("a.ll", text.into()).and_then(|it| llrefine::lit::from_checks(&it, &["CHECK".into()]));
    runs.iter().any(|(_, run)| run.is_ok()) && rebuilt.is_ok_and(|rebuilt| !rebuilt.functions.is_empty())
}
