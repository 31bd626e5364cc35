//! Pairs: a generated function, and the same with one change.

use crate::program::{Line, Piece, Program, Symbols, Writer, module, names};
use crate::prover::Files;
use crate::vocabulary::row_of;
use llrefine_ir::Module;
use llrefine_oracle::{Difference, Settings, Side, Tally};

/// A pair is dropped if none of this many environments gives a run to compare.
const LIVELY_TRIALS: u64 = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub source: Program,
    pub target: Program,
    /// The source's and the target's. If they differ, the pair is two modules.
    pub symbols: [Symbols; 2],
    /// What makes the target, as in `add noalias`.
    pub change: String,
}

/// A change, as it reads forwards and backwards.
type Change = [String; 2];

/// `None` if the text is ill-formed.
pub fn read(text: &str) -> Option<Module> {
    // LLVM allows `writable` only where argument memory may be written, which is simplest to avoid altogether.
    if text.contains("writable") && text.contains("memory(") {
        return None;
    }
    llrefine_ir::parse::parse(text).ok().filter(|parsed| parsed.ill_formed.is_empty()).map(|parsed| parsed.module)
}

impl Files {
    /// `None` if a text is ill-formed.
    pub fn interpret(&self, trials: u64) -> Option<Result<Tally, Box<Difference>>> {
        let source = read(&self.source)?;
        let other = match &self.target {
            Some(text) => Some(read(text)?),
            None => None,
        };
        let (target, name) = other.as_ref().map_or((&source, "tgt"), |module| (module, "src"));
        let side = |module, name| Some(Side { module, function: Module::function(module, name)? });
        let settings = Settings { trials, steps: 400, ..Settings::default() };
        Some(llrefine_oracle::test(side(&source, "src")?, side(target, name)?, settings, &|| true))
    }
}

impl Pair {
    /// The same seed always gives the same pair. It is well-formed, and its source has a run that is defined.
    pub fn generate(seed: u64) -> Pair {
        let mut seeds = llrefine_num::Rng::new(seed);
        loop {
            let mut writer = Writer::new(seeds.next());
            let (source, symbols) = (writer.program(), writer.symbols());
            let (mut target, mut other) = (source.clone(), symbols.clone());
            let change = match writer.below(16) {
                0 => mutate_symbol(&mut writer, &source, &mut other),
                _ => mutate(&mut writer, &mut target),
            };
            let Some([forwards, backwards]) = change else { continue };
            let pair = match writer.below(4) {
                0 => Pair { source: target, target: source, symbols: [other, symbols], change: backwards },
                _ => Pair { source, target, symbols: [symbols, other], change: forwards },
            };
            let is_lively = |tested: Result<Tally, _>| tested.ok().is_none_or(|tally| tally.agreed > 0);
            if pair.differs() && pair.files().interpret(LIVELY_TRIALS).is_some_and(is_lively) {
                return pair;
            }
        }
    }

    fn differs(&self) -> bool {
        self.source_text() != module(&[("src", &self.target)], &self.symbols[1])
    }

    pub fn files(&self) -> Files {
        if self.symbols[0] == self.symbols[1] {
            return Files {
                source: module(&[("src", &self.source), ("tgt", &self.target)], &self.symbols[0]),
                target: None,
            };
        }
        Files { source: self.source_text(), target: Some(module(&[("src", &self.target)], &self.symbols[1])) }
    }

    pub fn source_text(&self) -> String {
        module(&[("src", &self.source)], &self.symbols[0])
    }

    /// The pairs that lack one statement, guard or annotation of this one, on both sides.
    pub fn simplifications(&self) -> Vec<Pair> {
        let on_both = |edit: &dyn Fn(&mut Vec<Line>)| {
            let mut pair = self.clone();
            [&mut pair.source, &mut pair.target].into_iter().for_each(|program| edit(&mut program.lines));
            pair.symbols.iter_mut().flat_map(|symbols| &mut symbols.0).for_each(|(_, lines)| edit(lines));
            pair
        };
        let mut smaller = Vec::new();
        for line in self.source.lines.iter().filter(|line| line.statement > 0) {
            smaller.push(on_both(&|lines| lines.retain(|it| it.statement != line.statement)));
            smaller.push(on_both(&|lines| lines.retain(|it| it.statement != line.statement || it.family != "guard")));
            if let Some((name, _, others)) = &line.defines {
                smaller.push(on_both(&|lines| {
                    lines.retain(|it| it.statement != line.statement);
                    lines.iter_mut().for_each(|it| replace_operand(it, name, &others[0]));
                }));
            }
        }
        let all = self.source.lines.iter().chain(self.symbols[0].0.iter().flat_map(|(_, lines)| lines));
        for (line, (place, annotation)) in all.flat_map(|line| annotations(line).into_iter().map(move |it| (line, it)))
        {
            smaller.push(on_both(&|lines| {
                for it in lines.iter_mut().filter(|it| (it.statement, it.family) == (line.statement, line.family)) {
                    if let Some(Piece::Annotations { list, .. }) = it.pieces.get_mut(place) {
                        list.retain(|own| *own != annotation);
                    }
                }
            }));
        }
        let mut seen = std::collections::BTreeSet::from([self.files()]);
        smaller.retain(|pair| pair.differs() && seen.insert(pair.files()) && pair.files().interpret(0).is_some());
        smaller
    }
}

/// Each annotation of a line, with the index of its piece.
fn annotations(line: &Line) -> Vec<(usize, &'static str)> {
    let of_piece = |(index, piece): (usize, &Piece)| match piece {
        Piece::Annotations { list, .. } => list.iter().map(|annotation| (index, *annotation)).collect(),
        _ => Vec::new(),
    };
    line.pieces.iter().enumerate().flat_map(of_piece).collect()
}

fn replace_operand(line: &mut Line, old: &str, new: &str) {
    for piece in &mut line.pieces {
        if let Piece::Choice { options, taken } = piece
            && options[*taken] == old
        {
            options[*taken] = new.into();
        }
    }
}

fn either_way(change: String) -> Change {
    [change.clone(), change]
}

fn mutate(writer: &mut Writer, program: &mut Program) -> Option<Change> {
    match writer.below(20) {
        0..=8 => add_annotation(writer, program),
        9 => move_annotation(writer, program),
        10..=12 => change_choice(writer, program),
        _ => edit_line(writer, program),
    }
}

/// Changes a variable or a declaration that the function names. A changed body would be a pair of its own.
fn mutate_symbol(writer: &mut Writer, function: &Program, symbols: &mut Symbols) -> Option<Change> {
    let is_named = |name: &str| function.lines.iter().any(|line| names(&line.text(), name));
    let mut named: Vec<_> = symbols.0.iter_mut().filter(|(name, lines)| lines.len() == 1 && is_named(name)).collect();
    let index = writer.below(named.len());
    let (_, lines) = named.get_mut(index)?;
    let mut symbol = Program { result: function.result, lines: lines.clone() };
    let change = add_annotation(writer, &mut symbol).or_else(|| change_choice(writer, &mut symbol))?;
    *lines = symbol.lines;
    Some(change.map(|change| format!("{change} in the module")))
}

/// The line and the index of a piece that is of the kind wanted.
fn pick_piece(writer: &mut Writer, program: &Program, is_wanted: impl Fn(&Piece) -> bool) -> Option<(usize, usize)> {
    let all =
        program.lines.iter().enumerate().flat_map(|(at, line)| (0..line.pieces.len()).map(move |index| (at, index)));
    let places: Vec<_> = all.filter(|(line, index)| is_wanted(&program.lines[*line].pieces[*index])).collect();
    places.get(writer.below(places.len())).copied()
}

fn add_annotation(writer: &mut Writer, program: &mut Program) -> Option<Change> {
    // The places with many annotations get their share of the changes.
    let (result, least) = (program.result, *writer.pick(&[1, 1, 6]));
    let is_wanted = |piece: &Piece| matches!(piece, Piece::Annotations { place, .. } if crate::vocabulary::annotations(place, result).len() >= least);
    let (line, index) = pick_piece(writer, program, is_wanted)?;
    let Piece::Annotations { place, list } = &mut program.lines[line].pieces[index] else { return None };
    let row = row_of(writer.annotate(place, result, list)?);
    Some([format!("add {row}"), format!("drop {row}")])
}

fn move_annotation(writer: &mut Writer, program: &mut Program) -> Option<Change> {
    let (line, index) =
        pick_piece(writer, program, |piece| matches!(piece, Piece::Annotations { list, .. } if !list.is_empty()))?;
    let Piece::Annotations { list, .. } = &mut program.lines[line].pieces[index] else { return None };
    let (annotation, result) = (list.remove(writer.below(list.len())), program.result);
    let can_take = |piece: &Piece| matches!(piece, Piece::Annotations { place, list } if list.is_empty() && crate::vocabulary::annotations(place, result).contains(&annotation));
    let (line, index) = pick_piece(writer, program, can_take)?;
    let Piece::Annotations { list, .. } = &mut program.lines[line].pieces[index] else { return None };
    list.push(annotation);
    // The target gains it in one place, as if it were added.
    Some(either_way(format!("add {}", row_of(annotation))))
}

fn change_choice(writer: &mut Writer, program: &mut Program) -> Option<Change> {
    let (line, index) = pick_piece(writer, program, |piece| matches!(piece, Piece::Choice { .. }))?;
    let line = &mut program.lines[line];
    let Piece::Choice { options, taken } = &mut line.pieces[index] else { return None };
    *taken = writer.below(options.len());
    Some(either_way(format!("alter {}", line.family)))
}

fn edit_line(writer: &mut Writer, program: &mut Program) -> Option<Change> {
    let lines = &mut program.lines;
    let is_movable = |at: &usize| {
        let text = lines[*at].text();
        lines[*at].statement > 0
            && !text.ends_with(':')
            && !["br ", "invoke ", "resume ", "landingpad "].iter().any(|word| text.contains(word))
    };
    let places: Vec<usize> = (0..lines.len()).filter(is_movable).collect();
    let at = *places.get(writer.below(places.len()))?;
    let (line, elsewhere) = (lines[at].clone(), 3 + writer.below(lines.len() - 4));
    let [removal, insertion] = ["remove", "insert"].map(|verb| format!("{verb} {}", line.family));
    Some(match (writer.below(8), &line.defines) {
        (0..=2, Some((name, ty, others))) => {
            let other = writer.pick(others);
            lines[at].pieces = vec![Piece::Text(format!("{name} = select i1 true, {ty} {other}, {ty} {other}"))];
            [removal, insertion]
        }
        (0..=3, _) => {
            lines.remove(at);
            [removal, insertion]
        }
        (4, _) => {
            // A copy of a line that defines a value gets another name.
            let text = line.text();
            let copy = text.split_once(" = ").map_or(text.clone(), |(_, operation)| format!("%copy = {operation}"));
            lines.insert(elsewhere, Line { pieces: vec![Piece::Text(copy)], defines: None, ..line.clone() });
            [insertion, removal]
        }
        (5, _) if ["volatile", "atomic"].contains(&line.family) => {
            let words = ["volatile ", "atomic ", " unordered", " monotonic", " acquire", " release", " seq_cst"];
            lines[at].pieces = vec![Piece::Text(words.iter().fold(line.text(), |text, word| text.replace(word, "")))];
            [format!("drop {}", line.family), format!("add {}", line.family)]
        }
        _ => {
            lines.remove(at);
            lines.insert(elsewhere, line.clone());
            either_way(format!("move {}", line.family))
        }
    })
}
