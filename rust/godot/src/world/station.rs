//! A part of an NPC that is plain data: where its node is, whom it works for, and finding it by either.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use godot::classes::notify::CanvasItemNotification;
use prowl_tree::blackboard::{Key, Value};
use smallvec::SmallVec;

use super::facing::{Facing, facing_of};
use crate::engine::prelude::*;
use crate::engine::rota::{self, Stepped};
use crate::tree::agents::agent_of;
use crate::tree::behaviour_tree::runners_driving;
use crate::tree::blackboard::write;

pub trait Part: Stepped {
    fn station(&self) -> &Station;
}

/// It is empty while the part's node is outside the scene tree.
#[derive(Default)]
pub struct Station(RefCell<Option<Rc<Mount>>>);

/// What holds while a part's node stays where it is in the scene tree. Once a script has run, its nodes
/// may have been freed.
pub struct Mount {
    pub node: Gd<Node>,
    /// The same, if it has a place.
    pub spatial: Option<Spatial>,
    pub npc: Gd<Node>,
    /// The same, if it has a place.
    pub body: Option<Spatial>,
    pub facing: Rc<Facing>,
    /// The nodes above it that would be its NPC if they had a tree, and whether each has.
    rivals: Vec<(Gd<Node>, bool)>,
    world: Cell<Option<InstanceId>>,
}

/// The parts of one kind that are in the scene tree.
struct Stationed<T> {
    by_node: HashMap<u64, Rc<T>>,
    /// In the order that they came.
    by_npc: HashMap<u64, SmallVec<[Rc<T>; 2]>>,
}

impl<T> Default for Stationed<T> {
    fn default() -> Self {
        Self {
            by_node: HashMap::default(),
            by_npc: HashMap::default(),
        }
    }
}

impl Station {
    pub fn mount(&self) -> Option<Rc<Mount>> {
        self.0.borrow().clone()
    }
}

impl Mount {
    fn new(node: Gd<Node>) -> Option<Self> {
        let npc = agent_of(&node)?;
        let rivals = ancestors(&node).take_while(|above| !is_body(above));
        Some(Self {
            rivals: rivals.map(|one| (one.clone(), has_tree(&one))).collect(),
            spatial: Spatial::of(&node),
            body: Spatial::of(&npc),
            facing: facing_of(id_of(&npc)),
            world: Cell::new(None),
            node,
            npc,
        })
    }

    /// The NPC's id.
    pub fn npc_id(&self) -> u64 {
        id_of(&self.npc)
    }

    /// The id of the world of a part that has a place.
    pub fn world(&self) -> Option<InstanceId> {
        if self.world.get().is_none() {
            self.world.set(self.spatial.as_ref()?.world());
        }
        self.world.get()
    }

    /// Writes the blackboard of each tree that drives the NPC, which may run scripts.
    pub fn publish<'a>(&self, entries: impl IntoIterator<Item = (&'a Option<Key>, Value)>) {
        let runners = runners_driving(&self.npc);
        let boards: SmallVec<[_; 1]> = runners.iter().filter_map(|it| it.board()).collect();
        for (key, value) in entries {
            for board in &boards {
                if let Some(key) = key.as_ref().filter(|_| self.npc.is_instance_valid()) {
                    write(board, key, value.clone(), &self.npc);
                }
            }
        }
    }
}

/// The key that a property names. One that is left empty is not written.
pub fn key_named(name: &StringName) -> Option<Key> {
    let name = name.to_string();
    (!name.is_empty()).then(|| Key::new(&name))
}

/// A key's value for the node with this id, unless that has been freed.
pub fn node_value(id: Option<u64>) -> Value {
    id.filter(|&id| is_alive(id)).map(NodeRef).into()
}

pub fn has_tree(node: &Gd<Node>) -> bool {
    !runners_driving(node).is_empty()
}

/// Call it with each notification of the `node` that `part` belongs to.
pub fn follow<T: Part>(part: &Rc<T>, what: i32, node: impl Fn() -> Gd<Node>) {
    rota::follow(part, what, &node);
    let has_new_world = what == i32::from(Node3DNotification::ENTER_WORLD)
        || what == i32::from(CanvasItemNotification::WORLD_2D_CHANGED);
    match NodeNotification::from(what) {
        NodeNotification::ENTER_TREE => set_mount(part, Mount::new(node())),
        NodeNotification::EXIT_TREE => set_mount(part, None),
        NodeNotification::READY => report_misfit(&node()),
        _ if has_new_world => _ = part.station().mount().inspect(|it| it.world.set(None)),
        _ => {}
    }
}

/// The mount of `part`, which is made again if a tree has since come or gone above it.
pub fn renewed<T: Part>(part: &Rc<T>) -> Option<Rc<Mount>> {
    let mount = part.station().mount()?;
    if (mount.rivals.iter()).all(|(rival, had_tree)| has_tree(rival) == *had_tree) {
        return Some(mount);
    }
    set_mount(part, Mount::new(mount.node.clone()));
    part.station().mount()
}

fn set_mount<T: Part>(part: &Rc<T>, mount: Option<Mount>) {
    let ids = |mount: &Mount| (id_of(&mount.node), mount.npc_id());
    let new = mount.as_ref().map(ids);
    let old = part.station().0.replace(mount.map(Rc::new));
    let old = old.as_deref().map(ids);
    if old == new {
        return;
    }
    let all = global::<Stationed<T>>();
    let mut all = all.borrow_mut();
    if let Some((node, npc)) = old {
        all.by_node.remove(&node);
        let listed = all.by_npc.entry(npc).or_default();
        listed.retain(|other| !Rc::ptr_eq(other, part));
        if listed.is_empty() {
            all.by_npc.remove(&npc);
        }
    }
    if let Some((node, npc)) = new {
        all.by_node.insert(node, part.clone());
        all.by_npc.entry(npc).or_default().push(part.clone());
    }
}

/// The parts of one kind that work for the NPC with this id.
pub fn working_for<T: Part>(npc: u64) -> SmallVec<[Rc<T>; 2]> {
    let all = global::<Stationed<T>>();
    all.borrow().by_npc.get(&npc).cloned().unwrap_or_default()
}

/// The part whose node has this id.
pub fn part_in<T: Part>(node: u64) -> Option<Rc<T>> {
    let all = global::<Stationed<T>>();
    all.borrow().by_node.get(&node).cloned()
}

/// The first part that works for `root` or, failing that, the nearest under it.
pub fn part_under<T: Part>(root: &Gd<Node>) -> Option<Rc<T>> {
    let own = working_for(id_of(root)).into_iter().next();
    own.or_else(|| family(root).find_map(|node| part_in(id_of(&node))))
}

/// What to tell the user if `part` is of one dimension, and its NPC of the other.
fn misfit(part: &Gd<Node>) -> Option<String> {
    wrong_dimension(part, Spatial::of(part)?.dimension(), &agent_of(part)?)
}

/// Call it when `part` is ready.
pub fn report_misfit(part: &Gd<Node>) {
    if let Some(misfit) = misfit(part).filter(|_| !is_editor_hint()) {
        godot_error!("{}: {misfit}.", describe(part));
    }
}

/// The [`misfit_warnings`] of `part` or, if it has none, its `others`.
pub fn with_misfit(part: &Gd<Node>, others: PackedStringArray) -> PackedStringArray {
    Some(misfit_warnings(part))
        .filter(|it| !it.is_empty())
        .unwrap_or(others)
}

/// For `get_configuration_warnings`.
pub fn misfit_warnings(part: &Gd<Node>) -> PackedStringArray {
    let sentence = |text: String| GString::from(&format!("A{}.", text.trim_start_matches('a')));
    misfit(part).map(sentence).into_iter().collect()
}
