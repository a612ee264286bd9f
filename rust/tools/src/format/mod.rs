//! Lays out a tree file. Only blanks and trailing commas change.
//!
//! Brackets go on one line if they fit. If not, a node keeps its fields on its first line and only its last list
//! opens out, as in `Sequence(children: [`. Failing that, each member has a line. Brackets that hold a comment,
//! or that have a line break straight after the opening one, stay opened out.

mod lines;

use lines::{Group, Line, Shape, width};
use prowl_tree::syntax::{SyntaxError, parse};

/// In characters.
const MAX_WIDTH: usize = 120;
const INDENT: usize = 4;

/// The text in the standard layout, with its comments, its blank lines and its kind of line ending.
pub fn format(text: &str) -> Result<String, Vec<SyntaxError>> {
    let lines = lines::of_file(text, &parse(text)?);
    let is_crlf = text
        .rfind('\n')
        .is_some_and(|at| text[..at].ends_with('\r'));
    let mut printer = Printer {
        text: String::new(),
        line_ending: if is_crlf { "\r\n" } else { "\n" },
        column: 0,
    };
    printer.lines(&lines, 0, "");
    Ok(printer.text)
}

struct Printer {
    text: String,
    line_ending: &'static str,
    column: usize,
}

impl Printer {
    fn lines(&mut self, lines: &[Line], indent: usize, separator: &str) {
        for (index, line) in lines.iter().enumerate() {
            if line.follows_blank && index > 0 {
                self.end_line();
            }
            self.push(&" ".repeat(indent));
            if let Some(member) = &line.member {
                self.label(member.label);
                self.shape(&member.value, indent, separator.len());
                self.push(separator);
            }
            if let Some(comment) = line.comment {
                self.push(if line.member.is_some() { " " } else { "" });
                self.push(comment);
            }
            self.end_line();
        }
    }

    /// `reserved` is the width of what will follow on the same line.
    fn shape(&mut self, shape: &Shape, indent: usize, reserved: usize) {
        let group = match shape {
            Shape::Word(word) => return self.push(word),
            Shape::Group(group) => group,
        };
        let fits = group
            .flat_width
            .is_some_and(|flat| self.column + flat + reserved <= MAX_WIDTH);
        // The whole file's `Tree(` always stands alone.
        let hugs = !fits && indent > 0 && can_hug(group, self.column);
        self.push(group.name);
        self.push(group.open);
        if fits || hugs {
            let last = group.lines.len() - 1;
            for (index, member) in group.members().enumerate() {
                self.label(member.label);
                self.shape(
                    &member.value,
                    indent,
                    if index == last { reserved + 1 } else { 0 },
                );
                self.push(if index == last { "" } else { ", " });
            }
        } else {
            self.end_line();
            self.lines(&group.lines, indent + INDENT, ",");
            self.push(&" ".repeat(indent));
        }
        self.push(group.close);
    }

    fn label(&mut self, label: Option<&str>) {
        if let Some(label) = label {
            self.push(label);
            self.push(": ");
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += width(text);
    }

    fn end_line(&mut self) {
        self.text.push_str(self.line_ending);
        self.column = 0;
    }
}

/// Whether a record at `column` fits on its line up to a bracket in its last member that opens out well.
fn can_hug(record: &Group, column: usize) -> bool {
    let Some(last) = record
        .members()
        .last()
        .filter(|_| record.is_record() && !record.is_opened_out)
    else {
        return false;
    };
    let Shape::Group(inner) = &last.value else {
        return false;
    };
    let others = record.members().take(record.lines.len() - 1);
    let Some(others) = others
        .map(|member| Some(member.flat_width()? + ", ".len()))
        .sum::<Option<usize>>()
    else {
        return false;
    };
    let column = column + record.opening_width() + others + last.label_width();
    let opens_out = inner.is_opened_out || inner.open == "[";
    can_hug(inner, column) || (opens_out && column + inner.opening_width() <= MAX_WIDTH)
}

#[cfg(test)]
mod tests;
