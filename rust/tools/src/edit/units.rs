//! Whether a file's lengths are metres in 2D too.

use super::draft::{Draft, drop_field, put_field};
use super::fragment::Fragment;
use super::{Document, Outcome};

impl Document {
    /// Whether it says `units: Metres`.
    pub fn is_in_metres(&self) -> bool {
        let tree = self.tree().ok().and_then(|tree| tree.as_record());
        tree.is_some_and(|tree| tree.field("units").is_some())
    }
}

impl Draft {
    pub(super) fn set_units(&mut self, are_metres: bool) -> Outcome {
        let (source, tree) = (self.document.source()?, self.document.tree()?);
        let later = ["blackboard", "private", "root"];
        self.commit(match are_metres {
            true => put_field(source, tree, "units", Fragment::new("Metres"), &later),
            false => drop_field(source, tree, "units"),
        })
    }
}
