//! The back end that runs an SMT-LIB solver as a process, one for each query.
//!
//! `rsmt2` reads the replies. The process is started here, because a time limit is only hard for whoever can kill it.

use super::{Answer, TIMEOUT, model};
use llrefine_num::Bits;
use llrefine_term::{Term, Terms, smtlib};
use rsmt2::parse::SmtParser;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

/// Asks `solver`: a name that we know, or a command that reads SMT-LIB from its standard input.
pub fn check(solver: &str, terms: &Terms, assertions: &[Term], deadline: Instant) -> Answer {
    let smtlib::Problem { mut text, unknowns } = smtlib::portable(terms, assertions);
    let names: Vec<String> = unknowns.iter().map(|&term| smtlib::name(term)).collect();
    text += "(check-sat)\n";
    if !names.is_empty() {
        text += &format!("(get-value ({}))\n", names.join(" "));
    }
    text += "(exit)\n";
    let longest_reply = 65_536 + unknowns.iter().map(|&term| u64::from(terms.width(term)) + 64).sum::<u64>();
    let reply = match converse(&command_line(solver), text, longest_reply, deadline) {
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
fn converse(command: &[&str], input: String, limit: u64, deadline: Instant) -> io::Result<Option<String>> {
    let mut process = Process::start(command)?;
    let (Some(mut stdin), Some(stdout)) = (process.0.stdin.take(), process.0.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        block_sigpipe();
        stdin.write_all(input.as_bytes())
    })?;
    thread::Builder::new().spawn(move || {
        let mut output = Vec::new();
        sender.send(stdout.take(limit).read_to_end(&mut output).map(|_| output))
    })?;
    let output = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok().transpose()?;
    let printable = |byte: u8| if byte.is_ascii_graphic() || byte == b'\n' { char::from(byte) } else { ' ' };
    Ok(output.map(|bytes| bytes.into_iter().map(printable).collect()))
}

/// Makes a write by this thread to a solver that has ended an error, whatever the process does on SIGPIPE.
fn block_sigpipe() {
    // SAFETY: the set is initialised before it is read, and only this thread's mask changes.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
    }
}

/// A solver that leads a process group of its own, which is killed when this is dropped.
struct Process(Child);

impl Process {
    fn start(words: &[&str]) -> io::Result<Process> {
        let (program, args) = words.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut command = Command::new(program);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0);
        // SAFETY: `prctl` may be called between fork and exec. It has the solver die with us, should we be killed.
        #[cfg(target_os = "linux")]
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        command.spawn().map(Process)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // SAFETY: the leader has not been waited for, so its id still names this group and no other.
        unsafe { libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL) };
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
