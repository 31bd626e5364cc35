//! Random clients of a generated module. They share no code with those that `--module` looks for.

use super::print::CONSTRUCTORS;
use super::program::{Program, index, one_in};
use crate::seeds::pick;
use llrefine_ir::parse::parse;
use llrefine_num::Rng;
use llrefine_oracle::{Settings, Side, test};

/// The environments that one client is run in. They give its arguments.
const TRIALS: u64 = 6;
const ARGUMENTS: usize = 4;

/// One thing that a client does, whose values are named after `at`.
fn step(program: &Program, rng: &mut Rng, at: usize, is_in_callback: bool) -> String {
    let exported: Vec<usize> =
        (0..program.functions.len()).filter(|at| program.functions[*at].linkage != "internal").collect();
    let variable = index(rng, program.variables.len());
    let argument = |rng: &mut Rng| match is_in_callback || one_in(rng, 2) {
        true => rng.below(4).to_string(),
        false => format!("%x{}", index(rng, ARGUMENTS)),
    };
    let result = match &program.variables[variable] {
        it if it.is_internal || !one_in(rng, 3) => {
            format!("call i8 @f{}(i8 {}, i8 {})", pick(rng, &exported), argument(rng), argument(rng))
        }
        it if it.is_constant || one_in(rng, 2) => format!("load i8, ptr @g{variable}"),
        _ => return format!("  store i8 {}, ptr @g{variable}\n", argument(rng)),
    };
    format!("  %r{at} = {result}\n  call void @show(i8 %r{at})\n")
}

/// The function `@client`, and definitions for what the module calls. Those act unless one of them is running.
fn client(program: &Program, rng: &mut Rng) -> String {
    let steps: String = (0..1 + index(rng, 5)).map(|at| step(program, rng, at, false)).collect();
    let writes = if one_in(rng, 2) { "  store i8 3, ptr %p\n" } else { "" };
    let callbacks = [
        ("hook()", if one_in(rng, 4) { String::new() } else { step(program, rng, 0, true) }),
        ("lend_variable(ptr %p)", format!("  %v = load i8, ptr %p\n  call void @show(i8 %v)\n{writes}")),
        (
            "lend_function(ptr %p)",
            format!("  %v = call i8 %p(i8 {}, i8 {})\n  call void @show(i8 %v)\n", rng.below(4), rng.below(4)),
        ),
    ];
    let parameters: Vec<_> = (0..ARGUMENTS).map(|at| format!("i8 noundef %x{at}")).collect();
    let mut text =
        format!("define void @client({}) {{\n  call void @start()\n{steps}  ret void\n}}\n", parameters.join(", "));
    for (head, body) in callbacks {
        text += &format!(
            "define void @{head} {{\n  %busy = load i1, ptr @busy\n  br i1 %busy, label %end, label %act\n\
             act:\n  store i1 true, ptr @busy\n{body}  store i1 false, ptr @busy\n  br label %end\nend:\n  ret void\n}}\n"
        );
    }
    text + "@busy = internal global i1 false\ndeclare void @show(i8) nocallback memory(inaccessiblemem: readwrite)\n"
}

/// The whole program. Its variables are all internal, so that they start from their initializers.
fn link(module: &str, client: &str) -> String {
    let is_kept = |line: &&str| {
        !line.starts_with("declare ") && !line.starts_with(&CONSTRUCTORS[..20]) || line.contains("@llvm.assume")
    };
    let internal = |line: &str| match line.starts_with('@') && !line.contains("internal") && !line.contains("private") {
        true => line.replacen(" = ", " = internal ", 1) + "\n",
        false => format!("{line}\n"),
    };
    let client = match module.lines().any(|line| line.starts_with(&CONSTRUCTORS[..20]) && line.contains("@start")) {
        true => client.into(),
        false => client.replace("  call void @start()\n", ""),
    };
    module.lines().filter(is_kept).map(internal).chain([client]).collect()
}

/// What came of running some clients with both sides.
pub enum Runs {
    /// In so many of them the source was defined, and allowed the target's run.
    Agreed(u64),
    /// With the client, and what goes wrong.
    Differed(String),
}

pub fn run(program: &Program, sides: [&str; 2], clients: u64, rng: &mut Rng) -> Runs {
    let mut agreed = 0;
    for seed in 0..clients {
        let client = client(program, rng);
        let [source, target] = sides.map(|side| parse(&link(side, &client)).unwrap());
        assert_eq!(source.ill_formed, []);
        if let Some((_, error)) = target.ill_formed.first() {
            return Runs::Differed(format!("{client}; it does not link with the target: {error}"));
        }
        let [source, target] = [&source.module, &target.module]
            .map(|module| Side { module, function: module.function("client").unwrap() });
        let settings = Settings { trials: TRIALS, steps: 600, seed, whole_modules: true, ..Settings::default() };
        match test(source, target, settings, &|| true) {
            Ok(tally) => agreed += tally.agreed,
            Err(difference) => return Runs::Differed(format!("{client}; {}", difference.explanation)),
        }
    }
    Runs::Agreed(agreed)
}
