//! `prowl import`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use prowl_nodes::standard_registry;
use prowl_tools::import::{Note, Request, import};

use crate::project::{Project, ProjectOption};
use crate::report::count;

#[derive(clap::Args)]
pub struct Arguments {
    /// A LimboAI .tres, or a .tscn with a Beehave tree or a BTPlayer
    file: PathBuf,
    /// The tree file to make, beside which any others go [default: each beside its source]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectOption,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<bool> {
    let project = Project::new(arguments.project.root_for(&arguments.file)?);
    let shown = |note: &Note| {
        let mut note = note.clone();
        note.place.path = project.shown(&note.place.path).into();
        note.to_string()
    };
    let output = arguments
        .output
        .as_ref()
        .map(|output| project.path_of(output))
        .transpose()?;
    let made = import(&Request {
        source: &project.path_of(&arguments.file)?,
        output: output.as_deref(),
        files: &project,
        paths: &project.paths(),
        registry: &standard_registry(),
    })
    .map_err(|refusal| anyhow!(shown(&refusal)))?;
    // All are written before any is reported, as the reader may stop, like `| head`.
    for file in &made.files {
        let path = project.shown(&file.path);
        create(Path::new(&path), &file.text).with_context(|| format!("cannot write {path}"))?;
    }
    for file in &made.files {
        writeln!(out, "wrote {}", project.shown(&file.path))?;
    }
    for tree in made
        .trees
        .iter()
        .filter(|tree| made.files.iter().all(|file| file.path != **tree))
    {
        writeln!(out, "{} is up to date", project.shown(tree))?;
    }
    writeln!(out, "{} left to do", count(made.notes.len(), "thing"))?;
    for note in &made.notes {
        writeln!(out, "{}", shown(note))?;
    }
    Ok(!made.has_errors)
}

fn create(file: &Path, text: &str) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(file)?.write_all(text.as_bytes())
}
