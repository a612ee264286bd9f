//! `prowl run`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use prowl_tools::run::{self, Scenario};
use prowl_tree::diagnostic::Source;

use crate::project::{self, Project, ProjectOption};
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The tree file
    tree: PathBuf,
    /// A file of inputs, results and expectations
    scenario: Option<PathBuf>,
    /// How long to run, in place of the scenario's own time
    #[arg(long)]
    seconds: Option<f64>,
    /// The seed of the tree's random choices, in place of the scenario's own
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    project: ProjectOption,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<bool> {
    let project = Project::new(arguments.project.root_for(&arguments.tree)?);
    let program = report::program(project.compile(&arguments.tree, &run::registry())?)?;
    let source = match &arguments.scenario {
        Some(file) => report::decode(file, &project::read(file)?)?,
        None => Source::new("", "Scenario()".to_owned()),
    };
    let mut scenario = Scenario::parse(&source.text, &program).map_err(|errors| {
        report::show_errors(&source, errors);
        anyhow!("the scenario has errors")
    })?;
    scenario.seconds = arguments.seconds.unwrap_or(scenario.seconds);
    scenario.seed = arguments.seed.unwrap_or(scenario.seed);
    let shown_path = |path: &str| project.shown(path);
    let verdict = run::play(program, &scenario, &project, &shown_path, out)?;
    let all_well = verdict.problems.is_empty() && !verdict.has_errors;
    report::show_errors(&source, verdict.problems);
    Ok(all_well)
}
