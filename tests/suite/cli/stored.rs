//! What users stored with release 686e993 opens whole. That release wrote the JSON files in `stored/`: never write them
//! again with a later one.

use super::*;

fn stored() -> Sandbox {
    Sandbox::new(&[
        ("pairs.ll", include_str!("../stored/pairs.ll")),
        ("report.json", include_str!("../stored/report.json")),
        ("shard-1.json", include_str!("../stored/shard-1.json")),
        ("shard-2.json", include_str!("../stored/shard-2.json")),
        ("baseline.json", include_str!("../stored/baseline.json")),
    ])
}

/// Has `new` all that `old` has? It may have more fields.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(fields), _) => fields.iter().all(|(name, old)| new.get(name).is_some_and(|new| keeps(old, new))),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| keeps(a, b))
        }
        _ => old == new,
    }
}

#[test]
fn a_report_loses_nothing_and_takes_every_format() {
    let at = stored();
    let old = serde_json::from_str(&at.read("report.json")).unwrap();
    let new = at.json("merge report.json --baseline baseline.json").exits(2).report();
    assert!(keeps(&old, &new), "{new:#}");
    for format in ["text", "junit", "sarif", "github", "markdown", "html"] {
        at.run(&format!("merge report.json --format {format}")).exits(1).says("Target is more poisonous than source");
    }
}

#[test]
fn shards_merge_in_order() {
    let at = stored();
    let merged = at.json("merge shard-2.json shard-1.json").exits(1);
    assert_eq!(merged.verdicts(), ["src1 correct", "src2 incorrect", "src4 correct"]);
    at.run("merge shard-1.json").exits(2).says("shard 2/2 of this run is missing");
}

#[test]
fn a_baseline_excuses_the_same_miscompile_and_is_written_back_as_it_was() {
    let at = stored();
    let gate = "verify pairs.ll --func src1,src2,src4 --baseline baseline.json";
    at.run(gate).exits(0).says("0 new miscompiles, 1 known");
    at.run(&format!("{gate} --update-baseline")).exits(0);
    assert_eq!(at.read("baseline.json"), include_str!("../stored/baseline.json"));
}
