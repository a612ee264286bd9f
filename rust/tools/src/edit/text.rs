//! Lines, indentation and comments in a parsed text.

use prowl_tree::syntax::{self, Item, ItemKind, Span, SyntaxError};

const BREAKS: [char; 2] = ['\n', '\r'];
const SPACES: [char; 2] = [' ', '\t'];

/// Replaces a part of a text.
pub(super) type Splice = (Span, String);

pub(super) fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// `text` with splices that do not overlap. Those at one place go in the order given.
pub(super) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(span, _)| span.start);
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (replaced, new) in splices {
        result.push_str(Span::new(done, replaced.start).of(text));
        result.push_str(&new);
        done = replaced.end.max(done);
    }
    result + &text[done..]
}

#[derive(Clone, Debug)]
pub(super) struct SourceText {
    pub(super) text: String,
    pub(super) root: Item,
    comments: Vec<Span>,
    /// Comments and literals with line breaks in them, which are not for us to indent.
    verbatim: Vec<Span>,
}

impl SourceText {
    pub(super) fn parse(text: &str) -> Result<Self, SyntaxError> {
        let syntax::ParsedFile { root, comments } =
            syntax::parse(text).map_err(|mut errors| errors.swap_remove(0))?;
        let mut verbatim = comments.clone();
        root.walk(&mut |item| {
            if matches!(item.kind, ItemKind::String(_) | ItemKind::Int(_)) {
                verbatim.push(item.span);
            }
        });
        verbatim.retain(|part| part.of(text).contains(BREAKS));
        Ok(Self {
            text: text.to_owned(),
            root,
            comments,
            verbatim,
        })
    }

    /// The file's own line ending.
    pub(super) fn newline(&self) -> &'static str {
        match self.text.find(BREAKS).map(|at| &self.text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        }
    }

    /// The file's own step of indentation.
    pub(super) fn indent_step(&self) -> &str {
        let first = self.text.split(BREAKS).find_map(|line| {
            let rest = line.trim_start_matches(SPACES);
            let is_code = rest.starts_with(|next: char| next.is_ascii_alphabetic());
            (is_code && rest.len() < line.len()).then(|| &line[..line.len() - rest.len()])
        });
        match first {
            Some(indent) if indent.starts_with('\t') => "\t",
            Some(indent @ "  ") => indent,
            _ => "    ",
        }
    }

    fn verbatim_around(&self, at: usize) -> Option<Span> {
        let mut verbatim = self.verbatim.iter().copied();
        verbatim.find(|part| part.start < at && at < part.end)
    }

    pub(super) fn line_start(&self, mut at: usize) -> usize {
        loop {
            let start = self.text[..at].rfind(BREAKS).map_or(0, |found| found + 1);
            match self.verbatim_around(start) {
                Some(part) => at = part.start,
                None => return start,
            }
        }
    }

    pub(super) fn indent_at(&self, at: usize) -> &str {
        let start = self.line_start(at);
        &self.text[start..self.after_spaces(start)]
    }

    pub(super) fn after_spaces(&self, at: usize) -> usize {
        self.text.len() - self.text[at..].trim_start_matches(SPACES).len()
    }

    pub(super) fn before_spaces(&self, at: usize) -> usize {
        self.text[..at].trim_end_matches(SPACES).len()
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.text[..self.before_spaces(at)].ends_with(BREAKS)
    }

    /// The start of the next line, if only spaces lie before it.
    pub(super) fn next_line(&self, at: usize) -> Option<usize> {
        let at = self.after_spaces(at);
        let rest = &self.text[at..];
        let ending = ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|ending| rest.starts_with(ending));
        ending.map(|ending| at + ending.len())
    }

    pub(super) fn has_line_break(&self, part: Span) -> bool {
        part.of(&self.text).contains(BREAKS)
    }

    pub(super) fn comments_in(&self, part: Span) -> &[Span] {
        let first = self
            .comments
            .partition_point(|comment| comment.start < part.start);
        let count = self.comments[first..].partition_point(|comment| comment.end <= part.end);
        &self.comments[first..first + count]
    }

    fn comment_at(&self, at: usize) -> Option<Span> {
        let index = self
            .comments
            .binary_search_by_key(&at, |comment| comment.start);
        index.ok().map(|index| self.comments[index])
    }

    /// The first place from `at` that is neither blank nor a comment.
    pub(super) fn next_token(&self, mut at: usize) -> usize {
        loop {
            at = self.text.len() - self.text[at..].trim_start_matches(syntax::is_blank).len();
            match self.comment_at(at) {
                Some(comment) => at = comment.end,
                None => return at,
            }
        }
    }

    /// The end of the comments that finish the line at `at`, or `at` if something else follows.
    pub(super) fn after_trailing_comments(&self, at: usize) -> usize {
        let mut end = at;
        while let Some(comment) = self.comment_at(self.after_spaces(end)) {
            end = comment.end;
        }
        if self.next_line(end).is_some() {
            end
        } else {
            at
        }
    }

    /// The start of the comments that have the lines directly above `at` to themselves.
    pub(super) fn before_leading_comments(&self, mut at: usize) -> usize {
        for comment in self.comments_in(Span::new(0, at)).iter().rev() {
            let is_adjacent = self
                .next_line(comment.end)
                .map(|line| self.after_spaces(line))
                == Some(at);
            if !is_adjacent || !(comment.start == 0 || self.starts_line(comment.start)) {
                break;
            }
            at = comment.start;
        }
        at
    }

    /// The lines of `part`, without the indentation of the line that it starts on.
    pub(super) fn lines(&self, part: Span) -> Vec<String> {
        let indent = self.indent_at(part.start);
        let (mut lines, mut start) = (Vec::new(), part.start);
        for (offset, _) in part.of(&self.text).match_indices(BREAKS) {
            let at = part.start + offset;
            if at >= start && self.verbatim_around(at).is_none() {
                lines.push(self.text[start..at].to_owned());
                start = self.next_line(at).unwrap_or(at + 1);
                let own = &self.text[start..self.after_spaces(start)];
                start += own.len().min(indent.len());
            }
        }
        lines.push(Span::new(start, part.end).of(&self.text).to_owned());
        lines
    }

    /// Joins `lines` for a place on a line with that indentation.
    pub(super) fn join(&self, lines: &[String], indent: &str) -> String {
        let mut text = lines.first().cloned().unwrap_or_default();
        for line in lines.iter().skip(1) {
            text += self.newline();
            text += if line.is_empty() { "" } else { indent };
            text += line;
        }
        text
    }

    /// The comments in `part` but not in `dropped`, as text that anything may follow.
    pub(super) fn surviving_comments(&self, part: Span, dropped: Span) -> String {
        let mut text = String::new();
        for &comment in self
            .comments_in(part)
            .iter()
            .filter(|&&comment| !contains(dropped, comment))
        {
            text += comment.of(&self.text);
            if comment.of(&self.text).starts_with("//") {
                text += self.newline();
                text += self.indent_at(part.start);
            } else {
                text += " ";
            }
        }
        text
    }

    /// Replaces `part`, but for its comments.
    pub(super) fn replace(&self, part: Span, new: &str) -> Splice {
        (part, self.surviving_comments(part, Span::default()) + new)
    }
}
