//! `prowl check`.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use prowl_nodes::standard_registry;
use prowl_tree::diagnostic::Severity;

use crate::project::{self, Project, ProjectOption};
use crate::report::{self, count};

#[derive(clap::Args)]
pub struct Arguments {
    /// Tree files, or folders to search for them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    project: ProjectOption,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<bool> {
    let registry = standard_registry();
    let files = project::tree_files(&arguments.paths)?;
    let mut projects = HashMap::new();
    // A subtree's problem comes up again with each tree that uses it.
    let mut shown = HashSet::new();
    let (mut errors, mut warnings) = (0, 0);
    for file in &files {
        let compiled = arguments.project.root_for(file).and_then(|root| {
            projects
                .entry(root.clone())
                .or_insert_with(|| Project::new(root))
                .compile(file, &registry)
        });
        let Ok(compiled) = compiled.inspect_err(|error| report::say(format!("error: {error:#}\n")))
        else {
            errors += 1;
            continue;
        };
        for diagnostic in compiled
            .diagnostics
            .iter()
            .filter(|diagnostic| shown.insert(diagnostic.to_string()))
        {
            report::show(diagnostic);
            match diagnostic.severity {
                Severity::Error => errors += 1,
                Severity::Warning => warnings += 1,
            }
        }
    }
    writeln!(
        out,
        "{}: {}, {}",
        count(files.len(), "tree"),
        count(errors, "error"),
        count(warnings, "warning")
    )?;
    Ok(errors == 0 && !(arguments.deny_warnings && warnings > 0))
}
