//! The names that C++ and Rust give to symbols.

use std::fmt;

/// A short symbol can stand for a name of any length, so one is cut after this many bytes.
const MAX_NAME: usize = 1000;

struct Capped(String);

impl fmt::Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() > MAX_NAME {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

/// `geo::area(int, int)`, of `_ZN3geo4areaEii`.
pub fn demangled(symbol: &str) -> Option<String> {
    rust_path(symbol).or_else(|| {
        let symbol = cpp_demangle::Symbol::new(Some(symbol).filter(|symbol| symbol.starts_with("_Z"))?).ok()?;
        let mut name = Capped(String::new());
        match symbol.structured_demangle(&mut name, &Default::default()) {
            Ok(()) => Some(name.0),
            Err(_) => (name.0.len() > MAX_NAME).then(|| name.0 + "…"),
        }
    })
}

/// A Rust function's path, without the hash that changes with the compiler and the flags.
pub fn rust_path(symbol: &str) -> Option<String> {
    let name = rustc_demangle::try_demangle(symbol).ok()?;
    // A name of C++ can pass for one of Rust, but has no hash to leave out.
    Some(format!("{name:#}")).filter(|path| *path != name.to_string())
}

#[test]
fn both_languages_are_demangled_and_c_is_left_alone() {
    assert_eq!(demangled("_ZN3geo4areaEii").as_deref(), Some("geo::area(int, int)"));
    assert_eq!(demangled("_ZN3geo4area17h0123456789abcdefE").as_deref(), Some("geo::area"));
    assert_eq!((demangled("f"), demangled("_Z")), (None, None));
}
