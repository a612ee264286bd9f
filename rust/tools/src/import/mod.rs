//! Turns LimboAI's and Beehave's trees into tree files that behave as those did.
//!
//! It reads Godot's text files itself, so neither the engine nor the peer need be there.

mod beehave;
mod draft;
mod godot;
mod job;
mod limbo;
mod note;
mod scripts;

use std::collections::HashMap;

use godot::{Project, Scene};
pub use job::NewFile;
use job::{Job, SUFFIX};
pub use note::{Note, Place};
use prowl_tree::compile::{Files, Registry, compile_bytes};
use prowl_tree::diagnostic::Severity;
use scripts::{Peer, uses_of_old_classes};

/// What to import.
pub struct Request<'a> {
    /// The `.tres` or `.tscn` file.
    pub source: &'a str,
    /// The path of its tree, beside which any other files go. Without one, each goes beside its source.
    pub output: Option<&'a str>,
    /// Reads the project.
    pub files: &'a dyn Files,
    /// Every file in the project, for finding them by uid and class name.
    pub paths: &'a [String],
    /// For checking the result.
    pub registry: &'a Registry,
}

/// The result of an import. Nothing has been written yet.
#[derive(Debug)]
pub struct Import {
    /// The paths of the trees, without their subtrees. There is at least one.
    pub trees: Vec<String>,
    /// What to write. A file that is there already, with the same text, is not among them.
    pub files: Vec<NewFile>,
    /// What is left for the user, by file and line.
    pub notes: Vec<Note>,
    /// Whether one of the notes is an error that stops a tree from running.
    pub has_errors: bool,
}

/// Converts every tree in a file, or says why it cannot.
pub fn import(request: &Request<'_>) -> Result<Import, Note> {
    let start = Place::new(request.source, 1);
    if let Some(output) = request.output.filter(|output| !output.ends_with(SUFFIX)) {
        return Err(start.note(format!(
            "Godot would not load {output} as a tree; end its name with {SUFFIX}"
        )));
    }
    let mut job = Job::new(Project::new(request.files, request.paths), request.output);
    let file = job.project.resource(request.source, &start)?;
    let (mut limbo, mut peer) = (limbo::Trees::default(), Peer::LimboAi);
    if file.is_scene() {
        let scene = Scene::read(&job.project, &file)?;
        limbo.import_players(&mut job, &scene)?;
        if job.trees.is_empty() {
            peer = Peer::Beehave;
        }
        beehave::import(&mut job, &scene, request.source)?;
        if job.trees.is_empty() {
            let problem = job.notes.pop_first().or(scene.nodes[0].problem.clone());
            return Err(problem.unwrap_or(
                start.note("this scene has no BeehaveTree, and no BTPlayer with a tree"),
            ));
        }
    } else {
        limbo.import(&mut job, &Project::main_of(&file)?, "")?;
    }
    job.notes.extend(uses_of_old_classes(&job.project, peer));
    let has_errors = check(&mut job, request);
    Ok(Import {
        trees: job.trees,
        files: job.files,
        notes: job.notes.into_iter().collect(),
        has_errors,
    })
}

/// Notes what `prowl check` will say, and gives whether that is an error.
fn check(job: &mut Job<'_>, request: &Request<'_>) -> bool {
    let files = AsWritten(
        job.files
            .iter()
            .map(|file| (&*file.path, &*file.text))
            .collect(),
        request.files,
    );
    let mut has_errors = false;
    for path in &job.trees {
        let bytes = files.read(path).unwrap_or_default();
        for found in compile_bytes(path, &bytes, request.registry, &files).diagnostics {
            has_errors |= found.severity == Severity::Error;
            job.notes.insert(
                Place::new(&found.path, found.line)
                    .note(format!("{}: {}", found.severity, found.message)),
            );
        }
    }
    has_errors
}

/// A project, with the new files in it.
struct AsWritten<'a>(HashMap<&'a str, &'a str>, &'a dyn Files);

impl Files for AsWritten<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0
            .get(path)
            .map_or_else(|| self.1.read(path), |text| Ok(text.as_bytes().into()))
    }

    fn script(&self, path: &str) -> Result<Option<String>, String> {
        self.0
            .get(path)
            .map_or_else(|| self.1.script(path), |text| Ok(Some((*text).to_owned())))
    }
}

#[cfg(test)]
mod tests;
