//! Tells what the engine tries, on standard error, when `LLREFINE_TRACE` is set. Its value is how deep terms are shown.

pub fn depth() -> Option<u32> {
    static DEPTH: std::sync::OnceLock<Option<u32>> = std::sync::OnceLock::new();
    *DEPTH.get_or_init(|| std::env::var("LLREFINE_TRACE").ok().map(|depth| depth.parse().unwrap_or(0)))
}

#[macro_export]
macro_rules! trace {
    ($($message:tt)*) => {
        if $crate::trace::depth().is_some() {
            eprintln!($($message)*);
        }
    };
}
