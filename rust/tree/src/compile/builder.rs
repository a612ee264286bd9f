use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::file::TreeFile;
use super::keys::Scope;
use super::nodes::Draft;
use super::references::References;
use super::{Compiled, FORMAT_VERSION, Files, MAX_DIAGNOSTICS, quoted_words};
use crate::blackboard::{Layout, Slot, Text, Units};
use crate::compile::Registry;
use crate::declare::{NodeId, file_stem, uncalled_methods};
use crate::diagnostic::{Diagnostic, Severity};
use crate::expr::{self, Formula, Test};
use crate::outline::{KeyOutline, TreeOutline};
use crate::parts::PartId;
use crate::runtime::{Aliases, Inbox, LocalInfo, Mapping, Program, Scratch};
use crate::stable_hash;
use crate::syntax::{Item, ItemKind, Span};

/// Assembles a program. Nodes use it to check themselves and to report problems.
pub struct Builder<'a> {
    pub(super) registry: &'a Registry,
    pub(super) files: &'a dyn Files,
    /// The file being compiled, and the keys that it can name.
    pub(super) scope: Scope,
    /// The files that led to it, outermost first.
    pub(super) callers: Vec<Scope>,
    pub(super) layout: Layout,
    /// For each slot, those of the file that made it: the first to declare its key, or one that passes a value.
    pub(super) slot_units: Vec<Units>,
    /// The field being built has its default, which is in metres whatever the file says.
    pub(super) is_at_default: bool,
    pub(super) drafts: Vec<Draft>,
    /// The node being built and its ancestors.
    pub(super) lineage: Vec<NodeId>,
    pub(super) subtrees: BTreeMap<String, Result<Rc<TreeFile>, String>>,
    pub(super) references: References,
    pub(super) expanded_bytes: usize,
    /// A limit was passed, so nothing more is compiled.
    pub(super) has_given_up: bool,
    /// Text that may name keys, though the compiler does not read it: scripts and disabled nodes.
    pub(super) mentions: HashSet<String>,
    /// Something that cannot be read may use any key.
    pub(super) may_use_any_key: bool,
    pub(super) fingerprint: u64,
    pub(super) keys: Vec<KeyOutline>,
    pub(super) locals: Vec<LocalInfo>,
    pub(super) version_1_slots: Vec<Slot>,
    pub(super) mappings: BTreeMap<NodeId, Mapping>,
    inboxes: BTreeMap<NodeId, Inbox>,
    pub(super) aliases: BTreeMap<NodeId, Aliases>,
    scripts: BTreeSet<String>,
    signals: BTreeSet<Text>,
    tests: Vec<Formula>,
    diagnostics: Vec<Diagnostic>,
    has_errors: bool,
}

impl<'a> Builder<'a> {
    pub(super) fn new(registry: &'a Registry, files: &'a dyn Files, file: Rc<TreeFile>) -> Self {
        Self {
            registry,
            files,
            scope: Scope::new(file, Default::default()),
            callers: Vec::new(),
            layout: Layout::default(),
            slot_units: Vec::new(),
            is_at_default: false,
            drafts: Vec::new(),
            lineage: Vec::new(),
            subtrees: BTreeMap::new(),
            references: References::default(),
            expanded_bytes: 0,
            has_given_up: false,
            mentions: HashSet::new(),
            may_use_any_key: false,
            fingerprint: stable_hash::EMPTY,
            keys: Vec::new(),
            locals: Vec::new(),
            version_1_slots: Vec::new(),
            mappings: BTreeMap::new(),
            inboxes: BTreeMap::new(),
            aliases: BTreeMap::new(),
            scripts: BTreeSet::new(),
            signals: BTreeSet::new(),
            tests: Vec::new(),
            diagnostics: Vec::new(),
            has_errors: false,
        }
    }

    pub(super) fn compile(mut self) -> Compiled {
        self.current_file();
        self.warn_of_unused_keys();
        let path = self.scope.file.path.clone();
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        diagnostics.sort_by_cached_key(|found| {
            (found.path != *path, found.path.clone(), found.span.start)
        });
        let subtrees = self.subtrees.keys().cloned().collect();
        let scripts = self.scripts.iter().cloned().collect();
        Compiled {
            diagnostics,
            subtrees,
            named_trees: self.references.named_trees(),
            scripts,
            program: (!self.has_errors).then(|| Arc::new(self.into_program())),
        }
    }

    fn into_program(self) -> Program {
        let mut tests_reading = [0; 64];
        for (index, test) in self.tests.iter().take(64).enumerate() {
            for (bit, tests) in tests_reading.iter_mut().enumerate() {
                *tests |= (test.reads >> bit & 1) << index;
            }
        }
        let (steps, nodes, outlines): (Vec<_>, Vec<_>, Vec<_>) = self
            .drafts
            .into_iter()
            .map(|draft| (draft.step, draft.info, draft.outline))
            .collect();
        Program {
            steps: steps.into(),
            nodes: nodes.into(),
            shortcuts: self
                .tests
                .iter()
                .map(|test| expr::Shortcut::of(&test.expr))
                .collect(),
            tests: self.tests.into(),
            tests_reading,
            signals: self.signals.into_iter().collect(),
            local_places: self
                .locals
                .iter()
                .map(|local| (local.node, local.field.clone(), local.child))
                .zip(0..)
                .collect(),
            locals: self.locals.into(),
            mappings: self.mappings,
            inboxes: self.inboxes.into_values().collect(),
            aliases: self.aliases,
            outline: Arc::new(TreeOutline {
                nodes: outlines,
                keys: self.keys,
            }),
            last_matching: Default::default(),
            version_1_slots: self.version_1_slots.into(),
            layout: Arc::new(self.layout),
            fingerprint: self.fingerprint,
            as_released: None,
        }
    }

    /// Compiles the `Tree(...)` of the current scope's file, and gives its root.
    pub(super) fn current_file(&mut self) -> NodeId {
        let file = self.scope.file.clone();
        self.fingerprint = file.fingerprint(self.fingerprint);
        let item = match &file.root {
            Ok(item) => item,
            Err(errors) => {
                errors
                    .iter()
                    .for_each(|error| self.error(error.span, error.message.clone()));
                self.may_use_any_key = true;
                return NodeId::MISSING;
            }
        };
        let Some(tree) = item
            .as_record()
            .filter(|tree| matches!(tree.name.text.as_str(), "Tree" | ""))
        else {
            self.error(item.span, "a tree file holds one `Tree(root: ...)`");
            return NodeId::MISSING;
        };
        if !tree
            .field("version")
            .is_none_or(|version| self.check_version(version))
        {
            return NodeId::MISSING;
        }
        self.check_fields(
            "Tree",
            tree,
            &["version", "units", "blackboard", "private", "root"],
        );
        if let Some(units) = tree.field("units") {
            self.read_units(units);
        }
        self.declare_keys(tree);
        match tree.field("root") {
            Some(root) if self.skips(root) => self.idle_node(root.span),
            Some(root) => self.node(root),
            None => {
                self.error(tree.name.span, "the tree has no root; add `root: ...`");
                NodeId::MISSING
            }
        }
    }

    fn read_units(&mut self, units: &Item) {
        let word = units.as_record().map(|word| word.name.text.as_str());
        match word.or(units.as_str()) {
            Some("Metres" | "Meters") => self.scope.units = Units::Metres,
            _ => self.error(
                units.span,
                "write `units: Metres`, or leave it out for metres in 3D and pixels in 2D",
            ),
        }
    }

    fn check_version(&mut self, version: &Item) -> bool {
        let message = match version.kind {
            ItemKind::Int(1..=FORMAT_VERSION) | ItemKind::Float(1.0) => return true,
            ItemKind::Int(newer @ 1..) => format!(
                "this file has version {newer}, but this Prowl reads up to {FORMAT_VERSION}; update Prowl"
            ),
            _ => format!("write `version: {FORMAT_VERSION}`"),
        };
        self.error(version.span, message);
        false
    }

    /// Reports a problem that stops the tree.
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        let is_first = !std::mem::replace(&mut self.has_errors, true);
        if is_first || self.diagnostics.len() < MAX_DIAGNOSTICS {
            self.report(Severity::Error, span, message.into());
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// Reports a likely mistake. Those of a subtree show when that file is checked.
    pub fn warning(&mut self, span: Span, message: impl Into<String>) {
        if self.callers.is_empty() && self.diagnostics.len() < MAX_DIAGNOSTICS {
            self.report(Severity::Warning, span, message.into());
        }
    }

    pub(super) fn give_up(&mut self, span: Span, message: String) {
        self.error(span, message);
        self.has_given_up = true;
    }

    fn report(&mut self, severity: Severity, span: Span, message: String) {
        let source = &self.scope.file.source;
        let is_repeat = self
            .diagnostics
            .iter()
            .any(|old| old.span == span && old.message == message && old.path == source.path);
        if !is_repeat && !self.has_given_up {
            self.diagnostics
                .push(source.diagnose(severity, span, message));
        }
    }

    /// Says that the tree sends a signal of that name, so that an inspector can offer to wire it.
    pub fn add_signal(&mut self, name: &Text) {
        self.signals.insert(name.clone());
    }

    /// Has the events of those `names` wait in `scratch` for the current node.
    pub(crate) fn add_inbox(&mut self, scratch: Scratch, names: BTreeSet<Text>) {
        let (machine, slot) = (self.current_id(), scratch.0);
        if !names.is_empty() {
            self.inboxes.insert(
                machine,
                Inbox {
                    machine,
                    slot,
                    names,
                },
            );
        }
    }

    pub(crate) fn add_test(&mut self, formula: Formula) -> Test {
        self.tests.push(formula);
        Test(self.tests.len() as u32 - 1)
    }

    /// The answer of a test that is a plain `true` or `false`.
    pub fn constant_answer(&self, test: Test) -> Option<bool> {
        self.tests[test.0 as usize]
            .as_constant()
            .filter(|value| value.is_set())
            .map(|value| *value == true.into())
    }

    /// An expression in a string, or a bare literal or `Var`.
    pub(crate) fn formula(&mut self, item: &Item) -> Option<Formula> {
        if let Some(key) = item.as_var() {
            let (slot, value_type) = self.key(key)?;
            return Some(Formula {
                expr: expr::Expr::Key(slot),
                value_type,
                reads: slot.bit(),
                reads_nodes: false,
            });
        }
        let Some(text) = item.as_str() else {
            return self.literal(item).map(Formula::constant);
        };
        quoted_words(text).for_each(|word| self.note_string(word, item.span));
        let units = self.scope.units;
        let mut find = |name: &str| {
            let (slot, value_type) = self.find_key(name)?;
            Ok((slot, value_type, self.slot_units[slot.index()]))
        };
        let errors = match expr::parse(text, units, &mut find) {
            Ok(formula) => {
                if formula.reads_nodes {
                    self.add_need(PartId::of::<dyn expr::Members>());
                }
                return Some(formula);
            }
            Err(errors) => errors,
        };
        self.note_mentions(text);
        // Escapes shift the places within a string, so then all of it is marked.
        let offset = item
            .span
            .of(&self.scope.file.source.text)
            .get(1..)
            .and_then(|written| written.find(text));
        for error in errors {
            let start = offset.map(|offset| item.span.start + 1 + offset);
            self.error(
                start.map_or(item.span, |start| Span {
                    start: start + error.span.start,
                    end: start + error.span.end,
                }),
                error.message,
            );
        }
        None
    }

    /// A `uid://` tells a reader nothing, so the current node is labelled with its file's name.
    pub(super) fn label_with_path(&mut self, written: &str, path: &str) {
        if let Some(uid) = written.strip_prefix("uid://") {
            let id = self.current_id();
            let label = &mut self.drafts[id.index()].info.label;
            *label = label.replace(uid, file_stem(path));
        }
    }

    /// Resolves a script's path, and checks that there is such a script.
    pub(crate) fn script(&mut self, written: &str, span: Span) -> Text {
        let is_path = written.contains(['/', '\\', '.']);
        let script = match is_path.then(|| self.locate(written)) {
            Some(Ok(path)) => path,
            Some(Err(why)) => {
                self.error(span, format!("cannot use the script `{written}`: {why}"));
                return written.into();
            }
            None => written.to_owned(),
        };
        self.label_with_path(written, &script);
        if script.is_empty() {
            self.error(span, "name a script, by its path or its `class_name`");
        } else if self.check_case(written, &script, span) && self.scripts.insert(script.clone()) {
            match self.files.script(&script) {
                Ok(Some(source)) => {
                    self.note_mentions(&source);
                    for mistake in uncalled_methods(&source) {
                        self.warning(span, format!("in `{script}`, {mistake}"));
                    }
                }
                Ok(None) => self.may_use_any_key = true,
                Err(why) => self.error(span, format!("cannot use the script `{script}`: {why}")),
            }
        }
        script.as_str().into()
    }
}
