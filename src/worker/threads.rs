//! Threads for work that needs no caps, such as reading files. They are all gone before the next fork.

use rayon::prelude::*;

/// Parsing and verifying recurse. Only the pages that are used cost memory.
pub const STACK_SIZE: usize = 256 << 20;

/// Maps `items` on up to `threads` threads, keeping their order.
pub fn map_in_parallel<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let threads = threads.min(items.len());
    let mut handles = Vec::new();
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|thread| {
        handles.push(std::thread::Builder::new().stack_size(STACK_SIZE).spawn(|| thread.run())?);
        Ok(())
    });
    let results = match (threads > 1).then(|| builder.build()) {
        Some(Ok(pool)) => pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
        _ => items.iter().map(work).collect(),
    };
    for handle in handles {
        let _ = handle.join();
    }
    results
}
