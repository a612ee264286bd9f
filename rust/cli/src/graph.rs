//! `prowl graph`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use prowl_nodes::standard_registry;
use prowl_tools::draw::flowchart;

use crate::project::{Project, ProjectOption};
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The tree file
    tree: PathBuf,
    /// Draw each subtree as one box
    #[arg(long)]
    collapse: bool,
    #[command(flatten)]
    project: ProjectOption,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<bool> {
    let project = Project::new(arguments.project.root_for(&arguments.tree)?);
    let program = report::program(project.compile(&arguments.tree, &standard_registry())?)?;
    write!(out, "{}", flowchart(&program, arguments.collapse))?;
    Ok(true)
}
