//! The printer: LLVM 22's textual IR. Attributes are written in place, so a function's text needs no groups.

mod attr;
mod inst;
mod module;
mod names;
mod types;
mod value;

use super::{Function, Inst, Module, Operand};
use names::Names;
use std::fmt::{self, Display, Formatter};

/// A definition or declaration, ending in a line break. Names that would clash or be out of order are changed.
pub fn print_function(module: &Module, function: &Function) -> String {
    show(|f| module::function(f, module, function)).to_string()
}

/// One instruction on one line, under the names in `function`, without its debug records.
pub fn print_inst(function: &Function, inst: &Inst) -> String {
    let text = show(|f| Names::as_written(function).inst(f, inst, 0)).to_string();
    text.lines().map(str::trim_start).collect::<Vec<_>>().join(" ")
}

/// An operand with its type: `i8 %x`.
pub fn print_operand(function: &Function, operand: &Operand) -> String {
    Names::as_written(function).operand(operand).to_string()
}

/// An operand without its type: `%x`.
pub fn print_value(function: &Function, operand: &Operand) -> String {
    Names::as_written(function).value(operand).to_string()
}

/// A constant with its type.
pub fn print_constant(constant: &Operand) -> String {
    Names::default().operand(constant).to_string()
}

fn show(write: impl Fn(&mut Formatter) -> fmt::Result) -> impl Display {
    struct Show<F>(F);
    impl<F: Fn(&mut Formatter) -> fmt::Result> Display for Show<F> {
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            self.0(f)
        }
    }
    Show(write)
}

/// The items, with commas between them.
fn list<I: IntoIterator<Item: Display> + Clone>(items: I) -> impl Display {
    show(move |f| {
        let mut items = items.clone().into_iter();
        items.next().map_or(Ok(()), |first| first.fmt(f))?;
        items.try_for_each(|item| write!(f, ", {item}"))
    })
}

/// The item, if there is one, between two strings.
fn optional<'a>(before: &'a str, item: Option<impl Display + 'a>, after: &'a str) -> impl Display + 'a {
    show(move |f| item.as_ref().map_or(Ok(()), |item| write!(f, "{before}{item}{after}")))
}

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}
