//! What the user is told, and where it applies.

use std::fmt;
use std::sync::Arc;

use crate::printable;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The file.
    pub path: Arc<str>,
    /// Counted from 1.
    pub line: usize,
}

impl Place {
    pub(super) fn new(path: &str, line: usize) -> Self {
        Self {
            path: path.into(),
            line,
        }
    }

    pub(super) fn note(&self, message: impl AsRef<str>) -> Note {
        Note {
            place: self.clone(),
            message: printable(message.as_ref()),
        }
    }
}

/// Something that is left for the user, or the reason for a refusal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// Where it applies.
    pub place: Place,
    /// What to do, on one line.
    pub message: String,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}: {}",
            printable(&self.place.path),
            self.place.line,
            self.message
        )
    }
}

pub(super) type Outcome<T> = Result<T, Note>;
