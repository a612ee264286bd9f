//! A world for the tests of these nodes.

use std::sync::Arc;

use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::prelude::*;
use prowl_world::motion::{Order, Progress};
use prowl_world::rooms::RoomGraph;

use crate::parts::{Blow, Body, Building, Combat, Hunt, Playback, Presentation, Senses, Timing};
use crate::testing::{TestAgent, agent_on};

const AGENT: NodeRef = NodeRef(1000);
pub const PLAYER: NodeRef = NodeRef(1001);
/// Stands at [`MARKER`], and is both a target and a search spot.
pub const OTHER: NodeRef = NodeRef(1002);
pub const MARKER: Vec3 = Vec3::new(12.0, 0.0, 1.0);

#[derive(Default)]
pub struct TestHost {
    pub position: Vec3,
    pub player: Vec3,
    pub graph: Option<Arc<RoomGraph>>,
    pub seen: Option<NodeRef>,
    pub heard: Option<NodeRef>,
    pub covered: bool,
    pub stun_left: f64,
    /// Whether others have every turn to attack.
    pub must_wait: bool,
    pub has_turn: bool,
    pub likely: Vec<Vec3>,
    pub worth_a_visit: bool,
    pub blows: Vec<Blow>,
    pub facing: Option<Vec3>,
    pub pace: Option<f32>,
    pub clip_speed: Option<f64>,
    /// The seconds of the present animation, and those that are left.
    pub clip: Option<(f64, f64)>,
    /// Whether every walk fails.
    pub is_blocked: bool,
}

/// An agent whose `target` is [`PLAYER`].
pub fn agent(root: &str) -> TestAgent<TestHost> {
    let mut agent = agent_on(
        r#""target": Node, "spot": Vector3"#,
        root,
        TestHost::default(),
    );
    agent.set("target", PLAYER);
    agent
}

impl TestHost {
    /// A row of rooms 6 m apart along x.
    pub fn build(&mut self, count: u64, safe: Option<usize>) {
        let (mut rooms, doors) = prowl_world::rooms::fixtures::grid(count, 1);
        if let Some(safe) = safe {
            rooms[safe].safe = true;
        }
        self.graph = Some(Arc::new(RoomGraph::new(rooms, doors)));
    }
}

impl Host for TestHost {
    fn agent(&mut self) -> Option<NodeRef> {
        Some(AGENT)
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        Some(match node {
            AGENT => self.position,
            PLAYER => self.player,
            _ => MARKER,
        })
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        path.parse().ok().map(NodeRef)
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        Some(node.0.to_string())
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Body, Building, Combat, Hunt, Presentation, Senses);
    }
}

impl Body for TestHost {
    fn position(&self) -> Vec3 {
        self.position
    }

    fn forward(&self) -> Vec3 {
        Vec3::NEG_Z
    }

    fn move_to(&mut self, order: Order) {
        self.pace = Some(order.pace);
    }

    fn progress(&self) -> Progress {
        match self.pace {
            Some(_) if self.is_blocked => Progress::Failed,
            None if self.is_blocked => Progress::Idle,
            _ => Progress::Moving,
        }
    }

    fn stop(&mut self) {
        self.pace = None;
    }

    fn face(&mut self, point: Vec3) -> bool {
        self.facing = Some(point);
        true
    }

    fn stop_facing(&mut self) {
        self.facing = None;
    }
}

impl Building for TestHost {
    fn graph(&self) -> Option<Arc<RoomGraph>> {
        self.graph.clone()
    }
}

impl Combat for TestHost {
    fn strike(&mut self, _target: NodeRef, blow: Blow) {
        self.blows.push(blow);
    }

    fn is_exposed(&self, _target: NodeRef, _from: Vec3, _to: Vec3) -> bool {
        !self.covered
    }

    fn take_turn(&mut self, _target: Option<NodeRef>) -> bool {
        self.has_turn = !self.must_wait;
        self.has_turn
    }

    fn end_turn(&mut self) {
        self.has_turn = false;
    }

    fn stun_left(&self) -> f64 {
        self.stun_left
    }
}

impl Hunt for TestHost {
    fn choose_spot(&mut self) -> Result<Option<Vec3>, String> {
        Ok(self.likely.last().copied())
    }

    fn is_spot_worth_a_visit(&self) -> bool {
        self.worth_a_visit
    }

    fn rule_out_spot(&mut self) {
        self.likely.pop();
    }
}

impl Presentation for TestHost {
    fn play_animation(&mut self, _name: &str, playback: Playback) -> Result<Timing, String> {
        self.clip_speed = Some(playback.speed);
        Ok(Timing {
            seconds: 8.0 / playback.speed,
            loops: false,
        })
    }

    fn stop_animation(&mut self, _name: Option<&str>) {
        self.clip_speed = None;
    }

    fn animation_time_left(&self) -> Option<f64> {
        self.clip.map(|(_, left)| left)
    }

    fn present_timing(&self) -> Option<Timing> {
        self.clip.map(|(seconds, _)| Timing {
            seconds,
            loops: false,
        })
    }

    fn play_sound(&mut self, _name: &str) -> Result<(), String> {
        Ok(())
    }
}

impl Senses for TestHost {
    fn sees(&self, target: Option<NodeRef>) -> Result<bool, String> {
        Ok(self.seen.is_some() && (target.is_none() || target == self.seen))
    }

    fn hears(&self, source: Option<NodeRef>) -> Result<bool, String> {
        Ok(self.heard.is_some() && (source.is_none() || source == self.heard))
    }

    fn members(&self, group: Option<&str>) -> Result<Vec<NodeRef>, String> {
        Ok(match group {
            None => vec![PLAYER, OTHER],
            Some("search_spot") => vec![OTHER],
            Some(_) => Vec::new(),
        })
    }
}
