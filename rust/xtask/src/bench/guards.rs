//! The "guards" workload: what thinking and sensing cost, against the physics of the same bodies.

use anyhow::Result;
use serde_json::{Value, json};

use super::Arguments;
use super::exported::{self, Exported};
use super::runs::{Runs, rounded};
use crate::godot::Godot;

/// How many times more guards, and more ground, the large level has.
const SCALE: u32 = 10;

pub fn run(arguments: &Arguments) -> Result<Value> {
    let exported = Exported::with_prowl(exported::benchmark_project(&Godot::find()?, "guards")?)?;
    let count = arguments.guards;
    let workloads = [
        ("guards", count),
        ("guards", count.saturating_mul(SCALE)),
        ("far", count),
        ("battle", count),
        ("bare", count),
        ("clutter", 0),
        ("clutter", 10_000),
    ];
    let mut runs: [Runs; 7] = Default::default();
    for _ in 0..arguments.rounds {
        for ((name, count), runs) in workloads.iter().zip(&mut runs) {
            let run = exported.run(&[name, &count.to_string()])?;
            eprintln!("{name}: {run}");
            runs.0.push(run);
        }
    }
    let [guards @ .., empty, cluttered] = &runs;
    let mut summary = summarise(guards)?;
    summary["other_nodes_ratio"] =
        rounded(cluttered.median("senses_ms")? / empty.median("senses_ms")?);
    Ok(summary)
}

fn mind_ms(runs: &Runs) -> Result<f64> {
    Ok(runs.median("trees_ms")? + runs.median("senses_ms")?)
}

fn physics_ms(runs: &Runs) -> Result<f64> {
    Ok(runs.median("bodies_ms")? + runs.median("engine_ms")?)
}

fn summarise([usual, large, far, battle, bare]: &[Runs; 5]) -> Result<Value> {
    let mut summary = describe(usual)?;
    summary["bare_physics_ms"] = rounded(physics_ms(bare)?);
    summary["share_of_bare_physics"] = rounded(mind_ms(usual)? / physics_ms(bare)?);
    summary["far_targets_ratio"] = rounded(far.median("senses_ms")? / usual.median("senses_ms")?);
    summary["battle"] = describe(battle)?;
    summary["large"] = describe(large)?;
    summary["large"]["time_ratio"] = rounded(mind_ms(large)? / mind_ms(usual)?);
    Ok(summary)
}

fn describe(runs: &Runs) -> Result<Value> {
    let mut summary = json!({
        "mind_ms": rounded(mind_ms(runs)?),
        "physics_ms": rounded(physics_ms(runs)?),
        "share_of_physics": rounded(mind_ms(runs)? / physics_ms(runs)?),
    });
    for figure in ["trees_ms", "senses_ms", "p99_ms", "mean_speed"] {
        summary[figure] = rounded(runs.median(figure)?);
    }
    for count in ["guards", "roused", "sightings", "noises_heard"] {
        summary[count] = (runs.median(count)? as u64).into();
    }
    Ok(summary)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinking_and_sensing_are_set_against_the_bodies_and_the_engine() {
        let runs = |senses_ms: f64, bodies_ms: f64| {
            Runs(vec![json!({
                "trees_ms": 1, "senses_ms": senses_ms, "bodies_ms": bodies_ms, "engine_ms": 2, "p99_ms": 1,
                "mean_speed": 1, "guards": 1, "roused": 1, "sightings": 1, "noises_heard": 1,
            })])
        };
        let all = [
            runs(1.0, 8.0),
            runs(21.0, 1.0),
            runs(1.5, 1.0),
            runs(4.0, 8.0),
            runs(0.0, 6.0),
        ];
        let summary = summarise(&all).unwrap();
        let figures = [
            "/share_of_physics",
            "/share_of_bare_physics",
            "/far_targets_ratio",
            "/battle/share_of_physics",
            "/large/time_ratio",
        ];
        let figures = figures.map(|figure| summary.pointer(figure).unwrap().as_f64().unwrap());
        assert_eq!(figures, [0.2, 0.25, 1.5, 0.5, 11.0]);
    }
}
