//! Loads the Z3 library on first use, and points the stubs that the build script generated at its functions.

use std::ffi::{CStr, CString, OsString, c_void};
use std::os::unix::ffi::OsStringExt;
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
    static LOADED: OnceLock<Result<(), String>> = OnceLock::new();
    let load_once = || {
        let path = std::env::var_os("LLREFINE_LIBZ3").unwrap_or_else(|| env!("LLREFINE_Z3_LIBRARY").into());
        fill_table(path).map_err(|why| format!("cannot load Z3 ({why}); set LLREFINE_LIBZ3 to its shared library"))
    };
    LOADED.get_or_init(load_once).clone()
}

fn fill_table(path: OsString) -> Result<(), String> {
    let path = CString::new(path.into_vec()).map_err(|error| error.to_string())?;
    // SAFETY: the path is a C string, and the library is never closed.
    let library = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) };
    if library.is_null() {
        // SAFETY: after a failed `dlopen`, `dlerror` gives a C string.
        return Err(unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy().into_owned());
    }
    // SAFETY: the handle is open and the name is a C string.
    let find = |name: &CStr| unsafe { libc::dlsym(library, name.as_ptr()) };
    if find(c"Z3_solver_from_string").is_null() {
        return Err(format!("{} is not Z3", path.to_string_lossy()));
    }
    for (index, symbol) in SYMBOLS.lines().enumerate() {
        let function = find(&CString::new(symbol).map_err(|error| error.to_string())?);
        // SAFETY: the slot exists, and no stub runs until `load` has returned.
        unsafe { (&raw mut llrefine_z3_table).cast::<*mut c_void>().add(index).write(function) };
    }
    Ok(())
}
