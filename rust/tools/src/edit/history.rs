//! Every version that a text has had, kept as the splices between them.

/// One version in a [`History`]. The first is 0.
pub type Revision = usize;

/// How a revision differs from the one that it was made from.
#[derive(Debug)]
struct Change {
    parent: Revision,
    /// In bytes.
    start: usize,
    removed: String,
    inserted: String,
}

/// Nothing is forgotten, so an undo stack elsewhere need only hold revisions, and may merge them.
#[derive(Debug)]
pub struct History {
    text: String,
    current: Revision,
    /// The change that made each revision after the first.
    changes: Vec<Change>,
}

impl History {
    /// Starts at revision 0.
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            current: 0,
            changes: Vec::new(),
        }
    }

    /// The revision that it is at.
    pub fn current(&self) -> Revision {
        self.current
    }

    /// Moves on to a new revision with that text, unless it is the same.
    pub fn record(&mut self, text: &str) {
        if text == self.text {
            return;
        }
        let start = shared_bytes(self.text.chars(), text.chars());
        let (old, new) = (&self.text[start..], &text[start..]);
        let tail = shared_bytes(old.chars().rev(), new.chars().rev());
        self.changes.push(Change {
            parent: self.current,
            start,
            removed: old[..old.len() - tail].to_owned(),
            inserted: new[..new.len() - tail].to_owned(),
        });
        self.current = self.changes.len();
        text.clone_into(&mut self.text);
    }

    /// Undoes and redoes its way to `revision`, and gives the text there, if there is one.
    pub fn go_to(&mut self, revision: Revision) -> Option<&str> {
        if revision > self.changes.len() {
            return None;
        }
        let (mut meeting, mut redo) = (revision, Vec::new());
        while self.current != meeting {
            if self.current > meeting {
                let undone = &self.changes[self.current - 1];
                let place = undone.start..undone.start + undone.inserted.len();
                self.text.replace_range(place, &undone.removed);
                self.current = undone.parent;
            } else {
                redo.push(&self.changes[meeting - 1]);
                meeting = self.changes[meeting - 1].parent;
            }
        }
        for change in redo.into_iter().rev() {
            let place = change.start..change.start + change.removed.len();
            self.text.replace_range(place, &change.inserted);
        }
        self.current = revision;
        Some(&self.text)
    }
}

/// The length of what both start with.
fn shared_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    let shared = one.zip(other).take_while(|(a, b)| a == b);
    shared.map(|(same, _)| same.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_revision_can_be_reached_from_any_other() {
        let texts = ["größe", "grüße", "grüße 敵", "aaa", "aa"];
        let mut history = History::new(texts[0]);
        texts[1..3].iter().for_each(|text| history.record(text));
        history.go_to(1);
        texts[3..].iter().for_each(|text| history.record(text));
        for revision in [2, 4, 0, 3, 2, 1] {
            assert_eq!(history.go_to(revision), Some(texts[revision]));
        }
        assert_eq!(history.go_to(5), None);
    }
}
