//! The "decide" workload, in Godot and in plain Rust.

use std::fs;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Arguments;
use super::exported::{self, Exported};
use crate::figures::{median, rounded};
use crate::godot::Godot;
use crate::project::Project;
use crate::{files, process, workspace};

const FIGURES: [&str; 7] = [
    "agents",
    "tick_ns",
    "write_ns",
    "write_and_tick_ns",
    "spawn_us",
    "bytes",
    "laps",
];
const BEEHAVE_MOST_AGENTS: u32 = 1000;
const BEEHAVE_AUTOLOADS: &str = r#"
[autoload]

BeehaveGlobalMetrics="*res://addons/beehave/metrics/beehave_global_metrics.gd"
BeehaveGlobalDebugger="*res://addons/beehave/debug/global_debugger.gd"
"#;

pub fn in_godot(arguments: &Arguments, loads: &[&str]) -> Result<Value> {
    let godot = Godot::find()?;
    let mut contenders = vec![(
        "prowl",
        Exported::with_prowl(project_for(&godot, "prowl")?)?,
    )];
    if !loads.contains(&"script") {
        contenders.push(("fsm", Exported::as_it_is(project_for(&godot, "fsm")?)?));
    }
    if let Some(addon) = &arguments.limboai {
        contenders.push((
            "limboai",
            Exported::with_peer(project_for(&godot, "limboai")?, "limboai", addon)?,
        ));
    }
    if let Some(addon) = arguments
        .beehave
        .as_ref()
        .filter(|_| !loads.contains(&"script"))
    {
        let project = project_for(&godot, "beehave")?;
        project.add_settings(BEEHAVE_AUTOLOADS)?;
        contenders.push(("beehave", Exported::with_peer(project, "beehave", addon)?));
    }
    let mut runs = Vec::new();
    for load in (0..arguments.rounds).flat_map(|_| loads) {
        for (name, exported) in &contenders {
            let agents = if *name == "beehave" {
                arguments.agents.min(BEEHAVE_MOST_AGENTS)
            } else {
                arguments.agents
            };
            let has_variant = *name == "prowl" && *load != "script";
            for name in [*name]
                .into_iter()
                .chain(has_variant.then_some("prowl_boards"))
            {
                let run = exported.run(&[name, &agents.to_string(), load])?;
                eprintln!("{run}");
                runs.push(run);
            }
        }
    }
    Ok(summarise(&runs))
}

pub fn in_rust(arguments: &Arguments) -> Result<Value> {
    let mut cargo = workspace::cargo("bench --package prowl-tree --bench decide --");
    cargo.args([arguments.agents, arguments.rounds].map(|number| number.to_string()));
    let output = process::stdout(&mut cargo)?;
    Ok(summarise(&process::json_objects(&output)))
}

/// The project without the other contenders' files, which need their own addons.
fn project_for(godot: &Godot, contender: &str) -> Result<Project> {
    let project = exported::benchmark_project(godot, "decide")?;
    for path in files::list(&project.folder)? {
        let name = files::slashed(&path);
        let owner = name
            .strip_prefix("contenders/")
            .or(name.ends_with(".bt.ron").then_some("prowl"));
        if owner.is_some_and(|owner| !owner.starts_with(contender)) {
            fs::remove_file(project.folder.join(path))?;
        }
    }
    Ok(project)
}

/// For each load and contender, the medians of its runs, and each of those over Prowl's.
fn summarise(runs: &[Value]) -> Value {
    let median_of = |load: &Value, contender: &Value, figure: &str| {
        let own = runs
            .iter()
            .filter(|run| run["load"] == *load && run["contender"] == *contender);
        let value = |run: &Value| match figure {
            "write_and_tick_ns" => Some(run["write_ns"].as_f64()? + run["tick_ns"].as_f64()?),
            _ => run[figure].as_f64(),
        };
        median(own.filter_map(value))
    };
    let mut summary = json!({});
    for run in runs {
        let (load, contender) = (&run["load"], &run["contender"]);
        let (mut figures, mut ratios) = (Map::new(), Map::new());
        for figure in FIGURES {
            let Some(own) = median_of(load, contender, figure) else {
                continue;
            };
            figures.insert(figure.into(), rounded(own).into());
            if let Some(prowls) = median_of(load, &json!("prowl"), figure) {
                ratios.insert(figure.into(), rounded(own / prowls).into());
            }
        }
        if contender != "prowl" {
            figures.insert("over_prowl".into(), ratios.into());
        }
        summary[load.as_str().unwrap_or_default()][contender.as_str().unwrap_or_default()] =
            figures.into();
    }
    summary
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_are_compared_with_prowls() {
        let run = |contender, tick_ns| json!({"load": "busy", "contender": contender, "tick_ns": tick_ns});
        let summary = summarise(&[
            run("prowl", 9),
            run("fsm", 30),
            run("prowl", 2),
            run("prowl", 3),
        ]);
        assert_eq!(
            summary,
            json!({"busy": {"prowl": {"tick_ns": 3.0}, "fsm": {"tick_ns": 30.0, "over_prowl": {"tick_ns": 10.0}}}})
        );
    }
}
