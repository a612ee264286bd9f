//! Counts results for the closing line of `cargo xtask test` and `lint`.

use std::process::ExitCode;

use anyhow::Result;

/// A title, and what tests it on a `T`.
pub type Check<T> = (&'static str, fn(&T) -> Result<()>);

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: Vec<String>,
}

impl Tally {
    /// Runs the checks whose titles hold one of `filters`, or all of them if there is none.
    pub fn run_chosen<T: ?Sized>(&mut self, checks: &[Check<T>], filters: &[String], subject: &T) {
        for (title, check) in checks {
            if filters.is_empty() || filters.iter().any(|filter| title.contains(filter)) {
                self.record(title, check(subject));
            }
        }
    }

    pub fn record(&mut self, title: &str, result: Result<()>) {
        match result {
            Ok(()) => {
                println!("ok    {title}");
                self.passed += 1;
            }
            Err(error) => {
                println!("FAIL  {title}");
                for line in format!("{error:#}").lines() {
                    println!("      {line}");
                }
                self.failed.push(title.to_owned());
            }
        }
    }

    /// Records something that is no test itself, and so counts only if it went wrong.
    pub fn record_fault(&mut self, title: &str, result: Result<()>) {
        if result.is_err() {
            self.record(title, result);
        }
    }

    /// Prints the closing line. A run in which nothing ran has failed.
    pub fn conclude(self) -> ExitCode {
        for title in &self.failed {
            println!("failed: {title}");
        }
        println!("{} passed, {} failed", self.passed, self.failed.len());
        ExitCode::from(u8::from(self.passed == 0 || !self.failed.is_empty()))
    }
}
