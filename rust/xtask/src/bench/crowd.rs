//! The "crowd" workload: an `NpcCrowd3D` against bodies with navigation agents, and against itself
//! at ten times the size and in a building.

use anyhow::Result;
use serde_json::{Value, json};

use super::Arguments;
use super::exported::{self, Exported};
use super::runs::{Runs, rounded};
use crate::godot::Godot;

/// Metres along the edge of the baseline's arena.
const SIDE: f64 = 100.0;
/// How many times more members, and more ground, the large crowd has.
const SCALE: u32 = 10;

pub fn run(arguments: &Arguments) -> Result<Value> {
    let exported = Exported::with_prowl(exported::benchmark_project(&Godot::find()?, "crowd")?)?;
    let agents = arguments.agents;
    // The contender, its agents, the arena's side, its threads, where 0 is the default, and its level.
    let contenders = [
        ("prowl", agents, SIDE, 0, "arena"),
        ("prowl", agents, SIDE, 1, "arena"),
        (
            "prowl",
            agents * SCALE,
            SIDE * f64::from(SCALE).sqrt(),
            0,
            "arena",
        ),
        ("stock", agents, SIDE, 0, "arena"),
        ("prowl", agents, SIDE, 0, "building"),
    ];
    let mut runs: [Runs; 5] = Default::default();
    for _ in 0..arguments.rounds {
        for ((name, agents, side, threads, level), runs) in contenders.iter().zip(&mut runs) {
            let run = exported.run(&[
                name,
                &agents.to_string(),
                &side.to_string(),
                &threads.to_string(),
                level,
            ])?;
            eprintln!("{name}: {run}");
            runs.0.push(run);
        }
    }
    let [prowl, one_thread, large, stock, building] = runs;
    summarise(&prowl, &one_thread, &large, &stock, &building)
}

fn summarise(
    prowl: &Runs,
    one_thread: &Runs,
    large: &Runs,
    stock: &Runs,
    building: &Runs,
) -> Result<Value> {
    let ratio = |over: &Runs, under: &Runs, figure| {
        anyhow::Ok(rounded(over.median(figure)? / under.median(figure)?))
    };
    let mut summary = describe(prowl)?;
    summary["one_thread_frame_ms"] = rounded(one_thread.median("frame_ms")?);
    summary["stock_frame_ms"] = rounded(stock.median("frame_ms")?);
    summary["stock_mean_speed"] = rounded(stock.median("mean_speed")?);
    summary["times_faster"] = ratio(stock, prowl, "frame_ms")?;
    summary["speed_ratio"] = ratio(prowl, stock, "mean_speed")?;
    summary["large"] = describe(large)?;
    summary["large"]["time_ratio"] = ratio(large, prowl, "frame_ms")?;
    summary["large"]["memory_ratio"] = ratio(large, prowl, "bytes")?;
    summary["building"] = describe(building)?;
    summary["building"]["time_ratio"] = ratio(building, prowl, "frame_ms")?;
    Ok(summary)
}

fn describe(runs: &Runs) -> Result<Value> {
    let agents = runs.median("agents")?;
    let mut summary = json!({
        "agents": agents as u64,
        "bytes": runs.median("bytes")? as i64,
        "p99_ratio": rounded(runs.median("p99_ms")? / runs.median("frame_ms")?),
        "sight_answers_per_member_per_second": rounded(runs.median("sight_answers_per_second")? / agents),
        // The worst run counts.
        "off_navmesh": runs.values("off_navmesh").map(|count| count as u64).max(),
    });
    for figure in [
        "frame_ms",
        "p99_ms",
        "mean_speed",
        "rays_per_second",
        "path_searches_per_second",
        "blows_per_second",
        "save_bytes",
        "save_ms",
        "load_ms",
    ] {
        summary[figure] = rounded(runs.median(figure)?);
    }
    Ok(summary)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(agents: u32, frames_ms: &[f64], mean_speed: f64) -> Runs {
        let run = |(index, &frame_ms): (usize, &f64)| {
            json!({
                "agents": agents, "frame_ms": frame_ms, "p99_ms": frame_ms * 1.5, "bytes": agents * 900,
                "mean_speed": mean_speed, "off_navmesh": index, "sight_answers_per_second": agents * 5,
                "rays_per_second": 1, "path_searches_per_second": 1, "blows_per_second": 1, "save_bytes": 1, "save_ms": 1, "load_ms": 1,
            })
        };
        Runs(frames_ms.iter().enumerate().map(run).collect())
    }

    #[test]
    fn ratios_come_from_medians_and_strays_from_the_worst_run() {
        let (prowl, large) = (runs(100, &[9.0, 2.0, 1.0], 2.4), runs(1000, &[22.0], 2.4));
        let (stock, building) = (runs(100, &[300.0], 3.0), runs(100, &[2.5], 2.0));
        let summary = summarise(&prowl, &prowl, &large, &stock, &building).unwrap();
        assert_eq!(summary["building"]["time_ratio"], 1.25);
        let figures = [
            "frame_ms",
            "stock_frame_ms",
            "p99_ms",
            "times_faster",
            "speed_ratio",
            "sight_answers_per_member_per_second",
            "off_navmesh",
        ];
        assert_eq!(
            figures.map(|figure| summary[figure].as_f64().unwrap()),
            [2.0, 300.0, 3.0, 150.0, 0.8, 5.0, 2.0]
        );
        assert_eq!(
            [
                &summary["large"]["time_ratio"],
                &summary["large"]["memory_ratio"]
            ],
            [11.0, 10.0]
        );
    }
}
