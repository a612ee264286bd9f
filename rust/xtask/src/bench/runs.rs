//! What one contender gave, over the rounds.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::figures;

/// The runs of one contender.
#[derive(Default)]
pub struct Runs(pub Vec<Value>);

impl Runs {
    pub fn values(&self, figure: &str) -> impl Iterator<Item = f64> {
        self.0.iter().filter_map(move |run| run[figure].as_f64())
    }

    pub fn median(&self, figure: &str) -> Result<f64> {
        figures::median(self.values(figure))
            .with_context(|| format!("the benchmark gave no {figure}"))
    }
}

/// Null if it is not a number, as when memory cannot be measured.
pub fn rounded(number: f64) -> Value {
    figures::rounded(number).into()
}
