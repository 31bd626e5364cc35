//! A program written against the Rust interface of release 686e993. It must go on compiling and passing as it is.

use llrefine::{Answer, Verdict, refines};
use std::collections::{BTreeSet, HashSet};

const IR: &str = "define i8 @double(i8 %x) {\n %r = mul i8 %x, 2\n ret i8 %r\n}
                  define i8 @shift(i8 %x) {\n %r = shl nsw i8 %x, 1\n ret i8 %r\n}";

/// It has no arm for other verdicts, so a new one would break it.
fn exit_code(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Correct => 0,
        Verdict::Incorrect => 1,
        Verdict::Bounded | Verdict::Unknown | Verdict::Unsupported => 3,
    }
}

#[test]
fn a_program_for_the_last_release_still_works() {
    let check: fn(&str, &str, &str) -> Result<Answer, String> = refines;
    let on_a_thread = std::thread::spawn(move || check(IR, "shift", "double"));
    let proved = on_a_thread.join().unwrap().unwrap();
    let Answer { verdict, reason, assumptions, .. } = check(IR, "double", "shift").unwrap();
    let (reason, assumptions): (String, Vec<String>) = (reason, assumptions);
    assert_eq!([proved.clone().verdict, verdict].map(exit_code), [0, 1], "{proved:?}");
    assert_eq!((reason.as_str(), assumptions.len()), ("Target is more poisonous than source", 0));

    assert_eq!(BTreeSet::from([verdict, proved.verdict]).last(), Some(&Verdict::Incorrect));
    assert!(HashSet::from([verdict]).contains(&Verdict::Incorrect));
    assert_eq!(serde_json::to_string(&verdict).unwrap(), "\"incorrect\"");
    assert_eq!(serde_json::from_str::<Verdict>("\"bounded\"").unwrap(), Verdict::Bounded);

    assert!(check(IR, "double", "absent").unwrap_err().contains("@absent"));
    assert!(check("define i8 @f() {\n ret i16 0\n}", "f", "f").unwrap_err().starts_with("line 2: "));
}
