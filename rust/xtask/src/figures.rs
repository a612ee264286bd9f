//! Arithmetic for the results of benchmarks.

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

/// To three decimal places.
pub fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
