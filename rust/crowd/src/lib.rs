//! Great numbers of agents that share one tree, and are rows in two tables instead of nodes.

#![forbid(unsafe_code)]

mod animation;
mod host;
mod journey;
mod landmarks;
mod members;
mod memory;
mod mind;
mod queries;
mod routes;
mod save;
mod senses;
mod settings;
mod sightlines;
mod spacing;
mod step;
mod walker;
mod workers;

#[cfg(test)]
mod fixture;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::Vec3;
pub use members::SetError;
use prowl_nodes::parts::Blow;
use prowl_random::Random;
use prowl_tree::blackboard::{Key, NodeRef, Text, Value, WrongType};
use prowl_tree::diagnostic::Severity;
use prowl_tree::host::Host;
use prowl_tree::program::Program;
use prowl_tree::runtime::Instance;
use prowl_world::bulk::Bulk;
use prowl_world::navmesh::{NavMesh, Search};
pub use save::LoadError;
use serde::{Deserialize, Serialize};
pub use settings::{Clip, Clips, SenseKeys, Settings};
pub use workers::Workers;

/// The numbers that [`Crowd::write_instances`] gives for each member.
pub const FLOATS_PER_MEMBER: usize = 16;

/// Names a member. They count from 1, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(pub u64);

/// The scene around a crowd, which is asked only on the caller's thread. Of [`Host`], the methods
/// about other nodes are used.
pub trait World: Host {
    /// Those whom members look for, in a stable order.
    fn targets(&mut self) -> Vec<NodeRef>;

    /// The room that `node` takes up, if that can be measured.
    fn bulk_of(&mut self, _node: NodeRef) -> Option<Bulk> {
        None
    }

    /// The first point on a line at which something other than a target blocks sight.
    fn cast_ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3>;
}

/// Something that a member did, or that befell it.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    /// It swung at this target.
    Blow(NodeRef, Blow),
    /// Its health ran out.
    Died,
    /// Its tree sent this signal.
    Signal(Text, Value),
    /// Its tree played this sound.
    Sound(Text),
    /// Its tree changed a shared key.
    SharedWrite(Key, Value),
    /// Its tree printed this.
    Log(String),
    /// A node cannot work. Each comes once for the whole crowd, with its file and line.
    Problem(Severity, String),
}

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
pub struct Refusal(pub Vec<String>);

/// What members share.
struct Common {
    program: Arc<Program>,
    settings: Settings,
    mesh: Option<Arc<NavMesh>>,
    slots: memory::SenseSlots,
    /// For each slot, its value if it is shared.
    shared: Vec<Option<Value>>,
    landmarks: landmarks::Landmarks,
    noises: Vec<senses::Noise>,
    routes: routes::Routes,
    sightlines: sightlines::Sightlines,
    spacing: spacing::Spacing,
    /// Seconds since the crowd began.
    now: f64,
}

/// Members that run one tree on one navmesh.
///
/// The same seed, calls and answers from the [`World`] give the same crowd, on any number of threads.
pub struct Crowd {
    common: Common,
    walkers: Vec<walker::Walker>,
    minds: Vec<mind::Mind>,
    /// Each member's index in both.
    places: HashMap<MemberId, u32>,
    last_id: u64,
    random: Random,
    news: Vec<(MemberId, News)>,
    reported: HashSet<String>,
    work: Work,
    outboxes: Vec<step::Outbox>,
    searches: Vec<Search>,
}

impl Crowd {
    /// A crowd with no members and no navmesh.
    pub fn new(program: Arc<Program>, seed: u64) -> Result<Self, Refusal> {
        Self::check(&program)?;
        let settings = Settings::default();
        let common = Common {
            slots: memory::SenseSlots::new(&settings.keys, program.layout()),
            shared: vec![None; program.layout().slots().len()],
            program: program.clone(),
            settings,
            mesh: None,
            landmarks: Default::default(),
            noises: Vec::new(),
            routes: Default::default(),
            sightlines: Default::default(),
            spacing: Default::default(),
            now: 0.0,
        };
        Ok(Self {
            common,
            walkers: Vec::new(),
            minds: Vec::new(),
            places: HashMap::default(),
            last_id: 0,
            random: Random::new(seed),
            news: Vec::new(),
            reported: HashSet::default(),
            work: Work::default(),
            outboxes: Vec::new(),
            searches: Vec::new(),
        })
    }

    /// Whether a crowd can run every node of `program`.
    pub fn check(program: &Program) -> Result<(), Refusal> {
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
        if lines.is_empty() {
            Ok(())
        } else {
            Err(Refusal(lines))
        }
    }

    /// The tree that members run.
    pub fn program(&self) -> &Arc<Program> {
        &self.common.program
    }

    /// Aborts every member's tree, and gives it this one. Values stay under their keys.
    pub fn set_program(&mut self, program: Arc<Program>) -> Result<(), Refusal> {
        Self::check(&program)?;
        (0..self.minds.len()).for_each(|index| self.abort(index));
        let old = std::mem::replace(&mut self.common.program, program.clone());
        let sources: Vec<_> = program
            .layout()
            .slots()
            .map(|(_, info)| {
                (
                    info,
                    old.layout().find(&info.key).filter(|_| info.is_shared),
                )
            })
            .collect();
        self.common.slots = memory::SenseSlots::new(&self.common.settings.keys, program.layout());
        self.common.shared = vec![None; sources.len()];
        for mind in &mut self.minds {
            let carry = |&(info, source): &(
                &prowl_tree::blackboard::SlotInfo,
                Option<prowl_tree::blackboard::Slot>,
            )| {
                let mut value =
                    source.map_or(Value::Unset, |slot| mind.values[slot.index()].clone());
                if value.is_set() && info.fit(&mut value).is_ok() {
                    value
                } else {
                    info.default.clone()
                }
            };
            mind.values = sources.iter().map(carry).collect();
            mind.instance = Instance::new(program.clone(), self.random.bits());
        }
        (0..self.minds.len()).for_each(|index| self.show_health(index));
        self.reported.clear();
        Ok(())
    }

    /// Changes what members have in common.
    pub fn configure(&mut self, settings: Settings) {
        if settings.keys != self.common.settings.keys {
            self.common.slots =
                memory::SenseSlots::new(&settings.keys, self.common.program.layout());
        }
        self.common.settings = settings.sanitised();
    }

    /// The ground that members walk on.
    pub fn mesh(&self) -> Option<&Arc<NavMesh>> {
        self.common.mesh.as_ref()
    }

    /// Puts every member on the nearest point of `mesh`, where it goes on with its walk.
    pub fn set_mesh(&mut self, mesh: Arc<NavMesh>) {
        self.common.mesh = Some(mesh);
        self.common.routes.forget_fields();
        (0..self.walkers.len()).for_each(|index| self.put_down(index));
    }

    /// Makes all members share the value of `key`, or with `None` have one each again.
    /// A key that the tree does not declare is ignored.
    pub fn share(&mut self, key: &Key, mut value: Option<Value>) -> Result<(), WrongType> {
        let layout = self.common.program.layout();
        if let Some(slot) = layout.find(key) {
            if let Some(value) = &mut value {
                layout.info(slot).fit(value)?;
                self.common.landmarks.note(value);
            }
            self.common.shared[slot.index()] = value;
        }
        Ok(())
    }

    /// Makes a noise that members hear within `radius` metres, through anything.
    pub fn make_noise(&mut self, source: Option<NodeRef>, position: Vec3, radius: f32) {
        self.common.landmarks.note(&source.into());
        self.common.noises.push(senses::Noise {
            source,
            position,
            radius,
            made_at: self.common.now,
        });
    }

    /// What has happened since this was last called, in order.
    pub fn take_news(&mut self) -> Vec<(MemberId, News)> {
        std::mem::take(&mut self.news)
    }

    /// What it has done so far.
    pub fn work(&self) -> Work {
        self.work
    }
}
