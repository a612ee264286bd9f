//! The shape of a recorded tree.

use prowl_tree::blackboard::Text;
use prowl_tree::declare::Category;
use prowl_tree::runtime::Program;
use serde::{Deserialize, Serialize};

const TRANSITION: &str = "transition";

/// One node, as a debugger shows it. A transition is shown as one too: its `name` is the state that
/// it leads to, and its `label` its conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineNode {
    /// Always an earlier node. `None` for the root.
    pub parent: Option<u32>,
    /// Such as `Wait`.
    pub kind: String,
    /// "composite", "decorator", "condition", "action" or "transition".
    pub category: String,
    /// The `name` that the file gives it.
    pub name: Option<String>,
    /// Such as "Wait 1.5 s".
    pub label: String,
    /// The file that holds it.
    pub path: Text,
    /// Counted from 1.
    pub line: u32,
    /// Its first byte in that file.
    offset: u32,
}

impl OutlineNode {
    /// Its name or, failing that, its description.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.label)
    }

    /// Where it is written. That is the same for every agent, run and use of a subtree.
    pub fn place(&self) -> String {
        format!("{}:{}:{}", self.path, self.offset, self.kind)
    }

    /// Whether it stands for a `To(...)` of its parent.
    pub fn is_transition(&self) -> bool {
        self.category == TRANSITION
    }

    pub(super) fn is_state(&self) -> bool {
        self.kind == "State"
    }

    pub(super) fn is(&self, category: Category) -> bool {
        self.category == category_name(category)
    }
}

/// An agent's nodes. Subtrees that it chose at run time come after its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The agent's name.
    pub agent: String,
    /// A node's number is its place here.
    pub nodes: Vec<OutlineNode>,
}

impl Outline {
    /// The nodes of `program`, numbered from `first`, with its root under `owner`. Then its transitions.
    pub(super) fn nodes_of(program: &Program, first: u32, owner: Option<u32>) -> Vec<OutlineNode> {
        let nodes = program.nodes().map(|(_, info)| OutlineNode {
            parent: info.parent.map(|parent| first + parent.number()).or(owner),
            kind: info.declaration.name.to_owned(),
            category: category_name(info.declaration.category).to_owned(),
            name: info.name.clone(),
            label: info.label.clone(),
            path: info.path.clone(),
            line: info.line as u32,
            offset: info.span.start as u32,
        });
        let transitions = program.nodes().flat_map(|(id, info)| {
            info.transitions.iter().map(move |way| OutlineNode {
                parent: Some(first + id.number()),
                kind: "To".to_owned(),
                category: TRANSITION.to_owned(),
                name: Some(way.state.clone()),
                label: way.conditions.clone(),
                path: info.path.clone(),
                line: way.line as u32,
                offset: way.span.start as u32,
            })
        });
        nodes.chain(transitions).collect()
    }

    /// The nodes' numbers, each followed by those of its descendants.
    pub fn preorder(&self) -> Vec<u32> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        let mut pending = Vec::new();
        for (id, node) in self.nodes.iter().enumerate().rev() {
            match node.parent {
                Some(parent) => children[parent as usize].push(id as u32),
                None => pending.push(id as u32),
            }
        }
        let next = || {
            pending
                .pop()
                .inspect(|id| pending.append(&mut children[*id as usize]))
        };
        std::iter::from_fn(next).collect()
    }

    /// The node with that number, which must exist.
    pub fn node(&self, id: u32) -> &OutlineNode {
        &self.nodes[id as usize]
    }

    /// `id`, its parent, and so on up to the root.
    pub fn lineage(&self, id: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(id), |id| self.node(*id).parent)
    }

    pub(super) fn children(&self, id: u32) -> impl Iterator<Item = u32> {
        self.under(id)
            .filter(|child| !self.node(*child).is_transition())
    }

    pub(super) fn transitions(&self, id: u32) -> impl Iterator<Item = u32> {
        self.under(id)
            .filter(|child| self.node(*child).is_transition())
    }

    fn under(&self, id: u32) -> impl Iterator<Item = u32> {
        (id + 1..self.nodes.len() as u32).filter(move |child| self.node(*child).parent == Some(id))
    }

    /// Whether a designer thinks of it as a branch: it has a name, or is a child of the top composite.
    pub(super) fn is_branch(&self, id: u32) -> bool {
        let mut above = self.lineage(id).skip(1).map(|id| self.node(id));
        let Some(parent) = above.next() else {
            return false;
        };
        self.node(id).name.is_some()
            || parent.is(Category::Composite) && above.all(|node| !node.is(Category::Composite))
    }

    /// What to call the branch at `id`. One with no name goes by the first thing that it does.
    pub(super) fn branch_title(&self, mut id: u32) -> &str {
        loop {
            let node = self.node(id);
            let first_deed = self.children(id).find(|child| !self.only_asks(*child));
            match first_deed.filter(|_| node.name.is_none() && !node.is(Category::Action)) {
                Some(child) => id = child,
                None => return node.title(),
            }
        }
    }

    fn only_asks(&self, mut id: u32) -> bool {
        while let Some(child) = self
            .children(id)
            .last()
            .filter(|_| !self.node(id).is(Category::Action))
        {
            id = child;
        }
        self.node(id).is(Category::Condition)
    }

    /// Whether each of `nodes`, numbered from `first`, comes after its parent.
    pub(super) fn are_ordered(nodes: &[OutlineNode], first: usize) -> bool {
        let mut numbered = nodes.iter().zip(first..);
        numbered.all(|(node, id)| node.parent.is_none_or(|parent| (parent as usize) < id))
    }

    /// Roughly, the bytes that `nodes` take.
    pub(super) fn weigh(nodes: &[OutlineNode]) -> usize {
        nodes
            .iter()
            .map(|node| size_of::<OutlineNode>() + 128 + node.label.len())
            .sum()
    }
}

fn category_name(category: Category) -> &'static str {
    match category {
        Category::Composite => "composite",
        Category::Decorator => "decorator",
        Category::Condition => "condition",
        Category::Action => "action",
    }
}
