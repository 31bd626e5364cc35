//! A generated function, as lines with their holes filled, so that it can be edited and printed.

use crate::vocabulary::{self, GUARDS, HEADER, METADATA, STATEMENTS, SYMBOLS, TYPES, conflict};
use llrefine_num::Rng;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// An operand or a keyword.
    Choice {
        options: Vec<String>,
        taken: usize,
    },
    Annotations {
        place: &'static str,
        list: Vec<&'static str>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The number of the statement that it belongs to. The header's, the return's and the symbols' is 0.
    pub statement: usize,
    pub family: &'static str,
    pub pieces: Vec<Piece>,
    /// The value that it defines for later statements, its type, and the values that could stand in for it.
    pub defines: Option<(String, &'static str, Vec<String>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub result: &'static str,
    pub lines: Vec<Line>,
}

/// The declarations and definitions that a pair may name.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbols(pub Vec<(&'static str, Vec<Line>)>);

pub struct Writer {
    pub rng: Rng,
    /// The values of each type, the latest last.
    values: Vec<(char, String)>,
    result: &'static str,
    statement: usize,
    /// One place in this many has an annotation.
    sparseness: u64,
}

impl Writer {
    pub fn new(seed: u64) -> Writer {
        let values =
            [('p', "%q"), ('p', "%p"), ('i', "%x"), ('c', "%c")].map(|(sort, name)| (sort, name.into())).into();
        let mut writer = Writer { rng: Rng::new(seed), values, result: "void", statement: 0, sparseness: 1 };
        writer.result = *writer.pick(&[
            "void",
            "void",
            "i32",
            "i32",
            "i32",
            "i32",
            "ptr",
            "ptr",
            "i64",
            "i1",
            "{ptr, i32}",
            "float",
        ]);
        writer.sparseness = *writer.pick(&[3, 6, 6, 20]);
        // Few pointers make accesses meet.
        match writer.below(6) {
            0 | 1 => writer.values.push(('p', "%a".into())),
            2 => writer.values = vec![('p', "%a".into()), ('i', "%x".into()), ('c', "%c".into())],
            3 => _ = writer.values.remove(0),
            _ => {}
        }
        writer
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound as u64) as usize
    }

    pub fn pick<'t, T>(&mut self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len())]
    }

    pub fn program(&mut self) -> Program {
        let mut lines = self.expand("function", HEADER);
        for number in 1..=*self.pick(&[1, 2, 2, 3, 3, 4, 5]) {
            self.statement = number;
            let mut weight = self.rng.below(STATEMENTS.iter().map(|template| template.weight).sum());
            let template =
                STATEMENTS.iter().find(|it| weight.checked_sub(it.weight).map(|left| weight = left).is_none());
            let template = template.expect("the weights add up");
            if self.below(7) > 0 {
                lines.extend(self.expand(template.family, template.text));
                continue;
            }
            let ([before, after], visible) = (GUARDS[usize::from(self.below(3) == 0)], self.values.len());
            lines.extend(self.expand("guard", before));
            lines.extend(self.expand(template.family, template.text));
            self.values.truncate(visible);
            lines.extend(self.expand("guard", after));
        }
        self.statement = 0;
        // A value that is computed and then returned shows more than one that is dropped.
        let (latest, _) = self.values[self.values.len() - 1];
        if self.values.len() > 5 && self.below(2) == 0 && !lines.iter().any(|line| line.family == "recursion") {
            self.result = TYPES.iter().find(|(sort, _)| *sort == latest).map_or("void", |(_, ty)| ty);
            lines.splice(..1, self.expand("function", HEADER).drain(..1));
        }
        let sort = TYPES.iter().find(|(_, ty)| *ty == self.result);
        lines.extend(self.expand("return", sort.map_or("ret void", |(sort, _)| return_of(*sort))));
        Program { result: self.result, lines }
    }

    pub fn symbols(&mut self) -> Symbols {
        self.sparseness = *self.pick(&[2, 2, 4]);
        Symbols(SYMBOLS.iter().map(|(name, text)| (*name, self.expand("symbol", text))).collect())
    }

    fn operand(&mut self, sort: char) -> Piece {
        let constants: &[&str] = match sort {
            'p' => &["@g", "@slot", "@fixed", "null"],
            'i' => &["0", "1", "2"],
            'w' => &["0", "4096"],
            'c' => &["true", "false"],
            'f' => &["1.0", "0.0"],
            _ => &["zeroinitializer"],
        };
        let mut options: Vec<String> =
            self.values.iter().filter(|(own, _)| *own == sort).map(|(_, name)| name.clone()).collect();
        let (count, often_constant) = (options.len(), if sort == 'i' { 2 } else { 8 });
        options.extend(constants.iter().map(|constant| constant.to_string()));
        let taken = match () {
            _ if count == 0 || self.below(often_constant) == 0 => {
                count + self.below(constants.len()).min(self.below(2 * constants.len()))
            }
            _ if self.below(3) == 0 => count - 1,
            _ => self.below(count),
        };
        Piece::Choice { options, taken }
    }

    /// Adds an annotation in place of those that it conflicts with.
    pub fn annotate(&mut self, place: &str, result: &str, list: &mut Vec<&'static str>) -> Option<&'static str> {
        let options = vocabulary::annotations(place, result);
        let annotation = *options.get(self.below(options.len()))?;
        list.retain(|old| !conflict(old, annotation));
        list.push(annotation);
        Some(annotation)
    }

    fn expand(&mut self, family: &'static str, template: &'static str) -> Vec<Line> {
        template.lines().map(|text| self.expand_line(family, text)).collect()
    }

    fn expand_line(&mut self, family: &'static str, mut rest: &'static str) -> Line {
        let (mut pieces, mut defined) = (Vec::new(), None);
        while let Some(start) = rest.find(['$', '^', '#', '«', '‹']) {
            pieces.push(Piece::Text(rest[..start].into()));
            let mut characters = rest[start..].chars();
            let hole = characters.next();
            let sort = if matches!(hole, Some('$' | '^')) { characters.next().unwrap_or(' ') } else { ' ' };
            rest = characters.as_str();
            let mut inside = |end: char| {
                let inside;
                (inside, rest) = rest.split_once(end).expect("a template's holes are closed");
                inside
            };
            pieces.push(match (hole, sort) {
                (Some('$'), 'R') => Piece::Text(self.result.into()),
                (Some('$'), 'N') => Piece::Text("$N".into()),
                (Some('$'), _) => self.operand(sort),
                (Some('^'), _) => Piece::Text(defined.insert((sort, format!("%{sort}{}", self.statement))).1.clone()),
                (Some('«'), _) => {
                    let options: Vec<String> = inside('»').split('¦').map(String::from).collect();
                    Piece::Choice { taken: self.below(options.len()), options }
                }
                (Some('‹'), _) => {
                    let (place, mut list) = (inside('›'), Vec::new());
                    while self.rng.below(self.sparseness) == 0 && self.annotate(place, self.result, &mut list).is_some()
                    {
                    }
                    // A source that can never return shows nothing.
                    list.retain(|annotation| *annotation != " noreturn");
                    Piece::Annotations { place, list }
                }
                _ => Piece::Text(format!(".{}", self.statement)),
            });
        }
        pieces.push(Piece::Text(rest.into()));
        let defines = defined.map(|(sort, name)| {
            let Piece::Choice { options, .. } = self.operand(sort) else { unreachable!("an operand is a choice") };
            self.values.push((sort, name.clone()));
            (name, TYPES.iter().find(|(own, _)| *own == sort).map_or("", |(_, ty)| ty), options)
        });
        Line { statement: self.statement, family, pieces, defines }
    }
}

fn return_of(sort: char) -> &'static str {
    match sort {
        'p' => "ret ptr $p",
        'i' => "ret i32 $i",
        'w' => "ret i64 $w",
        'c' => "ret i1 $c",
        'f' => "ret float $f",
        _ => "ret {ptr, i32} $s",
    }
}

impl Line {
    pub fn text(&self) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Choice { options, taken } => options[*taken].clone(),
            Piece::Annotations { list, .. } => list.concat(),
        };
        self.pieces.iter().map(piece).collect()
    }
}

fn print(lines: &[Line]) -> String {
    let indented = |text: String| {
        let is_flush = text.ends_with(':') || ["de", "@", "}"].iter().any(|start| text.starts_with(start));
        format!("{}{text}\n", if is_flush { "" } else { "  " })
    };
    lines.iter().map(Line::text).map(indented).collect()
}

pub fn names(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| !text[at + word.len()..].starts_with(|c: char| c.is_alphanumeric()))
}

/// A module with these functions, and with what they name.
pub fn module(functions: &[(&str, &Program)], symbols: &Symbols) -> String {
    let mut text: String =
        functions.iter().map(|(name, program)| print(&program.lines).replace("$N", name) + "}\n").collect();
    if !text.contains("landingpad") {
        text = text.replace(" personality ptr @personality", "");
    }
    if !names(&text.replace("%a = ", ""), "%a") {
        text = text.replace("  %a = alloca [4 x i32], align 8\n", "");
    }
    // A callee needs something to call back.
    let is_needed = |text: &str, name: &str| names(text, name) || (name == "@back" && text.contains("nocallback"));
    let (bodies, others): (Vec<_>, Vec<_>) = symbols.0.iter().partition(|(_, lines)| lines.len() > 1);
    for group in [bodies, others] {
        let needed = group.iter().filter(|(name, _)| is_needed(&text, name));
        text = needed.map(|(_, lines)| print(lines)).collect::<String>() + &text;
    }
    for (name, node) in METADATA {
        if names(&text, name) {
            text += &format!("{name} = {node}\n");
        }
    }
    text
}
