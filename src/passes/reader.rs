//! Parses the sides of one change after another, and each function's body only once.
//!
//! One change's target is the next one's source, and both hold the same callees. So a worker keeps the functions that it
//! has parsed. The parser is given a stub for each of those, which the kept function then replaces.

use super::definition::Text;
use crate::driver::Input;
use crate::report::Problem;
use llrefine_ir::Function;
use llrefine_ir::edit::insts_mut;
use rustc_hash::FxHashMap;

/// The most that is kept beyond the functions of the last change, in bytes of text. Parsed, they take several times that.
const MOST_KEPT: usize = 2 << 20;

/// The functions are kept by their serial numbers. There are up to two of each, since both sides may hold it.
#[derive(Default)]
pub struct Reader {
    recent: FxHashMap<u64, Vec<Function>>,
    /// What was recent before `recent_bytes` last passed the limit.
    older: FxHashMap<u64, Vec<Function>>,
    recent_bytes: usize,
}

/// What [`Reader::keep`] needs to know of an input: the serial number and the size of each body, if they can be kept.
pub struct Receipt(Vec<(u64, usize)>);

impl Reader {
    /// Gives what [`Input::parse`] would.
    pub fn read(&mut self, name: &str, text: Text) -> Result<(Input, Receipt), Problem> {
        let kept: Vec<Option<Function>> =
            text.bodies.iter().map(|(range, serial)| self.take(*serial, range.len())).collect();
        let stubbed = kept.iter().any(Option::is_some).then(|| Input::parse(name, with_stubs(&text, &kept)?).ok());
        let (count, mut receipt) =
            (text.count, text.bodies.iter().map(|(range, serial)| (*serial, range.len())).collect());
        let bodies = text.bodies.len();
        // A warning is about one text alone, and an upgrade of old IR may add to the module for the sake of one body.
        let is_plain = |input: &Input| {
            let module = &input.module;
            input.warnings.is_empty()
                && input.ill_formed.is_empty()
                && module.symbols.len() + module.metadata.len() == count
                && module.functions.iter().filter(|function| !function.is_declaration()).count() == bodies
        };
        let input = match stubbed.flatten().filter(is_plain) {
            Some(input) => with_bodies(input, kept).with_text(text.text),
            None => Input::parse(name, text.text)?,
        };
        if !is_plain(&input) {
            receipt = Vec::new();
        }
        Ok((input, Receipt(receipt)))
    }

    fn take(&mut self, serial: u64, size: usize) -> Option<Function> {
        let recent = self.recent.get_mut(&serial).and_then(Vec::pop);
        self.recent_bytes -= recent.as_ref().map_or(0, |_| size);
        recent.or_else(|| self.older.get_mut(&serial)?.pop())
    }

    /// Takes back the functions of both sides of a change.
    pub fn keep(&mut self, sides: impl IntoIterator<Item = (Input, Receipt)>) {
        if self.recent_bytes > MOST_KEPT {
            (self.older, self.recent_bytes) = (std::mem::take(&mut self.recent), 0);
        }
        for (input, Receipt(bodies)) in sides {
            let functions = input.module.functions.into_iter().filter(|function| !function.is_declaration());
            for ((serial, size), function) in bodies.into_iter().zip(functions) {
                self.recent.entry(serial).or_default().push(function);
                self.recent_bytes += size;
            }
        }
    }
}

/// The text, with the body of each function that was kept cut down. All else stays on its line.
fn with_stubs(Text { text, bodies, .. }: &Text, kept: &[Option<Function>]) -> Option<String> {
    let (mut stubbed, mut done) = (String::new(), 0);
    for ((range, _), _) in bodies.iter().zip(kept).filter(|(_, function)| function.is_some()) {
        let (head, body) = text[range.clone()].split_once('\n')?;
        stubbed.extend([&text[done..range.start], head, "\nunreachable }"]);
        stubbed.extend(std::iter::repeat_n('\n', memchr::memchr_iter(b'\n', body.as_bytes()).count()));
        done = range.end;
    }
    Some(stubbed + &text[done..])
}

fn with_bodies(mut input: Input, kept: Vec<Option<Function>>) -> Input {
    let defined = input.module.functions.iter_mut().filter(|function| !function.is_declaration());
    for (stub, mut function) in defined.zip(kept).filter_map(|(stub, function)| Some((stub, function?))) {
        let shift = stub.span.line.wrapping_sub(function.span.line);
        if shift != 0 {
            insts_mut(&mut function).for_each(|inst| inst.span.line = inst.span.line.wrapping_add(shift));
        }
        *stub = Function { span: stub.span, ..function };
    }
    input
}

#[cfg(test)]
mod tests {
    use super::super::snapshot::Snapshot;
    use super::*;

    #[test]
    fn a_function_that_was_kept_is_what_the_parser_would_give() {
        let module = "@g = global i8 0
define i8 @f() #0 {\n  %a = load i8, ptr @g, !range !0\n  %b = call i8 @h(i8 %a)\n  ret i8 %b\n}
define i8 @h(i8 %0) {\n  br label %2\n\n2:\n  ret i8 %0\n}
attributes #0 = { nounwind }\n!0 = !{i8 0, i8 2}\n";
        let (module, mut reader) = (Snapshot::index(module.into()).unwrap(), Reader::default());
        for function in ["@h", "@f", "@h", "@f"] {
            let slice = module.slice(function);
            let (input, receipt) = reader.read("src", slice.for_worker()).unwrap();
            let plain = Input::parse("src", slice.text()).unwrap();
            assert_eq!(format!("{:?}", input.module.functions), format!("{:?}", plain.module.functions));
            assert_eq!(input.listing(&input.module.functions[0]), plain.listing(&plain.module.functions[0]));
            reader.keep([(input, receipt)]);
        }
        assert_eq!(reader.recent.values().flatten().count(), 2);
    }
}
