//! Threads with room for the deepest input that the parser lets through.

use std::sync::Once;
use std::{io, thread};

/// Only the pages that are touched cost memory.
pub const STACK_BYTES: usize = 64 << 20;

/// Call it before using rayon. The threads start no sooner, since most sessions of the server never need them.
pub fn start_pool() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()));
}

pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<thread::JoinHandle<T>> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work)
}
