//! Loads the Z3 library on first use, and points the stubs that the build script generated at its functions.

use libloading::Library;
use std::ffi::{OsStr, c_void};
use std::sync::OnceLock;

std::arch::global_asm!(include_str!(concat!(env!("OUT_DIR"), "/z3_stubs.s")));

/// The functions' names, one to a line, in the table's order.
const SYMBOLS: &str = include_str!(concat!(env!("OUT_DIR"), "/z3_symbols.txt"));

unsafe extern "C" {
    /// One slot for each line of [`SYMBOLS`].
    static mut llrefine_z3_table: [*mut c_void; 0];
}

/// Must have succeeded before anything in the `z3` crate is called.
pub fn load() -> Result<(), String> {
    /// It is never closed, since the table points into it.
    static LIBRARY: OnceLock<Result<Library, String>> = OnceLock::new();
    let load_once = || {
        let path = std::env::var_os("LLREFINE_LIBZ3").unwrap_or_else(|| env!("LLREFINE_Z3_LIBRARY").into());
        fill_table(&path).map_err(|why| format!("cannot load Z3 ({why}); set LLREFINE_LIBZ3 to its shared library"))
    };
    LIBRARY.get_or_init(load_once).as_ref().map(drop).map_err(String::clone)
}

fn fill_table(path: &OsStr) -> Result<Library, String> {
    // SAFETY: loading runs the library's initialisers, and Z3's ask nothing of the caller.
    let library = unsafe { Library::new(path) }.map_err(|error| error.to_string())?;
    // SAFETY: the symbol is taken only as an address.
    let find = |name: &str| unsafe { library.get::<*mut c_void>(name.as_bytes()) }.ok().map(|address| *address);
    if find("Z3_solver_from_string").is_none() {
        return Err(format!("{} is not Z3", path.to_string_lossy()));
    }
    for (index, symbol) in SYMBOLS.lines().enumerate() {
        let function = find(symbol).unwrap_or(std::ptr::null_mut());
        // SAFETY: the slot exists, and no stub runs until `load` has returned.
        unsafe { (&raw mut llrefine_z3_table).cast::<*mut c_void>().add(index).write(function) };
    }
    Ok(library)
}
