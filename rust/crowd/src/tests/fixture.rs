//! A crowd in a yard with a wall, for tests.

use std::sync::Arc;

use glam::Vec3;
use prowl_nodes::testing::{program, tree};
use prowl_tree::blackboard::{Key, NodeRef, Value};
use prowl_tree::host::Host;
use prowl_world::navmesh::fixtures::walled_yard;
use prowl_world::rooms::RoomGraph;

use crate::{Crowd, CrowdLevel, MemberEvent, MemberId, Settings, Workers};

pub const TREES: [(&str, &str); 3] = [
    (
        "flee.bt.ron",
        include_str!("../../../../addons/prowl/trees/flee.bt.ron"),
    ),
    (
        "pursue.bt.ron",
        include_str!("../../../../addons/prowl/trees/pursue.bt.ron"),
    ),
    (
        "wander.bt.ron",
        include_str!("../../../../addons/prowl/trees/wander.bt.ron"),
    ),
];
pub const HORDE: &str = include_str!("../../../../addons/prowl/trees/horde.bt.ron");

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// Players, whose ids count from `first_id`, and the wall of [`walled_yard`].
pub(crate) struct TestLevel {
    pub players: Vec<Vec3>,
    pub first_id: u64,
    /// Whether the wall blocks sight.
    pub is_wall_high: bool,
    pub building: Option<Arc<RoomGraph>>,
    pub visibility: f32,
}

impl Host for TestLevel {
    fn is_alive(&mut self, node: NodeRef) -> bool {
        self.position_of(node).is_some()
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        self.players
            .get(node.0.checked_sub(self.first_id)? as usize)
            .copied()
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        Some(NodeRef(
            self.first_id + path.strip_prefix("Player")?.parse::<u64>().ok()?,
        ))
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        Some(format!("Player{}", node.0 - self.first_id))
    }
}

impl CrowdLevel for TestLevel {
    fn targets(&mut self) -> Vec<NodeRef> {
        (self.first_id..)
            .take(self.players.len())
            .map(NodeRef)
            .collect()
    }

    fn visibility_of(&mut self, _: NodeRef) -> f32 {
        self.visibility
    }

    fn can_block(&mut self, _: NodeRef) -> bool {
        true
    }

    fn building(&mut self) -> Option<Arc<RoomGraph>> {
        self.building.clone()
    }

    fn cast_ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let share = (21.0 - from.x) / (to.x - from.x);
        Some(from.lerp(to, share))
            .filter(|hit| self.is_wall_high && (0.0..=1.0).contains(&share) && hit.z < 30.0)
    }
}

pub(crate) struct TestCrowd {
    pub crowd: Crowd,
    pub level: TestLevel,
    pub workers: Workers,
    /// With the frame that each came in.
    pub events: Vec<(u32, MemberId, MemberEvent)>,
    frame: u32,
}

impl TestCrowd {
    /// With the ready-made tree.
    pub fn horde(players: &[Vec3]) -> Self {
        Self::of(HORDE, players)
    }

    pub fn new(keys: &str, root: &str, players: &[Vec3]) -> Self {
        Self::of(&tree(keys, root), players)
    }

    pub fn of(text: &str, players: &[Vec3]) -> Self {
        let mut crowd = Crowd::new(program(text, &TREES), 1).unwrap();
        crowd.set_mesh(Some(Arc::new(walled_yard())));
        let level = TestLevel {
            players: players.into(),
            first_id: 1,
            is_wall_high: false,
            building: None,
            visibility: 1.0,
        };
        Self {
            crowd,
            level,
            workers: Workers::default(),
            events: Vec::new(),
            frame: 0,
        }
    }

    pub fn with(mut self, settings: Settings) -> Self {
        self.crowd.configure(settings);
        self
    }

    pub fn spawn(&mut self, x: f32, z: f32) -> MemberId {
        self.crowd.spawn(at(x, z)).unwrap()
    }

    pub fn frame(&mut self) {
        self.frame += 1;
        self.crowd.step(1.0 / 60.0, &mut self.level, &self.workers);
        for (member, event) in self.crowd.take_events() {
            match event {
                MemberEvent::Blocked(target, by) => {
                    self.level.players[(target.0 - self.level.first_id) as usize] += by;
                }
                event => self.events.push((self.frame, member, event)),
            }
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds * 60.0).round() as u32).for_each(|_| self.frame());
    }

    /// The seconds until `is_done`, which must be within a minute.
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> f32 {
        let frames = (1..3600).find(|_| {
            self.frame();
            is_done(self)
        });
        frames.expect("it never happened") as f32 / 60.0
    }

    pub fn position(&self, member: MemberId) -> Vec3 {
        self.crowd.position(member).unwrap()
    }

    pub fn value(&self, member: MemberId, key: &str) -> Value {
        self.crowd.value(member, &Key::new(key))
    }

    /// The name of the root's running child.
    pub fn branch(&self, member: MemberId) -> String {
        self.crowd
            .running_nodes(member)
            .get(1)
            .cloned()
            .unwrap_or_default()
    }
}
