//! The `llrefine` program.

use tracing_subscriber::filter::LevelFilter;

fn main() {
    if let Some(level) = std::env::var("LLREFINE_TRACE").ok().and_then(|level| level.parse::<LevelFilter>().ok()) {
        tracing_subscriber::fmt()
            .with_max_level(level)
            .with_writer(std::io::stderr)
            .without_time()
            .with_target(false)
            .init();
    }
    llrefine::cli::main()
}
