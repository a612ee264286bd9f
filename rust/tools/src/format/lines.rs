//! A file as the formatter sees it: brackets of lines, with each comment beside what it speaks of.

use std::borrow::Cow;

use prowl_tree::syntax::{Item, ItemKind, ParsedFile, Span};

pub(super) enum Shape<'a> {
    /// A scalar as it was written, or empty brackets.
    Word(Cow<'a, str>),
    Group(Group<'a>),
}

/// Brackets with something in them.
pub(super) struct Group<'a> {
    pub name: &'a str,
    pub open: &'static str,
    pub close: &'static str,
    pub lines: Vec<Line<'a>>,
    /// Whether it holds a comment, or its author broke the line after the opening bracket.
    pub is_opened_out: bool,
    /// Its width on one line, if it may go on one.
    pub flat_width: Option<usize>,
}

/// A member, a comment, or a member and then a comment.
pub(super) struct Line<'a> {
    pub follows_blank: bool,
    pub member: Option<Member<'a>>,
    pub comment: Option<&'a str>,
}

pub(super) struct Member<'a> {
    /// A field's name or a map's key.
    pub label: Option<&'a str>,
    pub value: Shape<'a>,
}

impl Group<'_> {
    pub fn is_record(&self) -> bool {
        self.open == "("
    }

    pub fn members(&self) -> impl Iterator<Item = &Member<'_>> {
        self.lines.iter().filter_map(|line| line.member.as_ref())
    }

    pub fn opening_width(&self) -> usize {
        width(self.name) + 1
    }
}

impl Member<'_> {
    pub fn label_width(&self) -> usize {
        self.label.map_or(0, |label| width(label) + ": ".len())
    }

    pub fn flat_width(&self) -> Option<usize> {
        let value = match &self.value {
            Shape::Word(word) => width(word),
            Shape::Group(group) => group.flat_width?,
        };
        Some(self.label_width() + value)
    }
}

pub(super) fn width(text: &str) -> usize {
    text.chars().count()
}

pub(super) fn of_file<'a>(text: &'a str, file: &ParsedFile) -> Vec<Line<'a>> {
    Reader {
        text,
        comments: &file.comments,
    }
    .lines(0, vec![(None, &file.root)], text.len())
}

struct Reader<'a, 'b> {
    text: &'a str,
    /// Those not yet placed.
    comments: &'b [Span],
}

impl<'a> Reader<'a, '_> {
    /// Arranges `members`, each a label and a value, with the comments between the bytes `start` and `end`.
    fn lines(
        &mut self,
        start: usize,
        members: Vec<(Option<Span>, &Item)>,
        end: usize,
    ) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        let mut at = start;
        for (label, value) in members {
            let start = label.unwrap_or(value.span).start;
            at = self.place_comments(&mut lines, at, start, true);
            let mut follows_blank = self.line_breaks(at, start) > 1;
            // A key is kept as written, with any comments in it. Those between it and the value's bracket move up.
            while self
                .take_comment_before(label.map_or(0, |label| label.end))
                .is_some()
            {}
            let inside = self.opening_bracket(value).unwrap_or(value.span.start);
            while let Some(comment) = self.take_comment_before(inside) {
                let comment = Some(comment.of(self.text).trim_end());
                lines.push(Line {
                    follows_blank: std::mem::take(&mut follows_blank),
                    member: None,
                    comment,
                });
            }
            let member = Member {
                label: label.map(|label| label.of(self.text)),
                value: self.shape(value, inside),
            };
            lines.push(Line {
                follows_blank,
                member: Some(member),
                comment: None,
            });
            at = value.span.end;
        }
        self.place_comments(&mut lines, at, end, false);
        lines
    }

    /// Adds the comments between the bytes `at` and `end` to `lines`, and returns where the last one ends.
    fn place_comments(
        &mut self,
        lines: &mut Vec<Line<'a>>,
        mut at: usize,
        end: usize,
        before_member: bool,
    ) -> usize {
        while let Some(span) = self.take_comment_before(end) {
            let comment = Some(span.of(self.text).trim_end());
            let breaks = self.line_breaks(at, span.start);
            let speaks_of_next = || before_member && self.line_breaks(span.end, end) == 0;
            match lines.last_mut() {
                Some(line) if breaks == 0 && line.comment.is_none() && !speaks_of_next() => {
                    line.comment = comment
                }
                _ => lines.push(Line {
                    follows_blank: breaks > 1,
                    member: None,
                    comment,
                }),
            }
            at = span.end;
        }
        at
    }

    fn shape(&mut self, item: &Item, bracket: usize) -> Shape<'a> {
        let (name, open, close) = match &item.kind {
            ItemKind::List(_) => ("", "[", "]"),
            ItemKind::Map(_) => ("", "{", "}"),
            ItemKind::Record(record) if record.name.span.end < item.span.end => {
                (record.name.span.of(self.text), "(", ")")
            }
            _ => return Shape::Word(item.span.of(self.text).into()),
        };
        let members = item.members();
        let first = members
            .first()
            .map_or(bracket, |(label, item)| label.unwrap_or(item.span).start);
        let lines = self.lines(bracket, members, item.span.end);
        if lines.is_empty() {
            return Shape::Word(format!("{name}{open}{close}").into());
        }
        let is_opened_out =
            self.line_breaks(bracket, first) > 0 || lines.iter().any(|line| line.comment.is_some());
        // Each member is followed by a comma and a space, but for the last, which has the brackets instead.
        let widths = lines
            .iter()
            .map(|line| Some(line.member.as_ref()?.flat_width()? + 2));
        let flat_width = widths
            .sum::<Option<usize>>()
            .filter(|_| !is_opened_out)
            .map(|inside| width(name) + inside);
        Shape::Group(Group {
            name,
            open,
            close,
            lines,
            is_opened_out,
            flat_width,
        })
    }

    /// Where a record's bracket is, which comments may part from its name.
    fn opening_bracket(&self, item: &Item) -> Option<usize> {
        let mut at = item.as_record()?.name.span.end;
        let inside = self
            .comments
            .iter()
            .skip_while(|comment| comment.start < item.span.start);
        for comment in inside.take_while(|comment| comment.start < item.span.end) {
            if self.text[at..comment.start].contains('(') {
                break;
            }
            at = comment.end;
        }
        Some(at + self.text[at..item.span.end].find('(')?)
    }

    fn take_comment_before(&mut self, end: usize) -> Option<Span> {
        let (first, rest) = self
            .comments
            .split_first()
            .filter(|(first, _)| first.start < end)?;
        self.comments = rest;
        Some(*first)
    }

    fn line_breaks(&self, start: usize, end: usize) -> usize {
        let gap = &self.text[start..end];
        gap.matches('\n').count().max(gap.matches('\r').count())
    }
}
