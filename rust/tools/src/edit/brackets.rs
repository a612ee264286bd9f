//! Adding to and removing from a list, map or record, in the style that it is written in.

use prowl_tree::syntax::{Item, Span};

use super::fragment::Fragment;
use super::text::{SourceText, Splice};

/// Characters that a line may grow to before its list or map is spread over several.
const WIDEST_LINE: usize = 100;

pub(super) struct Brackets<'a> {
    source: &'a SourceText,
    /// What lies between them. `None` for a record with none, such as `Idle`.
    inside: Option<Span>,
    end: usize,
    is_record: bool,
    /// In order, each with its field name or map key.
    pub(super) members: Vec<Span>,
}

impl<'a> Brackets<'a> {
    pub(super) fn of(source: &'a SourceText, item: &Item) -> Self {
        let name = item.as_record().map(|record| record.name.span);
        let opening = name.map_or(item.span.start, |name| source.next_token(name.end));
        let members = item.members().into_iter();
        let members = members
            .map(|(label, value)| Span::new(label.unwrap_or(value.span).start, value.span.end));
        Self {
            source,
            inside: (opening < item.span.end).then(|| Span::new(opening + 1, item.span.end - 1)),
            end: item.span.end,
            is_record: name.is_some(),
            members: members.collect(),
        }
    }

    /// The index of the member that holds `part`.
    pub(super) fn index_of(&self, part: Span) -> usize {
        self.members.partition_point(|member| member.end < part.end)
    }

    /// The end of a member's comma, if it has one.
    fn comma_end(&self, index: usize) -> Option<usize> {
        let next = self.source.next_token(self.members[index].end);
        self.source.text[next..]
            .starts_with(',')
            .then_some(next + 1)
    }

    fn end_of(&self, index: usize) -> usize {
        self.comma_end(index).unwrap_or(self.members[index].end)
    }

    /// A member with its comma and, if it starts a line, the comments above and beside it.
    pub(super) fn extent(&self, index: usize) -> Span {
        let (start, end) = (self.members[index].start, self.end_of(index));
        match self.source.starts_line(start) {
            true => Span::new(
                self.source.before_leading_comments(start),
                self.source.after_trailing_comments(end),
            ),
            false => Span::new(start, end),
        }
    }

    /// Makes `new` the member at `index`. With `spreads`, a first member gets a line of its own.
    pub(super) fn insert(&self, index: usize, new: Fragment, spreads: bool) -> Vec<Splice> {
        let Some(inside) = self.inside else {
            let text = self
                .source
                .join(&new.into_lines(""), self.source.indent_at(self.end));
            return vec![(Span::new(self.end, self.end), format!("({text})"))];
        };
        let neighbour = self.members.get(index).or(self.members.last());
        let is_spread = match neighbour {
            Some(member) => self.source.starts_line(member.start),
            None => spreads || self.source.has_line_break(inside),
        };
        let is_bulky =
            new.lines.len() > 1 || self.line_width(inside) + new.lines[0].len() > WIDEST_LINE;
        if is_spread || new.has_comments() {
            self.insert_line(inside, index, new)
        } else if is_bulky && !self.is_record && self.is_plain_line(inside) {
            self.spread_out(inside, index, new)
        } else {
            let text = self
                .source
                .join(&new.lines, self.source.indent_at(inside.start));
            let (at, text) = match (self.members.get(index), self.members.last()) {
                (Some(next), _) => (next.start, format!("{text}, ")),
                (None, Some(last)) => (last.end, format!(", {text}")),
                (None, None) => (inside.start, text),
            };
            vec![(Span::new(at, at), text)]
        }
    }

    fn line_width(&self, inside: Span) -> usize {
        inside.end - self.source.line_start(inside.start)
    }

    fn is_plain_line(&self, inside: Span) -> bool {
        !self.source.has_line_break(inside) && self.source.comments_in(inside).is_empty()
    }

    fn spread_out(&self, inside: Span, index: usize, new: Fragment) -> Vec<Splice> {
        let mut members: Vec<_> = self
            .members
            .iter()
            .map(|&member| Fragment::bare(self.source, member))
            .collect();
        members.insert(index, new);
        let list = Fragment::list(members, self.source.indent_step());
        let text = self
            .source
            .join(&list.lines, self.source.indent_at(inside.start));
        vec![(inside, text[1..text.len() - 1].to_owned())]
    }

    fn insert_line(&self, inside: Span, index: usize, new: Fragment) -> Vec<Splice> {
        let source = self.source;
        let outer = source.indent_at(inside.start);
        let indent = match self
            .members
            .iter()
            .find(|member| source.starts_line(member.start))
        {
            Some(member) => source.indent_at(member.start).to_owned(),
            None => format!("{outer}{}", source.indent_step()),
        };
        let mut splices = Vec::new();
        let mut at = inside.start;
        if let Some(previous) = index.checked_sub(1) {
            at = self.end_of(previous);
            if self.comma_end(previous).is_none() {
                splices.push((Span::new(at, at), ",".to_owned()));
            }
        }
        at = source.after_trailing_comments(at);
        let newline = source.newline();
        let mut text = format!(
            "{newline}{indent}{}",
            source.join(&new.into_lines(","), &indent)
        );
        let mut end = at;
        if source.next_line(at).is_none() {
            end = source.after_spaces(at);
            text += newline;
            text += if index < self.members.len() {
                &indent
            } else {
                outer
            };
        }
        splices.push((Span::new(at, end), text));
        splices
    }

    /// Removes a member. Of the comments in it and around it, only those in `dropped` go too.
    pub(super) fn remove(&self, index: usize, dropped: Span) -> Vec<Splice> {
        let source = self.source;
        let mut part = Span::new(self.members[index].start, self.end_of(index));
        if dropped != Span::default() {
            part = Span::new(part.start.min(dropped.start), part.end.max(dropped.end));
        }
        let kept = source.surviving_comments(part, dropped);
        let is_blank = |start, end| Span::new(start, end).of(&source.text).trim().is_empty();
        let is_all =
            |inside: &Span| is_blank(inside.start, part.start) && is_blank(part.end, inside.end);
        let previous = index
            .checked_sub(1)
            .map(|previous| self.members[previous].end);
        let follows_on = |end: &usize| {
            Span::new(*end, part.start)
                .of(&source.text)
                .trim_matches(' ')
                == ","
        };

        part = if !kept.is_empty() {
            Span::new(part.start, source.after_spaces(part.end))
        } else if let Some(inside) = self.inside.filter(is_all) {
            inside
        } else if let Some(end) = previous
            .filter(follows_on)
            .filter(|_| self.comma_end(index).is_none())
        {
            Span::new(end, part.end)
        } else {
            match (source.starts_line(part.start), source.next_line(part.end)) {
                (true, Some(next)) => Span::new(source.before_spaces(part.start), next),
                (false, Some(_)) => Span::new(source.before_spaces(part.start), part.end),
                (_, None) => Span::new(part.start, source.after_spaces(part.end)),
            }
        };
        vec![(part, kept)]
    }
}
