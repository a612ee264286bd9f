//! Telling the user about problems.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use prowl_tree::compile::Compiled;
use prowl_tree::diagnostic::{Diagnostic, Severity, Source};
use prowl_tree::runtime::Program;
use prowl_tree::syntax::{self, SyntaxError};

/// Prints a problem with its excerpt on standard error, in colour if that is wanted.
pub fn show(diagnostic: &Diagnostic) {
    say(format_args!("{}\n", diagnostic.render(true)));
}

/// Prints a line on standard error. `eprintln!` would panic if its reader had gone.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn show_errors(source: &Source, errors: impl IntoIterator<Item = SyntaxError>) {
    for error in errors {
        show(&source.diagnose(Severity::Error, error.span, error.message));
    }
}

/// The text in `bytes`. If there is none, it shows why.
pub fn decode(file: &Path, bytes: &[u8]) -> Result<Source> {
    let source = |text| Source::new(&file.display().to_string(), text);
    syntax::decode(bytes).map(source).map_err(|(text, error)| {
        show_errors(&source(text), [error]);
        anyhow!("the file cannot be read as text")
    })
}

/// Shows the tree's problems, and gives its program if it has one.
pub fn program(compiled: Compiled) -> Result<Arc<Program>> {
    compiled.diagnostics.iter().for_each(show);
    compiled.program.context("the tree has errors")
}

/// "1 tree" or "2 trees".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
