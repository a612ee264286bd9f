//! `cargo xtask bench`. Times drift between runs, so each figure is a ratio within one run.

mod crowd;
mod decide;
mod exported;
mod growth;
mod guards;
mod npcs;
mod runs;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

#[derive(clap::Args)]
pub struct Arguments {
    /// Which benchmark
    name: Name,
    /// End with the results as one line of JSON
    #[arg(long)]
    json: bool,
    /// How many agents
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(100..))]
    agents: u32,
    /// How many guards, for that benchmark
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(8..))]
    guards: u32,
    /// How many NPCs, for that benchmark
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(8..))]
    npcs: u32,
    /// How often each contender runs, in turn with the others. The median counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also measure LimboAI, from its addons/limboai folder
    #[arg(long, value_name = "FOLDER")]
    limboai: Option<PathBuf>,
    /// Also measure Beehave, from its addons/beehave folder, with at most 1,000 agents
    #[arg(long, value_name = "FOLDER")]
    beehave: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// Five prioritised branches, through BehaviourTree nodes
    Decide,
    /// The same, with a GDScript action running on every tick
    Script,
    /// The same in plain Rust
    Core,
    /// An NpcCrowd3D against bodies with navigation agents, and at ten times the size
    Crowd,
    /// One change, or a few hunters, in buildings of 20 to 2,000 rooms
    Growth,
    /// Guards who patrol, sense and chase, against their bodies' physics, and at ten times the size
    Guards,
    /// Whole frames of bodies that patrol, see, hear and chase, against the same in GDScript
    Npcs,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let results: Value = match arguments.name {
        Name::Decide => decide::in_godot(arguments, &["quiet", "busy", "bulk"]),
        Name::Script => decide::in_godot(arguments, &["script"]),
        Name::Core => decide::in_rust(arguments),
        Name::Crowd => crowd::run(arguments),
        Name::Growth => growth::run(arguments),
        Name::Guards => guards::run(arguments),
        Name::Npcs => npcs::run(arguments),
    }?;
    if arguments.json {
        println!("{results}")
    } else {
        println!("{results:#}")
    }
    Ok(())
}
