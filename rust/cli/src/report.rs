//! Telling the user about problems.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use prowl_core::compile::Compiled;
use prowl_core::diagnostic::{Diagnostic, Severity, Source};
use prowl_core::program::Program;
use prowl_core::syntax::{self, SyntaxError};

/// Prints a problem with its excerpt, on standard error.
pub fn show(diagnostic: &Diagnostic) {
    let coloured =
        io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    // There is nowhere left to say that this failed.
    let _ = writeln!(io::stderr(), "{}\n", diagnostic.render(coloured));
}

pub fn show_errors(source: &Source, errors: impl IntoIterator<Item = SyntaxError>) {
    for error in errors {
        show(&source.diagnose(Severity::Error, error.span, error.message));
    }
}

/// The text in `bytes`, or `None` once it has been shown why there is none.
pub fn decode(file: &Path, bytes: &[u8]) -> Option<Source> {
    let source = |text| Source::new(&file.display().to_string(), text);
    syntax::decode(bytes)
        .map(source)
        .map_err(|(text, error)| show_errors(&source(text), [error]))
        .ok()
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

/// A user's text on one line, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
