//! The "growth" workloads: whether a local change has a local cost, and whether any frame spikes.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Arguments;
use super::exported::{self, Exported};
use super::runs::{Runs, rounded};
use crate::godot::Godot;

/// The rooms of a building, and how many there are of what the workload counts.
type Size = (u32, u32);

const HUNTERS: [Size; 4] = [(100, 1), (100, 10), (100, 100), (1000, 10)];

const fn buildings(count: u32) -> [Size; 3] {
    [(20, count), (200, count), (2000, count)]
}

/// Each row's name, the workload that makes it, what that counts, and its sizes.
const ROWS: [(&str, &str, &str, &[Size]); 8] = [
    ("stalkers", "stalkers", "hunters", &HUNTERS),
    ("searchers", "searchers", "hunters", &HUNTERS),
    ("streaming", "stream", "hunters", &buildings(10)),
    ("moving_door", "door", "doors", &buildings(1)),
    ("moving_region", "region", "members", &buildings(0)),
    (
        "moving_region_with_crowd",
        "region",
        "members",
        &buildings(10),
    ),
    ("warnings", "warnings", "calls", &buildings(2)),
    (
        "sensors",
        "sensors",
        "targets",
        &[(20, 10), (20, 100), (20, 1000)],
    ),
];

const FIGURES: [&str; 6] = [
    "mean_ms",
    "worst_ms",
    "quiet_mean_ms",
    "quiet_worst_ms",
    "first_ms",
    "again_ms",
];

pub fn run(arguments: &Arguments) -> Result<Value> {
    let exported = Exported::with_prowl(exported::benchmark_project(&Godot::find()?, "growth")?)?;
    let mut results = Map::new();
    for (name, workload, counted, sizes) in ROWS {
        let mut runs = Vec::from_iter(sizes.iter().map(|_| Runs::default()));
        for _ in 0..arguments.rounds {
            for ((rooms, count), runs) in sizes.iter().zip(&mut runs) {
                let run = exported.run(&[workload, &rooms.to_string(), &count.to_string()])?;
                eprintln!("{name}, {rooms} rooms, {count} {counted}: {run}");
                runs.0.push(run);
            }
        }
        let cells = sizes
            .iter()
            .zip(&runs)
            .map(|(&size, runs)| describe(size, counted, runs));
        results.insert(name.to_owned(), cells.collect());
    }
    Ok(results.into())
}

fn describe((rooms, count): Size, counted: &str, runs: &Runs) -> Value {
    let mut cell = json!({ "rooms": rooms, counted: count });
    let median = |figure| runs.median(figure).ok();
    for figure in FIGURES {
        if let Some(median) = median(figure) {
            cell[figure] = rounded(median);
        }
    }
    match (
        median("mean_ms"),
        median("worst_ms"),
        median("quiet_mean_ms"),
    ) {
        (Some(mean), _, Some(quiet)) => cell["added_ms"] = rounded(mean - quiet),
        (Some(mean), Some(worst), None) => cell["worst_over_mean"] = rounded(worst / mean),
        _ => {}
    }
    cell
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_set_against_the_quiet_frames_and_a_spike_against_the_mean() {
        let cell = |run| describe((20, 10), "hunters", &Runs(vec![run]));
        let changing = cell(json!({"mean_ms": 3, "worst_ms": 9, "quiet_mean_ms": 1}));
        assert_eq!(
            (&changing["added_ms"], &changing["hunters"]),
            (&json!(2.0), &json!(10))
        );
        assert_eq!(
            cell(json!({"mean_ms": 3, "worst_ms": 9}))["worst_over_mean"],
            3.0
        );
    }
}
