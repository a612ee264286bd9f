//! Nodes that leave their file, or arrive from another: copying, pasting and extracting.

use std::collections::BTreeSet;
use std::ops::Range;

use prowl_tree::compile::FORMAT_VERSION;
use prowl_tree::syntax::Span;

use super::document::Document;
use super::draft::Draft;
use super::fragment::Fragment;
use super::keys::KeyEntry;
use super::machines::Cargo;
use super::{Outcome, Place, refusal, values};

impl Document {
    /// Nodes as RON text, with their comments, and commas between them.
    pub fn copy(&self, nodes: &[usize]) -> Outcome<String> {
        let nodes = self.outermost(nodes)?;
        let separator = if nodes.len() > 1 { "," } else { "" };
        let mut lines = Vec::new();
        for node in nodes {
            lines.extend(self.fragment(node)?.into_lines(separator));
        }
        Ok(lines.join("\n"))
    }

    /// The text of a file at `path` that holds a node's branch, and declares the keys that it uses.
    pub fn extracted(&self, node: usize, path: &str) -> Outcome<String> {
        let (source, branch) = (self.source()?, self.node(node)?);
        if branch.is_disabled {
            return Err(refusal("Enable the node before extracting it."));
        }
        let (newline, step) = (source.newline(), source.indent_step());
        let empty = format!("Tree({newline}{step}version: {FORMAT_VERSION},{newline}){newline}");
        let mut draft = Draft::new(self.with_text(&empty));
        draft.set_units(self.is_in_metres())?;
        draft.insert(
            Place::Into(0),
            vec![Fragment::bare(source, branch.span)],
            Cargo::Nodes,
        )?;
        for key in self.declared_for(self, node..branch.end) {
            draft.declare_key(key.name, key.declaration, false)?;
        }
        draft.set_path(path.to_owned(), str::to_owned)?;
        Ok(draft.document.text().to_owned())
    }

    /// Its declarations of the keys that those nodes of `user` name.
    fn declared_for(&self, user: &Self, nodes: Range<usize>) -> Vec<KeyEntry<'_>> {
        let used: BTreeSet<_> = nodes.flat_map(|node| user.keys_of(node)).collect();
        self.keys()
            .into_iter()
            .filter(|key| used.contains(key.name))
            .collect()
    }

    /// A document whose root has the nodes in `text` as its children.
    fn pasted(&self, text: &str) -> Outcome<Self> {
        let whole = self.with_text(text);
        let is_file = whole.problem().is_none() && !whole.nodes().is_empty();
        let text = if is_file {
            whole.copy(&[0])?
        } else {
            text.to_owned()
        };
        let pasted = self.with_text(&format!("Tree(root: Sequence(children: [\n{text}\n]))"));
        let is_node = |&node: &usize| pasted.nodes()[node].kind.starts_with(char::is_uppercase);
        let has_nodes =
            |root: &super::Node| !root.children.is_empty() && root.children.iter().all(is_node);
        match pasted.nodes().first().is_some_and(has_nodes) {
            true => Ok(pasted),
            false => Err(refusal(
                "That text does not hold nodes, such as `Wait(seconds: 1)`.",
            )),
        }
    }

    /// The root's children, with every comment between them.
    fn pasted_nodes(&self) -> Outcome<Vec<Fragment>> {
        let (source, children) = (self.source()?, &self.node(0)?.children);
        let (brackets, _) = self.membership(1)?;
        let mut start = 0;
        let fragment = |(index, &child): (usize, &usize)| {
            let end = if index + 1 == children.len() {
                self.text().len()
            } else {
                brackets.extent(index).end
            };
            let extent = Span::new(std::mem::replace(&mut start, end), end);
            Fragment::with_comments(source, self.nodes()[child].span, extent)
        };
        Ok(children.iter().enumerate().map(fragment).collect())
    }
}

impl Draft {
    pub(super) fn paste(
        &mut self,
        place: Place,
        text: &str,
        from: Option<&Document>,
    ) -> Outcome<Vec<usize>> {
        let origin = from.unwrap_or(&self.document).clone();
        let mut pasted = Self::new(origin.pasted(text)?);
        pasted.set_path(self.document.path.clone(), str::to_owned)?;
        let pasted = pasted.document;
        for key in origin.declared_for(&pasted, 0..pasted.nodes().len()) {
            if self.document.keys().iter().all(|own| own.name != key.name) {
                self.declare_key(key.name, key.declaration, key.is_private)?;
            }
        }
        self.deliver(
            place,
            pasted.pasted_nodes()?,
            pasted.cargo(&pasted.node(0)?.children)?,
        )
    }

    pub(super) fn extract(&mut self, index: usize, path: &str) -> Outcome {
        let before = self.document.clone();
        before.check_reshaping(&[index])?;
        let node = before.node(index)?;
        self.commit(vec![(
            node.span,
            format!("Subtree(tree: {})", values::quote(&before.way_to(path))),
        )])?;
        if !node.name.is_empty() {
            self.set_field(index, "name", Some(&values::quote(&node.name)))?;
        }
        // A subtree shares the other keys by name.
        for key in before
            .declared_for(&before, index..node.end)
            .iter()
            .filter(|key| key.is_private)
        {
            self.set_entry(index, "with", key.name, Some(&values::var(key.name)))?;
        }
        Ok(())
    }
}
