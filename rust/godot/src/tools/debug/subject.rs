//! An agent that can be watched.

use std::rc::Rc;

use prowl_crowd::{Crowd, MemberId};
use prowl_tools::trace::{RecorderObserver, SharedRecorder};
use prowl_tree::blackboard::{Key, Memory, Slot, Value};
use prowl_tree::runtime::Instance;

use crate::crowd::node::CrowdNode;
use crate::engine::prelude::*;
use crate::tree::behaviour_tree::{runner_of, runners_driving};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// A `BehaviourTree`.
    Tree(NodeRef),
    /// A member of a crowd.
    Member(NodeRef, MemberId),
}

impl Subject {
    /// The tree that `node` is, or that drives it.
    pub(super) fn of(node: &Gd<Node>) -> Option<Self> {
        let runner = runner_of(node_ref(node)).or_else(|| runners_driving(node).first().cloned());
        runner.map(|runner| Self::Tree(runner.tree()))
    }

    /// How messages name it.
    pub(super) fn id(self) -> String {
        match self {
            Self::Tree(tree) => tree.0.to_string(),
            Self::Member(crowd, member) => format!("{}/{}", crowd.0, member.0),
        }
    }

    pub(super) fn from_id(id: &str) -> Option<Self> {
        Some(match id.split_once('/') {
            Some((crowd, member)) => {
                Self::Member(NodeRef(crowd.parse().ok()?), MemberId(member.parse().ok()?))
            }
            None => Self::Tree(NodeRef(id.parse().ok()?)),
        })
    }

    /// The node that stands for it in the scene.
    pub(super) fn node(self) -> Option<Gd<Node>> {
        match self {
            Self::Tree(tree) => runner_of(tree)?
                .agent()
                .and_then(lookup)
                .or_else(|| lookup::<Node>(tree)),
            Self::Member(crowd, _) => lookup::<Node>(crowd),
        }
    }

    /// That node, if it has a place in the scene tree.
    pub(super) fn body(self) -> Option<Spatial> {
        Spatial::of(&self.node()?).filter(Spatial::is_present)
    }

    pub(super) fn name(self) -> String {
        let Some(node) = self.node() else {
            return String::new();
        };
        match self {
            Self::Tree(tree) => {
                match lookup::<Node>(tree).filter(|_| runners_driving(&node).len() > 1) {
                    Some(tree) => format!("{}/{}", node.get_name(), tree.get_name()),
                    None => node.get_name().to_string(),
                }
            }
            Self::Member(_, member) => format!("{} #{}", node.get_name(), member.0),
        }
    }

    /// Whether it is there, with a tree to run.
    pub(super) fn exists(self) -> bool {
        self.inspect(|_, _, _| ()).is_some()
    }

    /// Shows its state and its clock, in seconds, to `inspector`, which must run no script.
    pub(super) fn inspect<T>(
        self,
        inspector: impl FnOnce(&Instance, &dyn Memory, f64) -> T,
    ) -> Option<T> {
        match self {
            Self::Tree(tree) => {
                runner_of(tree)?.inspect(|instance, view, now| inspector(instance, &**view, now))
            }
            Self::Member(crowd, member) => {
                with_crowd(crowd, |crowd| crowd.inspect(member, inspector))?
            }
        }
    }

    /// Brings `recorder` up to date, and gives whether the agent is still there.
    pub(super) fn sample(self, recorder: &SharedRecorder) -> bool {
        let keys = self.board_keys();
        let sampled = self.inspect(|instance, memory, now| {
            let mut recorder = recorder.lock();
            recorder.sample(instance, memory, now);
            recorder.add_keys(keys, memory);
        });
        sampled.is_some()
    }

    pub(super) fn set_observer(self, observer: Option<RecorderObserver>) -> Option<()> {
        match self {
            Self::Tree(tree) => runner_of(tree).map(|runner| runner.set_observer(observer)),
            Self::Member(crowd, member) => with_crowd(crowd, |crowd| match observer {
                Some(observer) => _ = crowd.watch(member, Box::new(observer)),
                None => crowd.unwatch(member),
            }),
        }
    }

    /// A tree that leaves the scene tree and comes back has a new runner, and a loaded crowd has new members.
    pub(super) fn may_lack_tap(self) -> bool {
        match self {
            Self::Tree(tree) => runner_of(tree).is_some_and(|runner| !runner.is_observed()),
            Self::Member(..) => true,
        }
    }

    /// Writes `key`, through `slot` if the tree declares it.
    pub(super) fn write(self, key: &Key, slot: Option<Slot>, value: Value) -> Result<(), String> {
        let write = |memory: &dyn Memory, value| match slot {
            Some(slot) => memory.write(slot, value),
            None => memory.write_key(key, value),
        };
        let is_shared =
            self.inspect(|instance, _, _| instance.program().layout().find(key) == slot);
        let written = match self {
            Self::Tree(tree) => {
                // The board's listeners are scripts, so the runner is let go of first.
                let view =
                    runner_of(tree).and_then(|runner| runner.inspect(|_, view, _| Rc::clone(view)));
                view.map(|view| write(&*view, value).map_err(|error| error.to_string()))
            }
            Self::Member(crowd, member) if is_shared == Some(true) => with_crowd(crowd, |crowd| {
                crowd
                    .set_value(member, key, value)
                    .map_err(|error| error.to_string())
            }),
            Self::Member(..) => {
                self.inspect(|_, memory, _| write(memory, value).map_err(|error| error.to_string()))
            }
        };
        written.unwrap_or_else(|| Err("the agent has gone".to_owned()))
    }

    /// The keys on its board and on those above, whether or not its tree declares them.
    fn board_keys(self) -> Vec<Key> {
        let board = match self {
            Self::Tree(tree) => runner_of(tree).and_then(|runner| runner.board()),
            Self::Member(..) => None,
        };
        let boards = std::iter::successors(board, |board| board.parent());
        boards
            .flat_map(|board| board.entries())
            .map(|(key, _)| key)
            .collect()
    }
}

pub(super) fn with_crowd<T>(crowd: NodeRef, work: impl FnOnce(&mut Crowd) -> T) -> Option<T> {
    CrowdNode::lookup(crowd)?.with_crowd(work)
}
