//! Runs work on several threads, within the budget of cargo's jobserver.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock, mpsc};
use std::{env, thread};

use crate::locked;

/// Cargo sets this variable only for build scripts, and keeps the descriptors that it names open for them.
#[allow(unsafe_code, reason = "the jobserver is reached through inherited file descriptors")]
static JOBSERVER: LazyLock<Option<jobserver::Client>> = LazyLock::new(|| {
    env::var_os("CARGO_MAKEFLAGS")?;
    // SAFETY: the client duplicates the descriptors, after checking that they are open and are pipes.
    unsafe { jobserver::Client::from_env_ext(true) }.client.ok()
});

/// Cargo's `-j` in a build script, and otherwise the number of processors.
pub(super) fn default_threads() -> usize {
    let from_cargo = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    from_cargo.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
}

/// Has a program draw on the same budget.
pub(super) fn share_with(command: &mut Command) {
    JOBSERVER.iter().for_each(|client| client.configure(command));
}

/// What `work` makes of each item, in their order.
pub(super) fn map<T: Sync, R: Send + Sync>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    for_each(items.len(), threads, &|index| drop(results[index].set(work(&items[index]))));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Calls `work` with every number below `count`.
pub(super) fn for_each(count: usize, threads: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let drain = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && index < count
        {
            work(index);
        }
    };
    // This thread runs on the token that the build script was started with. Each other one waits for its own.
    let others = threads.min(count).saturating_sub(1);
    if others == 0 {
        return drain();
    }
    let (grant, tokens) = mpsc::channel();
    let tokens = Mutex::new(tokens);
    let broker =
        JOBSERVER.clone().and_then(|client| client.into_helper_thread(move |token| drop(grant.send(token))).ok());
    let is_rationed = broker.is_some();
    thread::scope(|scope| {
        for _ in 0..others {
            broker.iter().for_each(jobserver::HelperThread::request_token);
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                let token = is_rationed.then(|| locked(&tokens).recv());
                if matches!(token, None | Some(Ok(Ok(_)))) {
                    drain();
                }
            });
        }
        // Moved here so that it is dropped before the threads are joined, which wakes those that still wait.
        let _broker = broker;
        drain();
    });
}
