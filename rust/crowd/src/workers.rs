//! Threads that share a step's work with the caller.

use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A number of threads, of which the caller's is one. Any number of crowds may share them.
#[derive(Default)]
pub struct Workers {
    pool: Option<ThreadPool>,
    handles: Vec<JoinHandle<()>>,
}

impl Workers {
    /// So many `threads`, or only the caller's if no more can be started.
    pub fn new(threads: usize) -> Self {
        let mut handles = Vec::new();
        let builder = ThreadPoolBuilder::new()
            .num_threads(threads.saturating_sub(1))
            .spawn_handler(|thread| {
                let named = std::thread::Builder::new().name("Prowl crowd".into());
                handles.push(named.spawn(|| thread.run())?);
                Ok(())
            });
        let pool = (threads > 1).then(|| builder.build().ok()).flatten();
        Self { pool, handles }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        let pool = self.pool.as_ref();
        1 + pool.map_or(0, ThreadPool::current_num_threads)
    }

    /// Does every job, on as many threads as there are `tools`, each with its own.
    pub(super) fn share<Job, Tool: Send>(
        &self,
        jobs: impl Iterator<Item = Job> + Send,
        tools: &mut [Tool],
        work: impl Fn(Job, &mut Tool) + Sync,
    ) {
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let labour = |tool: &mut Tool| std::iter::from_fn(next).for_each(|job| work(job, tool));
        match (&self.pool, tools) {
            (Some(pool), [own, others @ ..]) if !others.is_empty() => {
                pool.in_place_scope(|scope| {
                    others
                        .iter_mut()
                        .for_each(|tool| scope.spawn(|_| labour(tool)));
                    labour(own);
                })
            }
            (_, tools) => tools.iter_mut().take(1).for_each(labour),
        }
    }
}

/// Waits for the threads, as the library that they run in may be unloaded next.
impl Drop for Workers {
    fn drop(&mut self) {
        self.pool = None;
        self.handles.drain(..).for_each(|handle| _ = handle.join());
    }
}
