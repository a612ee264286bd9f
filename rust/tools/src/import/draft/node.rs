//! A node of the tree that is being written.

use std::fmt::{Display, Write};

use crate::edit::values::quote;
use crate::printable;

#[derive(Clone)]
pub struct Node {
    kind: &'static str,
    name: String,
    fields: Vec<(&'static str, String)>,
    /// `child` or `children`, if it has either.
    holder: &'static str,
    children: Vec<Node>,
    /// What is written above it.
    pub comments: Vec<String>,
    pub is_disabled: bool,
}

impl Node {
    pub fn new(kind: &'static str) -> Self {
        Self {
            kind,
            name: String::new(),
            fields: Vec::new(),
            holder: "",
            children: Vec::new(),
            comments: Vec::new(),
            is_disabled: false,
        }
    }

    /// An empty `name` changes nothing.
    pub fn named(mut self, name: &str) -> Self {
        if !name.is_empty() {
            name.clone_into(&mut self.name);
        }
        self
    }

    /// With a field whose `value` is RON.
    pub fn with(mut self, field: &'static str, value: impl Display) -> Self {
        self.fields.push((field, value.to_string()));
        self
    }

    pub fn with_if(self, is_wanted: bool, field: &'static str, value: impl Display) -> Self {
        if is_wanted {
            self.with(field, value)
        } else {
            self
        }
    }

    pub fn text(self, field: &'static str, text: &str) -> Self {
        self.with(field, quote(text))
    }

    pub fn seconds(self, field: &'static str, seconds: f64) -> Self {
        self.with(field, format!("{:?}", seconds.max(0.0)))
    }

    /// With a map whose values are RON, unless that is empty.
    pub fn map(self, field: &'static str, entries: &[(impl AsRef<str>, String)]) -> Self {
        let entry =
            |(name, value): &(_, String)| format!("{}: {value}", quote(AsRef::as_ref(name)));
        let entries: Vec<_> = entries.iter().map(entry).collect();
        self.with_if(
            !entries.is_empty(),
            field,
            format!("{{{}}}", entries.join(", ")),
        )
    }

    pub fn child(mut self, mut child: Self) -> Self {
        self.comments.append(&mut child.comments);
        (self.holder, self.children) = ("child", vec![child]);
        self
    }

    pub fn children(mut self, children: impl Into<Vec<Self>>) -> Self {
        (self.holder, self.children) = ("children", children.into());
        self
    }

    pub fn under(self, decorator: &'static str) -> Self {
        Self::new(decorator).child(self)
    }

    pub fn disabled(mut self) -> Self {
        self.is_disabled = true;
        self
    }

    /// Whether it is left out, by itself or along with its child.
    pub fn is_left_out(&self) -> bool {
        self.is_disabled || (self.holder == "child" && self.children[0].is_left_out())
    }

    fn enabled(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| !child.is_left_out())
    }

    /// Whether it is made of conditions alone, so that a look at it is as good as a run.
    pub fn is_condition(&self) -> bool {
        match self.kind {
            "Check" | "Condition" | "IsCooledDown" | "Succeed" | "Fail" => true,
            "Invert" | "AlwaysSucceed" | "AlwaysFail" | "Sequence" | "Selector"
            | "ReactiveSequence" | "ReactiveSelector" => self.enabled().all(Self::is_condition),
            _ => false,
        }
    }

    /// Whether a look at it tells if it would fail soon after it enters.
    pub fn fails_only_by_conditions(&self) -> bool {
        match self.kind {
            "Wait" | "RandomWait" | "Log" | "Erase" | "AlwaysSucceed" => true,
            "Cooldown" | "RunLimit" | "Selector" => {
                self.enabled().all(Self::fails_only_by_conditions)
            }
            "Sequence" | "ReactiveSequence" => {
                let steps = self.enabled().skip_while(|step| step.is_condition());
                let mut at_once = steps.take_while(|step| !step.takes_time());
                at_once.all(|step| matches!(step.kind, "Wait" | "Log" | "Erase" | "AlwaysSucceed"))
            }
            _ => self.is_condition(),
        }
    }

    /// A `ReactiveSelector` holds back a branch that keeps failing sooner than this.
    fn takes_time(&self) -> bool {
        matches!(self.kind, "Wait" | "RandomWait")
            && self
                .fields
                .iter()
                .all(|(_, seconds)| seconds.parse().is_ok_and(|seconds: f64| seconds >= 1.0))
    }

    /// As RON, without its own comments.
    pub fn write(&self, out: &mut String) {
        let name = (!self.name.is_empty()).then(|| ("name", quote(&self.name)));
        let disabled = self.is_disabled.then(|| ("disabled", "true".to_owned()));
        let fields = name.iter().chain(&disabled).chain(&self.fields);
        *out += self.kind;
        *out += "(";
        fields.for_each(|(field, value)| _ = write!(out, "{field}: {value}, "));
        match self.holder {
            "child" => {
                *out += "child: ";
                self.children[0].write(out);
            }
            "children" => {
                *out += "children: [\n";
                for child in &self.children {
                    write_comments(&child.comments, out);
                    child.write(out);
                    *out += ",\n";
                }
                *out += "]";
            }
            _ => {}
        }
        *out += ")";
    }
}

pub fn write_comments(comments: &[String], out: &mut String) {
    /// In characters, before indenting.
    const WIDTH: usize = 100;
    for paragraph in comments.iter().flat_map(|comment| comment.lines()) {
        let mut width = 0;
        *out += "//";
        for word in printable(paragraph).split_whitespace() {
            let length = 1 + word.chars().count();
            if width > 0 && width + length > WIDTH {
                *out += "\n//";
                width = 0;
            }
            _ = write!(out, " {word}");
            width += length;
        }
        *out += "\n";
    }
}
