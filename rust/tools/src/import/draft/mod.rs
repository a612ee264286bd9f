//! A tree file that is being written: its keys, and the nodes that give them their first values.

pub(super) mod literal;
mod node;
mod operations;
pub(super) mod shapes;

use std::collections::HashMap;

use literal::{key_term, literal, var};
pub(super) use node::Node;
pub(super) use operations::Operand;
use shapes::{check, evaluate_alone, selector, sequence};

use super::godot::Variant;
use crate::edit::values::quote;
use crate::printable;

#[derive(Clone)]
pub(super) struct Key {
    pub name: String,
    pub value_type: &'static str,
    /// In RON.
    pub default: Option<String>,
    pub is_private: bool,
    /// Whether the peer takes it for null when it has no value, and not for a mistake.
    pub is_nullable: bool,
    /// Whether the first node that names it writes it without reading it.
    pub starts_written: bool,
    pub is_written: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    pub keys: Vec<Key>,
    places: HashMap<String, usize>,
    /// How many private keys have been named after each word.
    counts: HashMap<String, usize>,
    /// What runs before the root.
    preparations: Vec<Node>,
    /// Whether every key is nullable.
    has_nullable_keys: bool,
}

impl Draft {
    pub fn with_nullable_keys() -> Self {
        Self {
            has_nullable_keys: true,
            ..Self::default()
        }
    }

    pub fn find(&self, name: &str) -> Option<&Key> {
        self.places.get(name).map(|place| &self.keys[*place])
    }

    /// The key of this name, which is declared if it is new.
    pub fn key(&mut self, name: &str) -> &mut Key {
        let place = *self
            .places
            .entry(name.to_owned())
            .or_insert(self.keys.len());
        if place == self.keys.len() {
            self.keys.push(Key {
                name: name.to_owned(),
                value_type: "Any",
                default: None,
                is_private: false,
                is_nullable: self.has_nullable_keys,
                starts_written: false,
                is_written: false,
            });
        }
        &mut self.keys[place]
    }

    /// Notes that a node writes a value of `value_type` to a key. The peers let a key change its type.
    pub fn write(&mut self, name: &str, value_type: &str) {
        let is_new = self.find(name).is_none();
        let key = self.key(name);
        key.starts_written |= is_new;
        key.is_written = true;
        if value_type != "Any"
            && key.value_type != value_type
            && (key.value_type, value_type) != ("Float", "Int")
        {
            key.value_type = "Any";
        }
    }

    /// Notes that a node reads a key, and takes only `value_type`. With any other it fails, as the peer's did.
    pub fn expect(&mut self, name: &str, value_type: &str) {
        let key = self.key(name);
        if key.value_type != value_type {
            key.value_type = "Any";
        }
    }

    /// Declares a new private key, whose name starts with `word`.
    pub fn private(
        &mut self,
        word: &str,
        value_type: &'static str,
        default: Option<String>,
    ) -> String {
        loop {
            let count = self.counts.entry(word.to_owned()).or_default();
            *count += 1;
            let name = if *count == 1 {
                word.to_owned()
            } else {
                format!("{word} {count}")
            };
            if self.find(&name).is_none() {
                let key = self.key(&name);
                (key.value_type, key.default, key.is_private) = (value_type, default, true);
                return name;
            }
        }
    }

    /// A key for a result that nothing reads, so that `false` is no failure.
    pub fn unused_result(&mut self) -> &'static str {
        const NAME: &str = "unused result";
        self.key(NAME).is_private = true;
        NAME
    }

    /// Gives a key its first value.
    pub fn start_with(&mut self, name: &str, value: &Variant) {
        self.key(name).default = literal(value);
        if self.key(name).default.is_none() && *value != Variant::Null {
            let text = Variant::String(value.to_string());
            self.prepare(name, evaluate_alone(&format!("str_to_var({text})")));
        }
    }

    /// Gives a key the result of `source` before the root runs, unless it has a value.
    pub fn prepare(&mut self, name: &str, source: Node) {
        let is_set = check(&format!("is_set({})", key_term(name)));
        let step = selector([is_set, source.text("into", name)]);
        self.preparations
            .push(step.named(&format!("Prepare {name}")));
    }

    /// A private key that holds `value`.
    pub fn constant(&mut self, value: &Variant) -> String {
        let name = self.private("constant value", "Any", None);
        self.start_with(&name, value);
        name
    }

    /// `operand` as a parameter of a node.
    pub fn parameter(&mut self, operand: &Operand) -> String {
        match operand {
            Operand::Key(name) if name.is_empty() => var(&self.constant(&Variant::Null)),
            Operand::Key(name) => var(&self.key(name).name),
            Operand::Value(value) => literal(value).unwrap_or_else(|| var(&self.constant(value))),
        }
    }

    /// The whole file, not yet laid out.
    pub fn text(&self, source: &str, description: &str, mut root: Node) -> String {
        if root.is_left_out() {
            root = shapes::beside(Node::new("Fail"), vec![root]);
        }
        if !self.preparations.is_empty() {
            root = sequence([self.preparations.clone(), vec![root]].concat());
        }
        let mut text = format!("// Imported from {}.\n", printable(source));
        node::write_comments(&[description.to_owned()], &mut text);
        text += "Tree(\nversion: 1,\n";
        for (section, is_private) in [("blackboard", false), ("private", true)] {
            let keys = self.keys.iter().filter(|key| key.is_private == is_private);
            let keys: Vec<_> = keys.map(Key::declaration).collect();
            if !keys.is_empty() {
                text += &format!("{section}: {{{}}},\n", keys.join(", "));
            }
        }
        node::write_comments(&root.comments, &mut text);
        text += "root: ";
        root.write(&mut text);
        text + ",\n)\n"
    }
}

impl Key {
    fn declaration(&self) -> String {
        let (name, value_type) = (quote(&self.name), self.value_type);
        match &self.default {
            None => format!("{name}: {value_type}"),
            Some(whole) if whole.starts_with(&format!("{value_type}(")) => {
                format!("{name}: {whole}")
            }
            Some(default) => format!("{name}: {value_type}({default})"),
        }
    }
}
