//! `prowl graph`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use prowl_core::declare::Category;
use prowl_core::nodes::standard_registry;
use prowl_core::program::{NodeId, NodeInfo};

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
    let own_file = &program.node(NodeId::ROOT).path;
    writeln!(out, "flowchart LR")?;
    for (id, node) in program
        .nodes()
        .filter(|(_, node)| !arguments.collapse || node.path == *own_file)
    {
        let edge = node
            .parent
            .map(|parent| format!("n{} --> ", parent.index()))
            .unwrap_or_default();
        writeln!(out, "    {edge}n{}{}", id.index(), shape(node))?;
    }
    Ok(true)
}

fn shape(node: &NodeInfo) -> String {
    let (open, close) = match node.declaration.category {
        Category::Composite => ("[[", "]]"),
        Category::Decorator => ("{{", "}}"),
        Category::Condition => ("([", "])"),
        Category::Action => ("[", "]"),
    };
    let name = node
        .name
        .as_ref()
        .map(|name| format!("<b>{}</b><br>", escape(name)))
        .unwrap_or_default();
    format!("{open}\"{name}{}\"{close}", escape(&node.label))
}

/// Mermaid reads a label as HTML and as Markdown, so all but the plainest punctuation becomes an entity.
fn escape(text: &str) -> String {
    let is_plain =
        |found: char| found.is_alphanumeric() || !found.is_ascii() || " ,.()=/?'".contains(found);
    let escaped = |found| {
        if is_plain(found) {
            String::from(found)
        } else {
            format!("#{};", u32::from(found))
        }
    };
    report::printable(text).chars().map(escaped).collect()
}
