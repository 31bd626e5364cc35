//! The `llrefine` program.

fn main() {
    llrefine::cli::main()
}
