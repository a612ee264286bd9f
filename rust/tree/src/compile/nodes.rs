//! Compiling one node from its declaration.

use std::any::Any;

use super::file::hash_item;
use super::{Build, Builder, MAX_DEPTH, MAX_NODES};
use crate::compile::{Field, Traits};
use crate::declare::{Category, Declaration, FieldKind, NodeId, NodeInfo};
use crate::diagnostic::suggest;
use crate::outline::NodeOutline;
use crate::parts::PartId;
use crate::runtime::{Behaviour, CompiledNode, Status, Tick};
use crate::stable_hash;
use crate::syntax::{self, Item, ItemKind, Record, Span};

/// The fields that every node has.
const COMMON_FIELDS: [&str; 2] = ["name", "disabled"];

pub(super) struct Draft {
    pub(super) step: CompiledNode,
    pub(super) info: NodeInfo,
    pub(super) outline: NodeOutline,
    traits: Traits,
}

/// Stands in for a node that is being built, and for a disabled root.
struct Blank;

impl Behaviour for Blank {
    fn tick(&self, cx: &mut Tick) -> Status {
        cx.sleep()
    }
}

static DISABLED: Declaration = Declaration {
    name: "Disabled",
    category: Category::Action,
    needs: &[],
    doc: "",
    label: "Disabled",
    fields: &[],
};

impl Builder<'_> {
    pub(crate) fn node(&mut self, item: &Item) -> NodeId {
        let Some((declaration, build, record)) = self.identify(item) else {
            return NodeId::MISSING;
        };
        let id = self.add_draft(declaration, declaration.describe(record), item.span);
        self.check_node(declaration, record, id);
        self.describe_for_saves(declaration, record, id);
        self.lineage.push(id);
        let behaviour = build(self, record);
        self.lineage.pop();
        self.drafts[id.index()].step = CompiledNode {
            behaviour,
            end: self.drafts.len() as u32,
        };
        id
    }

    pub(super) fn idle_node(&mut self, span: Span) -> NodeId {
        self.add_draft(&DISABLED, DISABLED.label.to_owned(), span)
    }

    fn identify<'i>(
        &mut self,
        item: &'i Item,
    ) -> Option<(&'static Declaration, Build, &'i Record)> {
        if self.lineage.len() >= MAX_DEPTH {
            self.give_up(
                item.span,
                format!("the tree is deeper than the limit of {MAX_DEPTH} nodes; flatten it"),
            );
        } else if self.drafts.len() >= MAX_NODES {
            self.give_up(item.span, format!("with its subtrees, the tree has more than the limit of {MAX_NODES} nodes; make it smaller"));
        }
        if self.has_given_up {
            return None;
        }
        let Some(record) = item
            .as_record()
            .filter(|record| !record.name.text.is_empty())
        else {
            let advice = if matches!(item.kind, ItemKind::List(_)) {
                "put several in a `Sequence(children: [...])`"
            } else {
                "write one such as `Wait(seconds: 1)`"
            };
            self.error(item.span, format!("expected one node; {advice}"));
            self.note_mentions_in(item);
            return None;
        };
        let declaration = self.registry.find(&record.name.text);
        if declaration.is_none() {
            self.report_unknown(item, record);
        }
        Some((
            declaration?,
            self.registry.build_of(&record.name.text)?,
            record,
        ))
    }

    fn report_unknown(&mut self, item: &Item, record: &Record) {
        let kind = &record.name.text;
        let advice = suggest(
            kind,
            self.registry.iter().map(|known| known.name),
            "the reference lists every node",
        );
        self.error(record.name.span, format!("unknown node `{kind}`; {advice}"));
        self.note_mentions_in(item);
        // Its children may have mistakes of their own.
        let listed = match record.field("children").map(|list| &list.kind) {
            Some(ItemKind::List(children)) => children.as_slice(),
            _ => &[],
        };
        let stand_in = self.idle_node(item.span);
        self.lineage.push(stand_in);
        for child in listed.iter().chain(record.field("child")) {
            self.node(child);
        }
        self.lineage.pop();
    }

    fn add_draft(
        &mut self,
        declaration: &'static Declaration,
        label: String,
        span: Span,
    ) -> NodeId {
        let id = NodeId(self.drafts.len() as u32);
        let parent = self.lineage.last().copied();
        if let Some(parent) = parent {
            self.drafts[parent.index()].info.children.push(id);
        }
        // A version 1 save fits only while the state of each kind of node is laid out as it was.
        for state in declaration
            .fields
            .iter()
            .filter(|field| field.kind == FieldKind::State && field.is_in_version_1)
        {
            self.fingerprint = stable_hash::extend(self.fingerprint, state.name.as_bytes());
        }
        let file = &self.scope.file;
        let (path, line) = (file.path.clone(), file.source.line_of(span.start));
        let info = NodeInfo {
            declaration,
            needs: declaration.needs.to_vec(),
            name: None,
            label,
            path,
            line,
            span,
            parent,
            children: Vec::new(),
            transitions: Vec::new(),
        };
        self.drafts.push(Draft {
            step: CompiledNode {
                behaviour: Box::new(Blank),
                end: id.0 + 1,
            },
            outline: NodeOutline {
                kind: declaration.name.into(),
                name: None,
                parent: parent.map(NodeId::number),
                fields: 0,
                wording: 0,
            },
            info,
            traits: Traits::ACTION,
        });
        id
    }

    fn describe_for_saves(&mut self, declaration: &Declaration, record: &Record, id: NodeId) {
        let Draft { info, outline, .. } = &mut self.drafts[id.index()];
        let (mut hash, mut wording) = (stable_hash::EMPTY, stable_hash::EMPTY);
        for spec in declaration.parameters() {
            match (spec.kind, record.field(spec.name)) {
                (FieldKind::Child | FieldKind::Children, _) | (_, None) => {}
                (FieldKind::Script, Some(script)) => {
                    // By its file's name, so that it may move to another folder.
                    let file = script.as_str().and_then(|path| path.rsplit('/').next());
                    outline.kind =
                        format!("{} {}", declaration.name, file.unwrap_or_default()).into();
                }
                (_, Some(item)) => {
                    hash = hash_item(stable_hash::extend(hash, spec.name.as_bytes()), item);
                    let text = item.span.of(&self.scope.file.source.text);
                    let words = text.split(|next: char| !next.is_alphanumeric() && next != '_');
                    let others = words.filter(|word| !self.scope.keys.contains_key(*word));
                    wording = others.map(str::as_bytes).fold(wording, stable_hash::extend);
                }
            }
        }
        outline.name = info.name.as_deref().map(Into::into);
        [outline.fields, outline.wording] = [hash, wording].map(|hash| (hash ^ hash >> 32) as u32);
    }

    /// `item` as a record of that `declaration`, which is not a node's. Its fields' names are checked.
    pub(crate) fn record_of<'i>(
        &mut self,
        declaration: &Declaration,
        item: &'i Item,
    ) -> Option<&'i Record> {
        let (name, first) = (declaration.name, declaration.fields[0].name);
        let record = item
            .as_record()
            .filter(|record| [name, ""].contains(&record.name.text.as_str()));
        match record {
            Some(record) => self.check_record(declaration, record, &[]),
            None => {
                self.error(item.span, format!("expected `{name}({first}: ...)`"));
                self.note_mentions_in(item);
            }
        }
        record
    }

    /// Tells tools of one of the current node's transitions.
    pub(crate) fn add_transition(&mut self, state: &str, conditions: String, span: Span) {
        let (id, line) = (
            self.current_id(),
            self.scope.file.source.line_of(span.start),
        );
        let state = state.to_owned();
        let info = crate::declare::TransitionInfo {
            state,
            conditions,
            line,
            span,
        };
        self.drafts[id.index()].info.transitions.push(info);
    }

    fn check_record(&mut self, declaration: &Declaration, record: &Record, common: &[&str]) {
        let own = declaration.parameters().map(|spec| spec.name);
        let names: Vec<_> = own.chain(common.iter().copied()).collect();
        let misspelt = self.check_fields(declaration.name, record, &names);
        for spec in declaration
            .parameters()
            .filter(|spec| spec.is_required() && record.field(spec.name).is_none())
        {
            if !misspelt.contains(&spec.name) && record.values.is_empty() {
                self.error(
                    record.name.span,
                    format!(
                        "`{}` needs `{}`; add it. {}",
                        declaration.name,
                        spec.name,
                        spec.help()
                    ),
                );
            }
        }
    }

    fn check_node(&mut self, declaration: &Declaration, record: &Record, id: NodeId) {
        self.check_record(declaration, record, &COMMON_FIELDS);
        if let Some(name) = record.optional_field("name") {
            self.drafts[id.index()].info.name = name.as_str().map(str::to_owned);
            if name.as_str().is_none() {
                self.error(name.span, "`name` takes text in double quotes");
            }
        }
        if let Some(flag) = record
            .optional_field("disabled")
            .filter(|flag| !matches!(flag.kind, ItemKind::Bool(_)))
        {
            self.error(flag.span, "`disabled` takes `true` or `false`");
        }
    }

    /// Reports unknown, repeated and unnamed fields. Gives the fields that were probably meant.
    pub(super) fn check_fields<'n>(
        &mut self,
        kind: &str,
        record: &Record,
        known: &[&'n str],
    ) -> Vec<&'n str> {
        let mut misspelt = Vec::new();
        if let Some(value) = record.values.first() {
            self.error(
                value.span,
                format!("fields need their names, as in `{kind}({}: ...)`", known[0]),
            );
            record
                .values
                .iter()
                .for_each(|value| self.note_mentions_in(value));
        }
        let mut seen = Vec::new();
        for (name, item) in &record.fields {
            let text = name.text.as_str();
            if seen.contains(&text) {
                self.error(name.span, format!("`{text}` is given twice; remove one"));
            } else if known.contains(&text) {
                seen.push(text);
            } else {
                let advice = suggest(
                    text,
                    known.iter().copied(),
                    &format!("its fields are {}", known.join(", ")),
                );
                self.error(
                    name.span,
                    format!("`{kind}` has no field `{text}`; {advice}"),
                );
                misspelt.extend(crate::diagnostic::closest(text, known.iter().copied()));
                self.note_mentions_in(item);
            }
        }
        misspelt
    }

    /// Whether `item` is left out of the tree: it is disabled, or a child that it cannot do without is.
    pub(crate) fn skips(&mut self, item: &Item) -> bool {
        let skips = self.is_disabled(item);
        if skips {
            self.note_mentions_in(item);
        }
        skips
    }

    fn is_disabled(&self, item: &Item) -> bool {
        let Some(record) = item.as_record() else {
            return false;
        };
        let specs = self
            .registry
            .find(&record.name.text)
            .into_iter()
            .flat_map(Declaration::parameters);
        let mut vital = specs
            .filter(|spec| spec.kind == FieldKind::Child && spec.is_required())
            .filter_map(|spec| record.field(spec.name));
        record
            .field("disabled")
            .is_some_and(|flag| matches!(flag.kind, ItemKind::Bool(true)))
            || vital.any(|child| self.is_disabled(child))
    }

    pub(super) fn current_id(&self) -> NodeId {
        self.lineage[self.lineage.len() - 1]
    }

    pub(super) fn current(&self) -> &Draft {
        &self.drafts[self.current_id().index()]
    }

    #[doc(hidden)]
    pub fn field<F: Field>(&mut self, name: &str, record: &Record) -> F {
        self.field_of(self.current().info.declaration, name, record)
    }

    pub(crate) fn field_of<F: Field>(
        &mut self,
        declaration: &Declaration,
        name: &str,
        record: &Record,
    ) -> F {
        let spec = declaration
            .fields
            .iter()
            .find(|spec| spec.name == name)
            .expect("node! declares every field that it builds");
        match (
            record.field(name).filter(|_| spec.kind != FieldKind::State),
            spec.default.map(syntax::parse),
        ) {
            (Some(item), _) => F::build(self, spec, Some(item)),
            (None, Some(Ok(default))) => {
                self.is_at_default = true;
                let field = F::build(self, spec, Some(&default.root));
                self.is_at_default = false;
                field
            }
            (None, Some(Err(_))) => {
                self.error(
                    record.name.span,
                    format!(
                        "this node declares a default for `{name}` that is not RON; set the field"
                    ),
                );
                F::build(self, spec, None)
            }
            (None, None) => F::build(self, spec, None),
        }
    }

    /// Notes what is known of the current node: what its `analyse` found, if it has one.
    #[doc(hidden)]
    pub fn finish(&mut self, behaviour: &dyn Behaviour, analysed: Option<Traits>) {
        let id = self.current_id();
        self.drafts[id.index()].traits = analysed.unwrap_or(Traits {
            is_condition: behaviour.is_condition(),
            ..Traits::ACTION
        });
    }

    /// Adds a need that only some uses of the current node's kind have.
    pub(crate) fn add_need(&mut self, need: PartId) {
        let id = self.current_id();
        self.drafts[id.index()].info.needs.push(need);
    }

    /// What is known in advance about a child.
    pub fn traits(&self, child: NodeId) -> Traits {
        self.drafts
            .get(child.index())
            .map_or(Traits::CONDITION, |draft| draft.traits)
    }

    /// `None` for a child that had errors.
    pub(crate) fn info(&self, child: NodeId) -> Option<&NodeInfo> {
        Some(&self.drafts.get(child.index())?.info)
    }

    /// A child, if it is of the kind `B`.
    pub(crate) fn built<B: Behaviour>(&self, child: NodeId) -> Option<&B> {
        let behaviour: &dyn Any = &*self.drafts.get(child.index())?.step.behaviour;
        behaviour.downcast_ref()
    }

    pub(crate) fn parent_kind(&self) -> Option<&'static str> {
        Some(self.info(self.current().info.parent?)?.declaration.name)
    }

    /// Warns that `child` can never run, and says `why`.
    pub fn warn_unreachable(&mut self, child: NodeId, why: &str) {
        if let Some(Draft { info, .. }) = self.drafts.get(child.index()) {
            self.warning(
                info.span,
                format!("`{}` is unreachable: {why}", info.title()),
            );
        }
    }
}
