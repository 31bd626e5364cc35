//! Completes the hunks that show only part of a function, from a module that the diff applies to.

use super::Note;
use super::line::{self, Line, Mark, code, is_instruction};
use super::pairing::Match;
use super::scan::{Item, View};

struct Hunk<'a> {
    start: u32,
    /// Those that hold code.
    lines: Vec<&'a Line>,
}

/// Gives the pairs, and the first lines of the hunks that fit nowhere. `optimized` makes more modules to try.
pub fn complete(lines: &[Line], view: &View, optimized: &dyn Fn() -> Vec<String>) -> (Vec<Match>, Vec<u32>) {
    let mut left = partial_hunks(lines, view);
    let mut matches = apply(&mut left, view, "the module in the document");
    for text in if left.is_empty() { Vec::new() } else { optimized() } {
        let mut lines = line::read(&text);
        lines.iter_mut().for_each(|line| line.number = 0);
        let module = View::of(&lines, Mark::Removed);
        let found = apply(&mut left, &module, "what opt makes of the module in the document");
        matches.extend(found.into_iter().map(|found| Match { context: Some(module.clone()), ..found }));
    }
    (matches, left.iter().map(|hunk| hunk.start).collect())
}

/// The pieces of hunks, each within one function, that change instructions of a function which is not shown whole.
fn partial_hunks<'a>(lines: &'a [Line], view: &View) -> Vec<Hunk<'a>> {
    let spans: Vec<_> = view.functions().map(|f| f.line()..=f.lines[f.lines.len() - 1].0).collect();
    let mut hunks = Vec::new();
    for (at, header) in lines.iter().enumerate().filter(|(_, line)| line.starts_hunk()) {
        let in_hunk = |line: &&Line| {
            (line.text.is_empty() || line.text.starts_with(' ')) && !line.starts_hunk() && !line.is_fence()
        };
        let body: Vec<_> =
            lines[at + 1..].iter().take_while(in_hunk).filter(|line| !code(&line.text).is_empty()).collect();
        for piece in body
            .chunk_by(|a, b| code(&a.text) != "}" && (a.mark != Mark::None || !code(&b.text).starts_with("define ")))
        {
            let changes = piece.iter().any(|line| line.mark != Mark::None && is_instruction(&line.text));
            let has_context = piece.iter().any(|line| line.mark == Mark::None);
            if changes && has_context && !piece.iter().any(|line| spans.iter().any(|span| span.contains(&line.number)))
            {
                hunks.push(Hunk { start: header.number, lines: piece.to_vec() });
            }
        }
    }
    hunks
}

/// Takes from `hunks` those that fit exactly one place in `module`.
fn apply(hunks: &mut Vec<Hunk>, module: &View, origin: &str) -> Vec<Match> {
    let mut functions: Vec<(&Item, Vec<(usize, Hunk)>)> =
        module.functions().map(|function| (function, Vec::new())).collect();
    for hunk in std::mem::take(hunks) {
        let mut places = functions
            .iter()
            .enumerate()
            .flat_map(|(index, (f, _))| hunk.places(f).into_iter().map(move |at| (index, at)));
        match (places.next(), places.next()) {
            (Some((index, at)), None) => functions[index].1.push((at, hunk)),
            _ => hunks.push(hunk),
        }
    }
    let patched = functions.into_iter().filter(|(_, hunks)| !hunks.is_empty()).map(|(function, hunks)| {
        let [source, target] = [Mark::Added, Mark::Removed].map(|unseen| patch(function, &hunks, unseen));
        let note = Note::sure(hunks[0].1.start, format!("the rest of {} is taken from {origin}", function.name));
        Match::new(&source, &target).noting(note)
    });
    patched.collect()
}

/// What the hunks do not show stands on the line of the next hunk's header, or after the last hunk.
fn patch(function: &Item, hunks: &[(usize, Hunk)], unseen: Mark) -> Item {
    let whole: Vec<_> = function.code_lines().map(|(_, code)| code).collect();
    let (mut lines, mut done) = (Vec::new(), 0);
    for (at, hunk) in hunks {
        let before = hunk.lines[0].number - 1;
        lines.extend(whole[done.min(*at)..*at].iter().map(|code| (before, code.to_string())));
        lines.extend(hunk.lines.iter().filter(|line| line.mark != unseen).map(|line| (line.number, line.text.clone())));
        done = at + hunk.old().len();
    }
    let after = hunks.iter().flat_map(|(_, hunk)| &hunk.lines).map(|line| line.number + 1).max().unwrap_or(0);
    lines.extend(whole[done..].iter().map(|code| (after, code.to_string())));
    Item { lines, ..function.clone() }
}

impl Hunk<'_> {
    fn old(&self) -> Vec<&str> {
        self.lines.iter().filter(|line| line.mark != Mark::Added).map(|line| code(&line.text)).collect()
    }

    fn places(&self, function: &Item) -> Vec<usize> {
        let (old, whole) = (self.old(), function.code_lines().map(|(_, code)| code).collect::<Vec<_>>());
        whole.windows(old.len()).enumerate().filter(|(_, lines)| *lines == old).map(|(at, _)| at).collect()
    }
}
