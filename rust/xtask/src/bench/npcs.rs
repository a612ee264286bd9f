//! The "npcs" workload: whole frames of guards, against the same written in GDScript.

use anyhow::Result;
use serde_json::{Value, json};

use super::Arguments;
use super::exported::{self, Exported};
use super::runs::{Runs, rounded};
use crate::godot::Godot;

pub fn run(arguments: &Arguments) -> Result<Value> {
    let exported = Exported::with_prowl(exported::benchmark_project(&Godot::find()?, "npcs")?)?;
    let mut runs: [Runs; 2] = Default::default();
    for _ in 0..arguments.rounds {
        for (name, runs) in ["prowl", "stock"].into_iter().zip(&mut runs) {
            let run = exported.run(&[name, &arguments.npcs.to_string()])?;
            eprintln!("{name}: {run}");
            runs.0.push(run);
        }
    }
    summarise(arguments.npcs, &runs)
}

fn summarise(count: u32, [prowl, stock]: &[Runs; 2]) -> Result<Value> {
    let frame_ms = prowl.median("frame_ms")?;
    let mut summary = json!({
        "npcs": count,
        "speedup": rounded(stock.median("frame_ms")? / frame_ms),
        "p99_ratio": rounded(prowl.median("p99_ms")? / frame_ms),
    });
    for (prefix, runs) in [("", prowl), ("stock_", stock)] {
        for figure in [
            "frame_ms",
            "p99_ms",
            "mean_speed",
            "sightings",
            "noises_heard",
        ] {
            summary[format!("{prefix}{figure}")] = rounded(runs.median(figure)?);
        }
    }
    Ok(summary)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_frames_are_set_against_the_scripts() {
        let runs = |frame_ms: f64| {
            Runs(vec![json!({
                "frame_ms": frame_ms, "p99_ms": 6, "mean_speed": 1, "sightings": 1, "noises_heard": 1,
            })])
        };
        let summary = summarise(500, &[runs(4.0), runs(10.0)]).unwrap();
        let figures = ["frame_ms", "stock_frame_ms", "speedup", "p99_ratio"];
        assert_eq!(
            figures.map(|name| summary[name].as_f64().unwrap()),
            [4.0, 10.0, 2.5, 1.5]
        );
    }
}
