//! Problems in tree files, located and explained.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::syntax::Span;

/// Characters of context that an excerpt keeps on each side of a problem.
const EXCERPT_REACH: usize = 160;

/// Whether a problem stops the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The tree does not run.
    Error,
    /// The tree runs, but perhaps not as meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A file's text, indexed by line.
#[derive(Debug)]
pub struct Source {
    /// Its path.
    pub path: String,
    /// Its text.
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Indexes `text`. Lines end in LF, CRLF or CR.
    pub fn new(path: &str, text: String) -> Self {
        let ends_line =
            |&(at, found): &(usize, &str)| found == "\n" || !text[at..].starts_with("\r\n");
        let breaks = text
            .match_indices(['\n', '\r'])
            .filter(ends_line)
            .map(|(at, _)| at + 1);
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(&text).len();
        Self {
            path: path.to_owned(),
            line_starts: std::iter::once(first).chain(breaks).collect(),
            text,
        }
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts
            .partition_point(|&start| start <= offset)
            .max(1)
    }

    /// A problem at `span`.
    pub fn diagnose(&self, severity: Severity, span: Span, message: String) -> Diagnostic {
        let start = self
            .text
            .floor_char_boundary(span.start.max(self.line_starts[0]));
        let line = self.line_of(start);
        let before = &self.text[self.line_starts[line - 1]..start];
        let column = before.chars().count() + 1;
        let before: String = before.chars().rev().take(EXCERPT_REACH).collect();
        let after: String = self.text[start..]
            .chars()
            .take_while(|next| !matches!(next, '\n' | '\r'))
            .take(EXCERPT_REACH)
            .collect();
        let marked = Span {
            start: before.len(),
            end: before.len() + after.floor_char_boundary(span.end.saturating_sub(start)),
        };
        let excerpt = before.chars().rev().chain(after.chars()).collect();
        Diagnostic {
            severity,
            path: self.path.clone(),
            line,
            column,
            span,
            message,
            excerpt,
            marked,
        }
    }
}

/// One problem in a tree file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it stops the tree.
    pub severity: Severity,
    /// The file, which may be a subtree of the one that was checked.
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// Its bytes in the file's text.
    #[doc(hidden)]
    pub span: Span,
    /// What is wrong, and what to do.
    pub message: String,
    excerpt: String,
    marked: Span,
}

impl Diagnostic {
    /// Several lines, which show the source and mark the place.
    pub fn render(&self, coloured: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let origin = annotate_snippets::Origin::path(&self.path)
            .line(self.line)
            .char_column(self.column);
        let mark = AnnotationKind::Primary.span(self.marked.start..self.marked.end);
        let snippet = Snippet::source(&self.excerpt)
            .line_start(self.line)
            .annotation(mark);
        let renderer = if coloured {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let title = level.primary_title(&self.message);
        // A snippet works out its own column, which is wrong if the excerpt starts in mid-line.
        let is_cut = self.column > EXCERPT_REACH + 1;
        renderer.render(&[if is_cut {
            title.element(origin).element(snippet)
        } else {
            title.element(snippet.path(&self.path))
        }])
    }
}

/// One line: `path:line:column: severity: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}:{}: {}: {}",
            self.path, self.line, self.column, self.severity, self.message
        )
    }
}

/// The candidate that `wrong` is most likely a slip for.
pub fn closest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic in the names' lengths, and long names are not typed by hand.
    const LONGEST: usize = 64;
    let lowered = wrong.to_lowercase();
    let distance =
        |candidate: &str| strsim::damerau_levenshtein(&lowered, &candidate.to_lowercase());
    let comparable = candidates
        .into_iter()
        .filter(|candidate| candidate.len().max(wrong.len()) <= LONGEST);
    let (distance, best) = comparable
        .take(1000)
        .map(|candidate| (distance(candidate), candidate))
        .min()?;
    let is_prefix = lowered.len() >= 3 && best.to_lowercase().starts_with(&lowered);
    (is_prefix || distance <= wrong.chars().count().div_ceil(3)).then_some(best)
}

/// Whether `written` can hardly be meant as another name than `known`. Unlike for [`closest`], other
/// names are allowed, so `pos_x` is no slip for `pos_y`, nor `door2` for `door`.
pub fn is_slip_for(written: &str, known: &str) -> bool {
    let bare = |name: &str| name.to_lowercase().replace(['_', ' ', '-'], "");
    let stem = |name: &str| {
        let name = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let short_suffix = name.rsplit_once('_').filter(|(_, last)| last.len() <= 1);
        bare(short_suffix.map_or(name, |(stem, _)| stem))
    };
    let (wrong, right) = (bare(written), bare(known));
    wrong == right
        || (4..=64).contains(&right.len())
            && wrong.len().abs_diff(right.len()) <= 1
            && stem(written) != stem(known)
            && strsim::damerau_levenshtein(&wrong, &right) == 1
}

/// "did you mean ...?", or `otherwise` when no candidate is close.
pub fn suggest<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    closest(wrong, candidates).map_or_else(
        || otherwise.to_owned(),
        |best| format!("did you mean `{best}`?"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_whatever_the_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}one{ending}größe: Wiat()");
            let start = text.find("Wiat").unwrap();
            let found = Source::new("a.bt.ron", text).diagnose(
                Severity::Error,
                Span {
                    start,
                    end: start + 4,
                },
                "bad".into(),
            );
            assert_eq!(found.to_string(), "a.bt.ron:2:8: error: bad");
            let rendered = found.render(false);
            assert!(
                rendered.contains("a.bt.ron:2:8")
                    && rendered.contains("2 | größe: Wiat()\n  |        ^^^^"),
                "{rendered}"
            );
        }
    }

    #[test]
    fn a_slip_is_one_letter_or_the_spelling_of_the_words() {
        for written in ["sees_traget", "sees_targe", "seesTarget", "see_target"] {
            assert!(is_slip_for(written, "sees_target"), "{written}");
        }
        for (written, known) in [
            ("pos_x", "pos_y"),
            ("door2", "door"),
            ("door_b", "door"),
            ("hp", "mp"),
            ("min_speed", "max_speed"),
            ("target_pos", "target"),
        ] {
            assert!(!is_slip_for(written, known), "{written}");
        }
    }

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(closest("wiat", ["Set", "Wait"]), Some("Wait"));
        assert_eq!(closest("secs", ["seconds"]), None);
        assert_eq!(closest("Explode", ["Set", "Wait"]), None);
    }
}
