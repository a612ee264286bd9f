//! An agent at one point of a timeline, and the entries that lead from one point to the next.

use std::sync::Arc;

use prowl_tree::blackboard::Text;
use serde::{Deserialize, Serialize};

use super::{Outline, OutlineNode};

/// How a node's latest run stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Phase {
    #[default]
    Unvisited,
    Running,
    Succeeded,
    Failed,
    Aborted,
}

/// Why a node answered as it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// Such as "health < 0.2 is false (health is 0.85)".
    pub text: Text,
    /// Whether the node decided that itself, rather than passing on a child's answer.
    pub is_own: bool,
}

/// What a look at a node found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// False if it would fail.
    pub passes: bool,
    /// Why.
    pub reason: Reason,
}

/// What is known of one node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// Its latest run.
    pub phase: Phase,
    /// The time, in seconds, at which that phase began.
    pub since: f64,
    /// Why that run failed or was aborted, or why a transition fired.
    pub ending: Option<Reason>,
    /// What the latest tick found, if it looked at the node without entering it.
    pub look: Option<Verdict>,
    /// Whether it is running, and may not be interrupted.
    pub is_held: bool,
}

/// One key of the blackboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyState {
    /// Private keys of different subtrees may share one.
    pub name: Text,
    /// As tree files spell it. It is empty for a key that the tree does not declare.
    pub value_type: Text,
    /// Whether it belongs to the tree rather than to the blackboard.
    pub is_private: bool,
    /// Its value, in words.
    pub value: Text,
    /// The time, in seconds, of its last change since recording began.
    pub changed_at: Option<f64>,
}

/// A change of behaviour, in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    /// The node that it is about.
    pub node: u32,
    /// What became of that node.
    pub phase: Phase,
    /// Such as "Attack aborted Search".
    pub what: String,
    /// Such as "sees_player became true". It may be empty.
    pub why: String,
}

impl std::fmt::Display for Switch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let colon = if self.why.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.what, self.why)
    }
}

/// One change. The order of the variants is part of the file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Entry {
    Time(f64),
    /// Another tree or agent, with no keys yet.
    Tree(Arc<Outline>),
    /// The nodes of a subtree that was chosen at run time.
    Graft(Box<[OutlineNode]>),
    Key(Box<KeyState>),
    Value(u32, Text),
    /// A node was entered, or exited. A transition that fires succeeds, with why.
    Step(u32, Phase, Option<Reason>),
    /// A node was found in this phase, as when recording begins or a state is loaded.
    Found(u32, Phase),
    Look(u32, Option<Verdict>),
    Held(u32, bool),
    Switch(Box<Switch>),
}

impl Entry {
    /// Roughly, the bytes that it takes.
    pub(super) fn weight(&self) -> usize {
        const ALLOCATION: usize = 32;
        size_of::<Self>()
            + match self {
                Self::Tree(outline) => Outline::weigh(&outline.nodes),
                Self::Graft(nodes) => Outline::weigh(nodes),
                Self::Key(key) => {
                    size_of::<KeyState>() + 4 * ALLOCATION + key.name.len() + key.value.len()
                }
                Self::Value(_, text)
                | Self::Step(_, _, Some(Reason { text, .. }))
                | Self::Look(
                    _,
                    Some(Verdict {
                        reason: Reason { text, .. },
                        ..
                    }),
                ) => ALLOCATION + text.len(),
                // The timeline lists a copy.
                Self::Switch(switch) => {
                    2 * (size_of::<Switch>()
                        + 2 * ALLOCATION
                        + switch.what.len()
                        + switch.why.len())
                }
                _ => 0,
            }
    }
}

/// An agent at one point of a timeline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// In seconds of game time.
    pub time: f64,
    /// Its tree.
    pub outline: Arc<Outline>,
    /// One for each node of the outline.
    pub marks: Vec<Mark>,
    /// Its blackboard.
    pub keys: Vec<KeyState>,
}

impl Moment {
    /// The running nodes, parents first.
    pub fn running(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.marks.len() as u32).filter(|id| self.is_running(*id))
    }

    /// The node that says most about what it is doing: the first running one with no running child.
    pub fn action(&self) -> Option<u32> {
        self.running().reduce(|above, id| {
            if self.outline.node(id).parent == Some(above) {
                id
            } else {
                above
            }
        })
    }

    pub(super) fn is_running(&self, id: u32) -> bool {
        self.marks[id as usize].phase == Phase::Running
    }

    pub(super) fn is_valid(&self) -> bool {
        self.time.is_finite()
            && self.marks.len() == self.outline.nodes.len()
            && Outline::are_ordered(&self.outline.nodes, 0)
    }

    /// Roughly, the bytes that a copy takes.
    pub(super) fn weight(&self) -> usize {
        size_of_val(&*self.marks) + size_of_val(&*self.keys)
    }

    /// Gives `None`, and changes nothing, for an entry that does not fit.
    pub(super) fn apply(&mut self, entry: &Entry) -> Option<()> {
        match entry {
            Entry::Time(time) => {
                self.time = Some(*time).filter(|time| (self.time..f64::MAX).contains(time))?
            }
            Entry::Tree(outline) => {
                Outline::are_ordered(&outline.nodes, 0).then_some(())?;
                self.outline = outline.clone();
                self.marks = vec![Mark::default(); outline.nodes.len()];
                self.keys.clear();
            }
            Entry::Graft(nodes) => {
                Outline::are_ordered(nodes, self.marks.len()).then_some(())?;
                Arc::make_mut(&mut self.outline)
                    .nodes
                    .extend_from_slice(nodes);
                self.marks.resize(self.outline.nodes.len(), Mark::default());
            }
            Entry::Key(key) => self.keys.push((**key).clone()),
            Entry::Value(key, value) => {
                let key = self.keys.get_mut(*key as usize)?;
                (key.value, key.changed_at) = (value.clone(), Some(self.time));
            }
            Entry::Step(node, phase, ending) => self.enter_phase(*node, *phase, ending.clone())?,
            Entry::Found(node, phase) => self.enter_phase(*node, *phase, None)?,
            Entry::Look(node, verdict) => {
                self.marks.get_mut(*node as usize)?.look = verdict.clone()
            }
            Entry::Held(node, is_held) => self.marks.get_mut(*node as usize)?.is_held = *is_held,
            Entry::Switch(_) => {}
        }
        Some(())
    }

    fn enter_phase(&mut self, node: u32, phase: Phase, ending: Option<Reason>) -> Option<()> {
        *self.marks.get_mut(node as usize)? = Mark {
            phase,
            since: self.time,
            ending,
            ..Mark::default()
        };
        Some(())
    }
}
