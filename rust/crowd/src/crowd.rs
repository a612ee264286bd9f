//! A crowd, and what is set for all its members at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::Vec3;
use prowl_random::Random;
use prowl_tree::Program;
use prowl_tree::blackboard::{Key, KeyMap, NodeRef, Slot, Value, WrongType};
use prowl_world::navmesh::RouteSearch;
use prowl_world::senses::Noise;

use super::common::Common;
use super::events::Outbox;
use super::memory::SenseSlots;
use super::mind::Mind;
use super::walker::Walker;
use super::{Link, MemberEvent, MemberId, Neighbour, Obstacle, Settings, host};

/// What a crowd has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Ticks of members' trees.
    pub ticks: u64,
    /// Looks that had an answer about every target.
    pub sight_answers: u64,
    /// Rays that were cast for those.
    pub rays: u64,
    /// Path searches.
    pub searches: u64,
}

/// A tree has nodes that a crowd cannot run. There is a line for each.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct UnsupportedTree(pub Vec<String>);

/// Members that run one tree on one navmesh.
///
/// The same seed, calls and answers from the [`CrowdLevel`](crate::CrowdLevel) give the same crowd, on any number of threads.
pub struct Crowd {
    pub(super) common: Common,
    pub(super) walkers: Vec<Walker>,
    pub(super) minds: Vec<Mind>,
    /// Each member's index in both.
    pub(super) places: HashMap<MemberId, u32>,
    pub(super) last_id: u64,
    pub(super) random: Random,
    pub(super) events: Vec<(MemberId, MemberEvent)>,
    /// Those that have yet to spread, each with the time when it was made.
    pub(super) new_noises: Vec<(Noise, f64)>,
    /// The blows that each door has taken.
    pub(super) door_blows: BTreeMap<NodeRef, u32>,
    pub(super) reported: HashSet<String>,
    pub(super) work: Work,
    pub(super) outboxes: Vec<Outbox>,
    pub(super) searches: Vec<RouteSearch>,
}

impl Crowd {
    /// A crowd with no members and no navmesh.
    pub fn new(program: Arc<Program>, seed: u64) -> Result<Self, UnsupportedTree> {
        Self::check(&program)?;
        Ok(Self {
            common: Common::new(program),
            walkers: Vec::new(),
            minds: Vec::new(),
            places: HashMap::default(),
            last_id: 0,
            random: Random::new(seed),
            events: Vec::new(),
            new_noises: Vec::new(),
            door_blows: BTreeMap::new(),
            reported: HashSet::default(),
            work: Work::default(),
            outboxes: Vec::new(),
            searches: Vec::new(),
        })
    }

    /// Whether a crowd can run every node of `program`.
    pub fn check(program: &Program) -> Result<(), UnsupportedTree> {
        let lines = program.nodes().filter_map(|(_, node)| {
            let excuse = node.needs.iter().copied().find_map(host::excuse)?;
            Some(format!(
                "{}:{}: a crowd cannot run `{}`, as its members {excuse}; remove it, or run this tree on nodes",
                node.path,
                node.line,
                node.declaration.name
            ))
        });
        let lines: Vec<_> = lines.collect();
        lines.is_empty().then_some(()).ok_or(UnsupportedTree(lines))
    }

    /// The tree that members run.
    pub fn program(&self) -> &Arc<Program> {
        &self.common.program
    }

    /// Aborts every member's tree, and gives it this one. Values stay under their keys.
    pub fn set_program(&mut self, program: Arc<Program>) -> Result<(), UnsupportedTree> {
        Self::check(&program)?;
        (0..self.minds.len()).for_each(|index| self.abort(index));
        let shared = self.common.program.layout().shared_slots();
        let keys = shared
            .filter_map(|(_, info)| Some((info.key.clone(), program.layout().find(&info.key)?)));
        self.move_to_program(&keys.collect(), program);
        (0..self.minds.len()).for_each(|index| self.show_health(index));
        Ok(())
    }

    /// Moves members to an edited version of their tree. Only the nodes that have gone are aborted.
    pub fn reload_program(&mut self, program: Arc<Program>) -> Result<(), UnsupportedTree> {
        Self::check(&program)?;
        let handovers: Vec<_> = (0..self.minds.len())
            .map(|index| {
                self.act(index, None, |instance, _, surroundings| {
                    instance.hand_over(&program, surroundings)
                })
            })
            .collect();
        let keys = program.keys_from(self.common.program.outline());
        self.move_to_program(&keys, program);
        for (index, handover) in handovers.into_iter().enumerate() {
            self.show_health_if_new(index, &keys);
            self.act(index, None, |instance, _, surroundings| {
                instance.take_over(handover, surroundings)
            });
        }
        Ok(())
    }

    /// Gives each member a new instance, and what was written to each old key in its slot of `keys`.
    fn move_to_program(&mut self, keys: &KeyMap<Slot>, program: Arc<Program>) {
        let old = std::mem::replace(&mut self.common.program, program.clone());
        let moves: Vec<_> = keys
            .iter()
            .filter_map(|(key, to)| Some((old.layout().find(key)?, *to)))
            .collect();
        self.common.slots = SenseSlots::new(&self.common.settings.keys, program.layout());
        self.common.shared = vec![None; program.layout().slots().len()];
        for mind in &mut self.minds {
            let new = Mind::new(mind.id, &program, self.random.bits(), 0.0);
            let values = std::mem::replace(&mut mind.values, new.values);
            let instance = std::mem::replace(&mut mind.instance, new.instance);
            let written = moves
                .iter()
                .filter(|(from, _)| instance.has_written(*from, &values[from.index()]));
            mind.take_values(written.map(|(from, to)| (*to, values[from.index()].clone())));
        }
        self.reported.clear();
    }

    /// Changes what members have in common.
    pub fn configure(&mut self, settings: Settings) {
        if settings.keys != self.common.settings.keys {
            self.common.slots = SenseSlots::new(&settings.keys, self.common.program.layout());
        }
        self.common.settings = settings.sanitised();
        self.common.vision = self.common.settings.vision();
    }

    /// The links that members may take from now on. It does nothing without a navmesh.
    pub fn set_links(&mut self, links: &[Link]) {
        if let Some(mesh) = &self.common.mesh {
            self.common.ways.set_links(links, mesh);
        }
    }

    /// All that stands on the navmesh, each with an id of its own. It does nothing without a navmesh.
    pub fn set_obstacles<'a>(&mut self, obstacles: impl Iterator<Item = (u64, &'a Obstacle)>) {
        if let Some(mesh) = &self.common.mesh {
            self.common.ways.set_obstacles(obstacles, mesh);
        }
    }

    /// Tells it where the members of the other crowds are, for the next step.
    pub fn meet(&mut self, neighbours: &[Neighbour]) {
        self.common.others.meet(neighbours);
    }

    /// The other crowd and its member, if that is what the target of a blow is.
    pub fn foe(&self, target: NodeRef) -> Option<(NodeRef, MemberId)> {
        self.common.others.member(target)
    }

    /// The doors that members have broken.
    pub fn broken_doors(&self) -> impl Iterator<Item = NodeRef> {
        let enough = self.common.settings.blows_to_break;
        let broken = self
            .door_blows
            .iter()
            .filter(move |(_, blows)| (1..=**blows).contains(&enough));
        broken.map(|(door, _)| *door)
    }

    /// Makes all members share the value of `key`, or with `None` have one each again.
    /// A key that the tree does not declare is ignored.
    pub fn share(&mut self, key: &Key, mut value: Option<Value>) -> Result<(), WrongType> {
        let layout = self.common.program.layout();
        if let Some(slot) = layout.find(key) {
            if let Some(value) = &mut value {
                layout.info(slot).fit(value)?;
                self.common.known.note(value);
            }
            self.common.shared[slot.index()] = value;
        }
        Ok(())
    }

    /// Makes a noise that carries `radius` metres in the open.
    pub fn make_noise(&mut self, source: Option<NodeRef>, position: Vec3, radius: f32) {
        self.common.known.note(&source.into());
        let noise = Noise {
            source: source.map(|source| source.0),
            position,
            radius,
        };
        self.new_noises.push((noise, self.common.now));
    }

    /// What has happened since this was last called, in order.
    pub fn take_events(&mut self) -> Vec<(MemberId, MemberEvent)> {
        std::mem::take(&mut self.events)
    }

    /// What it has done so far.
    pub fn work(&self) -> Work {
        self.work
    }
}
