//! The back end that runs an SMT-LIB solver as a process, one for each query.
//!
//! `rsmt2` reads the replies. The process is started here, because a time limit is only hard for whoever can kill it.

use super::{Answer, TIMEOUT, model};
use llrefine_clock::Deadline;
use llrefine_num::Bits;
use llrefine_term::{Term, Terms, smtlib};
use rsmt2::parse::SmtParser;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread;

/// Asks `solver`: a name that we know, or a command that reads SMT-LIB from its standard input.
pub fn check(solver: &str, terms: &Terms, assertions: &[Term], deadline: Deadline) -> Answer {
    let smtlib::Problem { mut text, unknowns } = smtlib::portable(terms, assertions);
    let names: Vec<String> = unknowns.iter().map(|&term| smtlib::name(term)).collect();
    text += "(check-sat)\n";
    if !names.is_empty() {
        text += &format!("(get-value ({}))\n", names.join(" "));
    }
    text += "(exit)\n";
    let longest_reply = 65_536 + unknowns.iter().map(|&term| u64::from(terms.width(term)) + 64).sum::<u64>();
    let reply = match converse(&command_line(solver), &text, longest_reply, deadline) {
        Ok(Some(reply)) => reply,
        Ok(None) => return Answer::Unknown(TIMEOUT.into()),
        Err(error) => return Answer::Unknown(format!("cannot run the solver `{solver}`: {error}")),
    };
    understand(&reply, terms, &unknowns).unwrap_or_else(|| {
        let start: String = reply.trim().replace('\n', " ").chars().take(120).collect();
        Answer::Unknown(match start.as_str() {
            "" => format!("the solver `{solver}` ended without an answer"),
            _ => format!("the solver `{solver}` gave no usable answer: {start}"),
        })
    })
}

fn command_line(solver: &str) -> Vec<&str> {
    match solver {
        "cvc5" => vec!["cvc5", "--lang=smt2", "--fp-exp"],
        "z3-bin" => vec!["z3", "-smt2", "-in"],
        _ => solver.split_whitespace().collect(),
    }
}

/// Reads the verdict, which must be the first thing said, and the values that follow `sat`.
fn understand(reply: &str, terms: &Terms, unknowns: &[Term]) -> Option<Answer> {
    let (verdict, rest) = reply.trim_start().split_once('\n').unwrap_or((reply, ""));
    match verdict.trim() {
        "unsat" => Some(Answer::Unsat),
        "unknown" => Some(Answer::Unknown("the solver gave up".into())),
        "timeout" => Some(Answer::Unknown(TIMEOUT.into())),
        "sat" => Some(Answer::Sat(model::from_values(terms, values(rest, terms, unknowns)?))),
        _ => None,
    }
}

fn values(reply: &str, terms: &Terms, unknowns: &[Term]) -> Option<Vec<(Term, Bits)>> {
    let mut parser = SmtParser::of_str(reply);
    let mut values = Vec::new();
    for &term in unknowns {
        let openings = if values.is_empty() { 2 } else { 1 };
        (0..openings).try_for_each(|_| parser.try_tag("(").ok()?.then_some(()))?;
        (parser.get_sexpr().ok()?.trim() == smtlib::name(term)).then_some(())?;
        values.push((term, smtlib::parse_value(parser.get_sexpr().ok()?, terms.width(term))?));
        parser.try_tag(")").ok()?.then_some(())?;
    }
    Some(values)
}

/// Feeds `input` to the command, and gives at most `limit` bytes of its output, in printable ASCII; `None` when the
/// deadline comes first. Either way the command and its children are gone afterwards.
fn converse(command: &[&str], input: &str, limit: u64, deadline: Deadline) -> io::Result<Option<String>> {
    // Unlike a pipe, a file neither blocks nor raises SIGPIPE when the solver stops reading.
    let mut query = tempfile::tempfile()?;
    query.write_all(input.as_bytes())?;
    query.rewind()?;
    let mut group = ProcessGroup::new()?;
    let stdout = group.start(command, query)?;
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut output = Vec::new();
        sender.send(stdout.take(limit).read_to_end(&mut output).map(|_| output))
    })?;
    let output = receiver.recv_timeout(deadline.left()).ok().transpose()?;
    let printable = |byte: u8| if byte.is_ascii_graphic() || byte == b'\n' { char::from(byte) } else { ' ' };
    Ok(output.map(|bytes| bytes.into_iter().map(printable).collect()))
}

/// A solver and its children, which are killed when this is dropped, and also if we are killed.
struct ProcessGroup {
    /// A shell that leads the group, and kills it once our end of its standard input is closed.
    guard: Child,
    solver: Option<Child>,
}

impl ProcessGroup {
    fn new() -> io::Result<ProcessGroup> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(ProcessGroup { guard: guard.spawn()?, solver: None })
    }

    fn start(&mut self, words: &[&str], input: File) -> io::Result<ChildStdout> {
        let (program, args) = words.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut command = Command::new(program);
        command.args(args).process_group(self.guard.id().cast_signed());
        let solver = self.solver.insert(command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        solver.stdout.take().ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting closes the guard's input first.
        let _ = self.guard.wait();
        if let Some(solver) = &mut self.solver {
            let _ = solver.kill();
            let _ = solver.wait();
        }
    }
}
