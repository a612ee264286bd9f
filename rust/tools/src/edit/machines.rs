//! Keeping state machines whole: a machine holds only states, their names differ, and transitions follow them.

use prowl_tree::syntax::{Item, ItemKind};

use super::document::{Document, Node};
use super::draft::Draft;
use super::fragment::Fragment;
use super::{Outcome, Place, refusal, values};

pub(super) const TRANSITIONS: &str = "transitions";

impl Node {
    pub(super) fn is_machine(&self) -> bool {
        self.kind == "StateMachine"
    }

    pub(super) fn is_state(&self) -> bool {
        self.kind == "State"
    }

    /// Whether it is a `To(...)`, which is edited as a node is, but is nobody's child.
    pub fn is_transition(&self) -> bool {
        self.field == TRANSITIONS || self.kind == "To"
    }
}

/// What is on its way to a [`Place`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cargo {
    Transitions,
    States,
    Nodes,
}

impl Document {
    /// The name of the state that a transition leads to.
    pub fn state_of(&self, transition: usize) -> Option<&str> {
        let is_transition = self.node(transition).ok()?.is_transition();
        let record = self.record(transition).ok().filter(|_| is_transition)?;
        record.field("state").and_then(Item::as_str)
    }

    /// A transition's conditions, in words.
    pub fn conditions_of(&self, transition: usize) -> String {
        let is_transition = self.node(transition).is_ok_and(Node::is_transition);
        let record = self.record(transition).ok().filter(|_| is_transition);
        record
            .map(prowl_tree::nodes::describe_conditions)
            .unwrap_or_default()
    }

    pub(super) fn cargo(&self, nodes: &[usize]) -> Outcome<Cargo> {
        let count = |is: fn(&Node) -> bool| {
            nodes
                .iter()
                .filter(|node| is(&self.nodes()[**node]))
                .count()
        };
        match count(Node::is_transition) {
            0 if count(Node::is_state) == nodes.len() => Ok(Cargo::States),
            0 => Ok(Cargo::Nodes),
            all if all == nodes.len() => Ok(Cargo::Transitions),
            _ => Err(refusal("Select either transitions or nodes, and not both.")),
        }
    }

    /// `node`, its parent, and so on.
    pub(super) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        let first = (node < self.nodes().len()).then_some(node);
        std::iter::successors(first, |node| self.nodes()[*node].parent)
    }

    /// The machine that `node` is a child of.
    pub(super) fn machine_over(&self, node: usize) -> Option<usize> {
        let node = self
            .nodes()
            .get(node)
            .filter(|node| !node.is_transition())?;
        node.parent
            .filter(|parent| self.nodes()[*parent].is_machine())
    }

    /// Where states go that are sent to `place`: into its machine, or beside the state that it is in.
    pub(super) fn place_for_states(&self, place: Place) -> Option<Place> {
        let node = place.node();
        if matches!(place, Place::Into(_)) && self.nodes().get(node)?.is_machine() {
            return Some(place);
        }
        let Some(state) = self
            .lineage(node)
            .find(|node| self.machine_over(*node).is_some())
        else {
            return self
                .lineage(node)
                .find(|node| self.nodes()[*node].is_machine())
                .map(Place::Into);
        };
        Some(match place {
            Place::Before(_) => Place::Before(state),
            _ => Place::After(state),
        })
    }

    /// The transitions of a state's machine that lead to it, and to no other of its name.
    pub(super) fn ways_into(&self, state: usize) -> Vec<usize> {
        let (nodes, name) = (self.nodes(), &self.nodes()[state].name);
        let machine = self
            .machine_over(state)
            .filter(|_| !self.is_name_taken(state, name));
        let owners = machine
            .into_iter()
            .flat_map(|machine| nodes[machine].children.iter().copied().chain([machine]));
        let ways = owners.flat_map(|owner| &nodes[owner].transitions).copied();
        ways.filter(|way| self.state_of(*way) == Some(name))
            .collect()
    }

    fn is_name_taken(&self, state: usize, name: &str) -> bool {
        let siblings = self
            .machine_over(state)
            .into_iter()
            .flat_map(|machine| &self.nodes()[machine].children);
        let mut others = siblings
            .filter(|other| **other != state)
            .map(|other| &self.nodes()[*other]);
        others.any(|other| other.is_state() && other.name == name)
    }

    /// `wanted` or, if another state has that name, the same with a number.
    fn free_name(&self, state: usize, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names
            .find(|name| !self.is_name_taken(state, name))
            .unwrap_or_default()
    }

    /// Refuses to wrap, unwrap or change what only makes sense in its machine.
    pub(super) fn check_reshaping(&self, nodes: &[usize]) -> Outcome {
        for &index in nodes {
            let node = self.node(index)?;
            if node.is_transition() {
                return Err(refusal("A transition is not a node. Select a node."));
            }
            if node.is_state() && self.machine_over(index).is_some() {
                return Err(refusal(
                    "A state machine holds only states. Select what is in the state.",
                ));
            }
        }
        Ok(())
    }

    /// Refuses to take a machine away from around its states.
    pub(super) fn check_no_states_under(&self, node: usize) -> Outcome {
        let node = self.node(node)?;
        match node.is_machine() && node.children.len() + node.transitions.len() > 0 {
            true => Err(refusal(
                "States and transitions need their machine. Move or delete them first.",
            )),
            false => Ok(()),
        }
    }
}

impl Draft {
    /// Adds nodes where their kind can go. Gives the new nodes.
    pub(super) fn deliver(
        &mut self,
        place: Place,
        new: Vec<Fragment>,
        cargo: Cargo,
    ) -> Outcome<Vec<usize>> {
        if cargo != Cargo::States || self.document.place_for_states(place).is_some() {
            let added = self.insert(place, new, cargo)?;
            return self.settle(added);
        }
        let mut machine = Fragment::list(new, self.document.source()?.indent_step());
        if let Some(last) = machine.lines.last_mut() {
            last.push(')');
        }
        let added = self.insert(
            place,
            vec![machine.prefixed("StateMachine(children: ")],
            Cargo::Nodes,
        )?;
        self.settle(self.document.node(added[0])?.children.clone())
    }

    /// Makes a named state of each of `nodes` that has come to be a machine's child. Gives where they are then.
    pub(super) fn settle(&mut self, mut nodes: Vec<usize>) -> Outcome<Vec<usize>> {
        for at in 0..nodes.len() {
            let index = nodes[at];
            if self.document.machine_over(index).is_none() {
                continue;
            }
            let node = self.document.node(index)?.clone();
            if !node.is_state() {
                self.wrap_one(index, "State()")?;
                nodes
                    .iter_mut()
                    .filter(|later| **later > index)
                    .for_each(|later| *later += 1);
            }
            let file = self
                .document
                .subtree_of(index + 1)
                .or(self.document.script_of(index + 1));
            let wanted = match (&node.name[..], file.filter(|_| !node.is_state())) {
                ("", None) => &node.kind,
                ("", Some(_)) => node.label.trim_start_matches("Subtree "),
                (name, _) => name,
            };
            let name = self.document.free_name(index, wanted);
            if name != self.document.node(index)?.name {
                // States that come together keep the ways between them.
                let arrived = nodes
                    .iter()
                    .flat_map(|state| &self.document.nodes()[*state].transitions);
                let ways = arrived
                    .copied()
                    .filter(|way| self.document.state_of(*way) == Some(&node.name));
                self.name_state(index, &name, ways.collect())?;
            }
        }
        Ok(nodes)
    }

    /// Gives whether `node` is a state, which it then renames, with the transitions that lead to it.
    pub(super) fn rename_state(&mut self, node: usize, value: Option<&str>) -> Outcome<bool> {
        if !self.document.node(node)?.is_state() {
            return Ok(false);
        }
        let parsed = value.and_then(|value| prowl_tree::syntax::parse(value).ok());
        let name = match parsed.map(|parsed| parsed.root.kind) {
            Some(ItemKind::String(name)) if !name.trim().is_empty() => name,
            _ => return Err(refusal("A state needs a name, for transitions to go to.")),
        };
        if self.document.is_name_taken(node, &name) {
            return Err(refusal(format!(
                "This machine already has a state called \"{name}\"."
            )));
        }
        self.name_state(node, &name, self.document.ways_into(node))?;
        Ok(true)
    }

    fn name_state(&mut self, state: usize, name: &str, ways: Vec<usize>) -> Outcome {
        let quoted = values::quote(name);
        let written = ways
            .iter()
            .filter_map(|way| self.document.record(*way).ok()?.field("state"));
        self.commit(written.map(|old| (old.span, quoted.clone())).collect())?;
        self.set_field(state, "name", Some(&quoted))
    }
}
