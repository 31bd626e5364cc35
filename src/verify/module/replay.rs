//! A client as the words of `llrefine run --module`, and its run by the verifier's own semantics.

use super::client::{Client, Ending, PREFIX, Reaction};
use crate::verify::{Binding, Execution, Options, Side, TraceKind, execute};
use llrefine_ir::{Attrs, Function, Module, global_name};
use llrefine_kernel::module::is_local;
use std::time::Duration;

const HOOK: &str = "--hook=";
const WRITES: &str = "writes";
const CALL_RESULT: &str = "call-result=";
const WRITE_RESULT: &str = "write-result";

/// The most that trying out a replay may take, for each side.
const STEPS: usize = 100_000;
const TIME: Duration = Duration::from_millis(300);

/// Runs the constructors, and then the client that `words` describe. The error says which word is amiss.
pub fn execute_client(module: &Module, words: &[String], limit: usize, options: &Options) -> Result<Execution, String> {
    let (client, words) = read(module, words)?;
    let linked = client.link(module).ok_or("its list of constructors is not of the usual form")?;
    let mut function = linked.function(PREFIX).ok_or("the client could not be linked")?.clone();
    function.param_attrs.fill(Attrs::default());
    execute(Side { module: &linked, function: &function }, &words, limit, options)
}

/// Gives too the words for the client's own function: its arguments, and the settings.
fn read<'a>(module: &'a Module, words: &[String]) -> Result<(Client<'a>, Vec<String>), String> {
    let function = |word: &str| {
        let found = module.functions.iter().find(|function| global_name(&function.name) == word);
        found.ok_or_else(|| format!("there is no function {word}"))
    };
    let exported = |word: &str| match function(word)? {
        found if is_local(found.linkage) => Err(format!("{word} is internal, so no client can call it")),
        found => Ok(found),
    };
    let (mut client, mut given) = (Client::default(), Vec::new());
    if let Some(hook) = words.iter().find_map(|word| word.strip_prefix(HOOK)) {
        let (name, action) = hook.split_once('=').ok_or("--hook takes @DECLARED=ACTION")?;
        let mut action = action.split_whitespace();
        let reaction = match action.next().unwrap_or(WRITES) {
            WRITES => Reaction::Writes,
            callback => Reaction::CallsBack(exported(callback)?),
        };
        let declared = Some(function(name)?).filter(|declared| declared.is_declaration());
        client.hook = Some((declared.ok_or_else(|| format!("the module defines {name}"))?, reaction));
        given.extend(action.map(String::from));
    }
    let (settings, steps): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.starts_with("--"));
    let mut steps = steps.into_iter();
    while let Some(step) = steps.next() {
        let has_pointer =
            client.calls.last().is_some_and(|last| matches!(last.signature.ret, llrefine_ir::Type::Ptr(_)));
        let variable = module.globals.iter().find(|global| global_name(&global.name) == *step);
        let mut take_arguments =
            |callee: &Function| given.extend(steps.by_ref().take(callee.param_attrs.len()).cloned());
        match (step.strip_prefix(CALL_RESULT), variable) {
            _ if !matches!(client.ending, Ending::Returns) => {
                return Err(format!("`{step}` comes after the last step"));
            }
            (like, _) if (like.is_some() || step == WRITE_RESULT) && !has_pointer => {
                return Err(format!("`{step}` must follow a call that returns a pointer"));
            }
            (Some(like), _) => {
                client.ending = Ending::CallsResult(function(like)?);
                take_arguments(function(like)?);
            }
            (None, Some(variable)) => client.ending = Ending::Reads(variable),
            (None, None) if step == WRITE_RESULT => client.ending = Ending::WritesResult,
            (None, None) => {
                client.calls.push(exported(step)?);
                take_arguments(exported(step)?);
            }
        }
    }
    given.extend(settings.into_iter().filter(|word| !word.starts_with(HOOK)).cloned());
    Ok((client, given))
}

/// The reverse of [`read`]. `given` has the client's arguments, and then any settings.
fn spell(client: &Client, given: Vec<String>) -> Vec<String> {
    let mut given = given.into_iter();
    let mut step = |head: String, callee: &Function| -> Vec<String> {
        std::iter::once(head).chain(given.by_ref().take(callee.param_attrs.len())).collect()
    };
    let hook = client.hook.map(|(declared, reaction)| {
        let action = match reaction {
            Reaction::CallsBack(callee) => step(global_name(&callee.name), callee).join(" "),
            Reaction::Writes => WRITES.into(),
        };
        format!("{HOOK}{}={action}", global_name(&declared.name))
    });
    let mut words: Vec<String> =
        client.calls.iter().flat_map(|callee| step(global_name(&callee.name), callee)).collect();
    words.extend(match client.ending {
        Ending::Returns => Vec::new(),
        Ending::CallsResult(like) => step(format!("{CALL_RESULT}{}", global_name(&like.name)), like),
        Ending::WritesResult => vec![WRITE_RESULT.into()],
        Ending::Reads(global) => vec![global_name(&global.name)],
    });
    words.into_iter().chain(hook).chain(given).collect()
}

/// An input as `run` takes it: `#x80` for the reference interpreter's `#x80 (128, -128)`.
pub(super) fn argument(input: &Binding) -> String {
    let lanes = input.value.trim_matches(['<', '>', ' ']).split("), ");
    lanes.filter_map(|lane| lane.split(' ').next()).collect::<Vec<_>>().join(",")
}

/// The words that replay a client, if the two sides visibly part when they are run so.
pub(super) fn confirmed(
    sides: [&Module; 2],
    client: &Client,
    given: Vec<String>,
    options: &Options,
) -> Option<Vec<String>> {
    let (words, options) = (spell(client, given), Options { timeout: TIME, ..options.clone() });
    let variables = sides.iter().flat_map(|side| &side.globals).filter(|global| is_local(global.linkage));
    let hidden: Vec<String> = variables.map(|global| global_name(&global.name)).collect();
    let is_hidden = |text: &str| hidden.iter().any(|name| text.split([' ', '+']).nth(1) == Some(name));
    let [source, target] = sides.map(|side| {
        let Execution { mut steps, end } = execute_client(side, &words, STEPS, &options).ok()?;
        steps.retain(|step| step.kind == TraceKind::Event || step.kind == TraceKind::Memory && !is_hidden(&step.text));
        let seen: Vec<String> = steps.into_iter().map(|step| step.text).chain([end.text]).collect();
        (end.kind != TraceKind::Stopped).then_some((seen, end.kind))
    });
    let (source, target) = (source?, target?);
    (source != target && source.1 != TraceKind::Undefined).then(|| [vec!["--module".into()], words].concat())
}
