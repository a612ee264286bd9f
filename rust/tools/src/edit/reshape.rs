//! Wrapping, unwrapping, and changing a node's kind.

use std::mem::discriminant;

use prowl_tree::declare::{FieldKind, FieldSpec};
use prowl_tree::syntax::Span;

use super::document::{Document, Node};
use super::draft::{Draft, put_field};
use super::fragment::Fragment;
use super::machines::Cargo;
use super::{Outcome, Place, refusal};

impl Document {
    /// A document whose root is `template`, written in this one's style.
    fn template(&self, template: &str) -> Outcome<Self> {
        let source = self.source()?;
        let (newline, step) = (source.newline(), source.indent_step());
        let document = self.with_text(&format!("Tree({newline}{step}root: {template}{newline})"));
        match document.node(0) {
            Ok(node) if node.declaration.is_some() && node.children.is_empty() => Ok(document),
            _ => Err(refusal(format!("`{template}` is not a kind of node."))),
        }
    }
}

/// The field that a node's branch goes in.
fn main_slot(node: &Node) -> Option<&'static FieldSpec> {
    node.slots().min_by_key(|spec| !spec.is_required())
}

impl Draft {
    /// Gives the new parent.
    pub(super) fn wrap(&mut self, nodes: &[usize], template: &str) -> Outcome<usize> {
        let (first, others) = (nodes[0], &nodes[1..]);
        self.document.check_reshaping(nodes)?;
        let (count, wrapper) = (
            self.document.nodes().len(),
            self.document.template(template)?,
        );
        let slot = main_slot(wrapper.node(0)?);
        let slot =
            slot.ok_or_else(|| refusal("Only a composite or a decorator can wrap a node."))?;
        if wrapper.node(0)?.is_state() && self.document.machine_over(first).is_none() {
            return self.wrap(nodes, "StateMachine(children: [])");
        }
        if others.is_empty() || slot.kind == FieldKind::Children {
            self.wrap_one(first, template)?;
            self.settle(self.document.node(first)?.children.clone())?;
            let added = self.document.nodes().len() - count;
            let others: Vec<_> = others.iter().map(|node| node + added).collect();
            if !others.is_empty() {
                self.relocate(&others, Place::Into(first))?;
            }
        } else {
            self.wrap(nodes, "Sequence(children: [])")?;
            self.wrap_one(first, template)?;
        }
        Ok(first)
    }

    pub(super) fn wrap_one(&mut self, node: usize, template: &str) -> Outcome {
        let (source, old) = (self.document.source()?, self.document.node(node)?.span);
        let mut wrapper = Self::new(self.document.template(template)?);
        wrapper.insert(
            Place::Into(0),
            vec![Fragment::bare(source, old)],
            Cargo::Nodes,
        )?;
        let new = source.join(
            &wrapper.document.fragment(0)?.lines,
            source.indent_at(old.start),
        );
        self.commit_at(node, vec![(old, new)])
    }

    /// Gives the nodes that take its place.
    pub(super) fn unwrap(&mut self, index: usize) -> Outcome<Vec<usize>> {
        let before = self.document.clone();
        let (source, node) = (before.source()?, before.node(index)?);
        before.check_reshaping(&[index])?;
        before.check_no_states_under(index)?;
        match node.children[..] {
            [] => Err(refusal(format!(
                "\"{}\" has no children to keep.",
                node.title()
            ))),
            [child] => {
                let child = before.node(child)?.span;
                let kept = source.join(&source.lines(child), source.indent_at(node.span.start));
                self.commit(vec![(
                    node.span,
                    source.surviving_comments(node.span, child) + &kept,
                )])?;
                Ok(vec![index])
            }
            _ if node.is_listed => {
                let moved = self.relocate(&node.children, Place::Before(index))?;
                let shell = node.end - 1;
                let (brackets, member) = self.document.membership(shell)?;
                self.commit(brackets.remove(member, Span::default()))?;
                Ok(moved)
            }
            _ => Err(refusal(format!(
                "Only one node fits here, but \"{}\" has several children.",
                node.title()
            ))),
        }
    }

    pub(super) fn change_kind(&mut self, index: usize, template: &str) -> Outcome {
        let (before, template) = (self.document.clone(), self.document.template(template)?);
        let (old, new) = (before.node(index)?, template.node(0)?);
        let record = before.record(index)?;
        before.check_reshaping(&[index])?;
        before.check_no_states_under(index)?;

        let has_no_slot = |child: &&usize| new.parameter(before.nodes()[**child].field).is_none();
        let orphans: Vec<_> = old.children.iter().filter(has_no_slot).copied().collect();
        let slot = main_slot(new).filter(|_| orphans.len() == old.children.len());
        if !orphans.is_empty() && slot.is_none() {
            return Err(refusal(format!(
                "`{}` has no place for the children of \"{}\". Move them first.",
                new.kind,
                old.title()
            )));
        }
        let fragments = orphans
            .iter()
            .map(|&child| before.fragment(child))
            .collect::<Outcome<Vec<_>>>()?;
        self.delete(&orphans, true)?;

        for (name, _) in record
            .fields
            .iter()
            .filter(|(name, _)| !matches!(name.text.as_str(), "name" | "disabled"))
        {
            let suits = match (old.parameter(&name.text), new.parameter(&name.text)) {
                (Some(was), Some(is)) => discriminant(&was.kind) == discriminant(&is.kind),
                (_, is) => is.is_some(),
            };
            if !suits {
                self.set_field(index, &name.text, None)?;
            }
        }
        let kind = self.document.record(index)?.name.span;
        self.commit(vec![(kind, new.kind.clone())])?;

        for (name, value) in &template.record(0)?.fields {
            let is_identity = new
                .parameter(&name.text)
                .is_some_and(|spec| spec.kind == FieldKind::Script);
            if is_identity || self.document.record(index)?.field(&name.text).is_none() {
                self.set_field(index, &name.text, Some(value.span.of(template.text())))?;
            }
        }
        if let Some(slot) = slot.filter(|_| !fragments.is_empty()) {
            let source = self.document.source()?;
            let is_list = slot.kind == FieldKind::Children;
            let value = Fragment::joined(fragments, is_list, source.indent_step());
            let item = self.document.item(index)?;
            self.commit(put_field(source, item, slot.name, value, &[]))?;
        }
        self.settle(self.document.node(index)?.children.clone())?;
        Ok(())
    }
}
