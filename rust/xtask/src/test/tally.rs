//! Counts results for the closing line of `cargo xtask test`.

use std::fmt;

use anyhow::Result;

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: Vec<String>,
}

impl Tally {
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
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for title in &self.failed {
            writeln!(formatter, "failed: {title}")?;
        }
        write!(
            formatter,
            "{} passed, {} failed",
            self.passed,
            self.failed.len()
        )
    }
}
