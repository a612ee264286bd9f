//! A tree file's text, and the nodes in it, whether or not they are finished.

use std::sync::Arc;

use prowl_tree::compile::{FORMAT_VERSION, Registry};
use prowl_tree::declare::{Declaration, FieldKind, FieldSpec};
use prowl_tree::nodes::TRANSITION;
use prowl_tree::syntax::{Item, ItemKind, Record, Span};

use super::brackets::Brackets;
use super::machines::TRANSITIONS;
use super::text::{SourceText, contains};
use super::{Outcome, Refusal, refusal};

/// One version of a tree file. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) path: String,
    pub(super) registry: &'static Registry,
    text: Arc<str>,
    source: Outcome<Arc<SourceText>>,
    nodes: Arc<[Node]>,
}

/// A node as it is written. Its descendants come right after it.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its kind as written, which may be unknown.
    pub kind: String,
    /// `None` for an unknown kind.
    pub declaration: Option<&'static Declaration>,
    /// The `name` that the file gives it, or empty.
    pub name: String,
    /// Its description, such as "Wait 1.5 s".
    pub label: String,
    /// Whether it says `disabled: true` itself.
    pub is_disabled: bool,
    /// `None` for the root.
    pub parent: Option<usize>,
    /// The field that holds it, such as `children`.
    pub field: &'static str,
    /// In order.
    pub children: Vec<usize>,
    /// A state's or a state machine's, in order.
    pub transitions: Vec<usize>,
    /// Its bytes in the text.
    pub span: Span,
    /// One past its last descendant.
    pub end: usize,
    pub(super) is_listed: bool,
    /// The list or record that it is a member of.
    pub(super) holder: Span,
}

impl Node {
    /// The fields of its kind, if that is known.
    pub(super) fn parameters(&self) -> impl Iterator<Item = &'static FieldSpec> + use<> {
        self.declaration
            .into_iter()
            .flat_map(Declaration::parameters)
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&'static FieldSpec> {
        self.parameters().find(|spec| spec.name == name)
    }

    /// The fields that can hold its children.
    pub(super) fn slots(&self) -> impl Iterator<Item = &'static FieldSpec> + use<> {
        self.parameters()
            .filter(|spec| matches!(spec.kind, FieldKind::Child | FieldKind::Children))
    }

    /// Their names, and that of its transitions. The usual ones count whatever its kind, so that a mistake hides no nodes.
    pub(super) fn slot_names(&self) -> Vec<&'static str> {
        let own = self.slots().map(|spec| spec.name);
        let ways = self.parameter(TRANSITIONS).map(|spec| spec.name);
        own.chain(ways).chain(["child", "children"]).collect()
    }

    pub(super) fn title(&self) -> &str {
        if self.name.is_empty() {
            &self.label
        } else {
            &self.name
        }
    }
}

impl Document {
    /// Reads `text`. If it is not a tree file, [`problem`](Self::problem) says why.
    pub fn new(path: &str, text: &str, registry: &'static Registry) -> Self {
        let source = read(text).map(Arc::new);
        let mut outliner = Outliner {
            registry,
            nodes: Vec::new(),
        };
        if let Ok(source) = &source
            && let Some(root) = source
                .root
                .as_record()
                .and_then(|tree| tree.optional_field("root"))
        {
            outliner.add(root, None, "root", &source.root);
        }
        Self {
            path: path.to_owned(),
            registry,
            text: text.into(),
            source,
            nodes: outliner.nodes.into(),
        }
    }

    /// The same file with other text.
    pub fn with_text(&self, text: &str) -> Self {
        Self::new(&self.path, text, self.registry)
    }

    /// Where the file is.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// All of the file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Why it cannot be edited, if it cannot.
    pub fn problem(&self) -> Option<&Refusal> {
        self.source.as_ref().err()
    }

    /// Its nodes, the root first. Subtrees are not expanded.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nodes that are neither disabled nor under one that is.
    pub(super) fn enabled_nodes(&self) -> impl Iterator<Item = usize> {
        let mut disabled_until = 0;
        (0..self.nodes.len()).filter(move |&index| {
            if self.nodes[index].is_disabled {
                disabled_until = disabled_until.max(self.nodes[index].end);
            }
            index >= disabled_until
        })
    }

    /// The innermost node that holds the byte at `offset`.
    pub fn node_at(&self, offset: usize) -> Option<usize> {
        self.nodes
            .iter()
            .rposition(|node| contains(node.span, Span::new(offset, offset + 1)))
    }

    /// The words of the comments above and beside a node.
    pub fn comment_on(&self, node: usize) -> String {
        let (Ok(source), Ok(extent)) = (self.source(), self.extent(node)) else {
            return String::new();
        };
        let own = self.nodes[node].span;
        let around = [
            Span::new(extent.start, own.start),
            Span::new(own.end, extent.end),
        ];
        let comments = around.into_iter().flat_map(|part| source.comments_in(part));
        let words = comments.map(|comment| {
            let text = comment.of(&source.text);
            let block = text
                .strip_prefix("/*")
                .and_then(|rest| rest.strip_suffix("*/"));
            block.unwrap_or(text.trim_start_matches('/')).trim()
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub(super) fn source(&self) -> Outcome<&SourceText> {
        self.source.as_deref().map_err(Refusal::clone)
    }

    /// The file's `Tree(...)`.
    pub(super) fn tree(&self) -> Outcome<&Item> {
        Ok(&self.source()?.root)
    }

    pub(super) fn node(&self, index: usize) -> Outcome<&Node> {
        self.nodes
            .get(index)
            .ok_or_else(|| refusal("There is no such node."))
    }

    /// A node's text, parsed.
    pub(super) fn item(&self, node: usize) -> Outcome<&Item> {
        self.item_at(self.node(node)?.span)
    }

    pub(super) fn record(&self, node: usize) -> Outcome<&Record> {
        let record = self.item(node)?.as_record();
        record.ok_or_else(|| refusal("This is not a node. Delete it, and add one in its place."))
    }

    fn item_at(&self, wanted: Span) -> Outcome<&Item> {
        let mut item = self.tree()?;
        while item.span != wanted {
            let inner = match &item.kind {
                ItemKind::List(items) => {
                    items.get(items.partition_point(|item| item.span.end < wanted.end))
                }
                ItemKind::Record(record) => (record.fields.iter().map(|(_, value)| value))
                    .chain(&record.values)
                    .find(|value| contains(value.span, wanted)),
                _ => None,
            };
            item = inner.ok_or_else(|| refusal("There is no such node."))?;
        }
        Ok(item)
    }

    /// The brackets around a node, and its index in them.
    pub(super) fn membership(&self, node: usize) -> Outcome<(Brackets<'_>, usize)> {
        let node = self.node(node)?;
        let brackets = Brackets::of(self.source()?, self.item_at(node.holder)?);
        let index = brackets.index_of(node.span);
        Ok((brackets, index))
    }

    /// A node with the comments that belong to it.
    pub(super) fn extent(&self, node: usize) -> Outcome<Span> {
        let (brackets, index) = self.membership(node)?;
        Ok(brackets.extent(index))
    }

    /// Those of `nodes` that are not under another of them, in order. There is at least one.
    pub(super) fn outermost(&self, nodes: &[usize]) -> Outcome<Vec<usize>> {
        let mut sorted = nodes.to_vec();
        sorted.sort_unstable();
        let last = sorted.last().ok_or_else(|| refusal("Select a node first."));
        self.node(*last?)?;
        sorted.dedup_by(|later, earlier| *later < self.nodes[*earlier].end);
        Ok(sorted)
    }
}

fn read(text: &str) -> Outcome<SourceText> {
    let source = SourceText::parse(text)
        .map_err(|error| refusal(format!("The file cannot be read: {error}.")))?;
    let tree = source
        .root
        .as_record()
        .filter(|tree| matches!(tree.name.text.as_str(), "Tree" | ""));
    match tree.map(|tree| tree.field("version").map(|version| &version.kind)) {
        None => Err(refusal("The file does not hold a `Tree(root: ...)`.")),
        Some(Some(&ItemKind::Int(version))) if version > FORMAT_VERSION => Err(refusal(
            "The file was made by a later Prowl. Update Prowl to edit it.",
        )),
        Some(_) => Ok(source),
    }
}

struct Outliner {
    registry: &'static Registry,
    nodes: Vec<Node>,
}

impl Outliner {
    fn add(&mut self, item: &Item, parent: Option<usize>, field: &'static str, holder: &Item) {
        let (index, record) = (self.nodes.len(), item.as_record());
        let kind = record
            .map(|record| record.name.text.clone())
            .unwrap_or_default();
        let is_transition = field == TRANSITIONS && kind.is_empty() || kind == TRANSITION.name;
        let declaration = self
            .registry
            .find(&kind)
            .or(is_transition.then_some(&TRANSITION));
        let value = |name| record?.optional_field(name);
        let label = match declaration.zip(record) {
            Some((declaration, record)) => declaration.describe(record),
            None if kind.is_empty() => "Not a node".to_owned(),
            None => kind.clone(),
        };
        self.nodes.push(Node {
            kind,
            declaration,
            name: value("name")
                .and_then(Item::as_str)
                .unwrap_or_default()
                .to_owned(),
            label,
            is_disabled: matches!(
                value("disabled").map(|flag| &flag.kind),
                Some(ItemKind::Bool(true))
            ),
            parent,
            field,
            children: Vec::new(),
            transitions: Vec::new(),
            span: item.span,
            end: index + 1,
            is_listed: matches!(holder.kind, ItemKind::List(_)),
            holder: holder.span,
        });
        match parent {
            Some(parent) if field == TRANSITIONS => self.nodes[parent].transitions.push(index),
            Some(parent) => self.nodes[parent].children.push(index),
            None => {}
        }
        let mut slots = self.nodes[index].slot_names();
        for (name, value) in record.iter().flat_map(|record| &record.fields) {
            let Some(field) = slots.iter().copied().find(|slot| *slot == name.text) else {
                continue;
            };
            slots.retain(|slot| *slot != field);
            match value.present().map(|value| (value, &value.kind)) {
                Some((list, ItemKind::List(children))) => {
                    for child in children {
                        self.add(child, Some(index), field, list);
                    }
                }
                Some((child, _)) => self.add(child, Some(index), field, item),
                None => {}
            }
        }
        self.nodes[index].end = self.nodes.len();
    }
}
