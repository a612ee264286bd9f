//! Text on its way from one place to another.

use prowl_tree::syntax::Span;

use super::text::SourceText;

/// A member of a list, map or record, free of its indentation.
#[derive(Clone, Debug, Default)]
pub(super) struct Fragment {
    /// The comments above it.
    pub(super) leading: Vec<String>,
    pub(super) lines: Vec<String>,
    /// The comments at the end of its last line.
    pub(super) trailing: Vec<String>,
}

impl Fragment {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self {
            lines: vec![text.into()],
            ..Self::default()
        }
    }

    /// Just the text of `part`.
    pub(super) fn bare(source: &SourceText, part: Span) -> Self {
        Self {
            lines: source.lines(part),
            ..Self::default()
        }
    }

    /// The text of `part`, with the comments around it that lie in `extent`.
    pub(super) fn with_comments(source: &SourceText, part: Span, extent: Span) -> Self {
        let comments = |start, end| {
            let found = source.comments_in(Span::new(start, end)).iter();
            found
                .map(|comment| comment.of(&source.text).to_owned())
                .collect()
        };
        Self {
            leading: comments(extent.start, part.start),
            lines: source.lines(part),
            trailing: comments(part.end, extent.end),
        }
    }

    pub(super) fn has_comments(&self) -> bool {
        !(self.leading.is_empty() && self.trailing.is_empty())
    }

    pub(super) fn prefixed(mut self, prefix: &str) -> Self {
        self.lines[0].insert_str(0, prefix);
        self
    }

    /// Its lines, comments included, with `separator` after the member itself.
    pub(super) fn into_lines(mut self, separator: &str) -> Vec<String> {
        // Nothing can follow a line comment, so all but the last of them go above.
        let last = self.trailing.pop();
        self.leading.append(&mut self.trailing);
        if let Some(line) = self.lines.last_mut() {
            *line += separator;
            line.extend(last.iter().flat_map(|comment| [" ", comment]));
        }
        self.leading.append(&mut self.lines);
        self.leading
    }

    /// `[...]` with a line for each of `members`.
    pub(super) fn list(members: Vec<Self>, indent_step: &str) -> Self {
        let inner = members
            .into_iter()
            .flat_map(|member| member.into_lines(","));
        let indented = inner.map(|line| {
            if line.is_empty() {
                line
            } else {
                format!("{indent_step}{line}")
            }
        });
        let mut lines: Vec<_> = ["[".to_owned()].into_iter().chain(indented).collect();
        match lines.as_mut_slice() {
            [only] => only.push(']'),
            _ => lines.push("]".to_owned()),
        }
        Self {
            lines,
            ..Self::default()
        }
    }

    /// A list of `members` or, where only one node fits, the only one or a `Sequence` of them.
    pub(super) fn joined(mut members: Vec<Self>, is_list: bool, indent_step: &str) -> Self {
        if !is_list && members.len() == 1 {
            return members.remove(0);
        }
        let mut list = Self::list(members, indent_step);
        if let (false, Some(last)) = (is_list, list.lines.last_mut()) {
            last.push(')');
            return list.prefixed("Sequence(children: ");
        }
        list
    }
}
