//! How a tree acts through a member.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use prowl_nodes::parts::{
    Blow, Body, Building, Combat, Ground, Hunt, OnMesh, Playback, Presentation, Senses, Shapes,
    Timing,
};
use prowl_tree::blackboard::{NodeRef, Value};
use prowl_tree::declare::NodeInfo;
use prowl_tree::diagnostic::Severity;
use prowl_tree::host::Host;
use prowl_tree::nodes::Scripts;
use prowl_tree::offer;
use prowl_tree::parts::{PartId, Request};
use prowl_world::bulk::Bulk;
use prowl_world::motion::{Goal, Order, Progress};
use prowl_world::rooms::RoomGraph;

use super::common::Common;
use super::events::Outbox;
use super::eyes::{Eyes, line_from};
use super::journey::{Journey, end_for};
use super::walker::Walker;
use super::{MemberEvent, MemberId};

/// What a member offers to nodes. It also shows them the building, but cannot use its doors.
const PARTS: [PartId; 6] = [
    PartId::of::<dyn Body>(),
    PartId::of::<dyn Combat>(),
    PartId::of::<dyn Ground>(),
    PartId::of::<dyn Presentation>(),
    PartId::of::<dyn Senses>(),
    PartId::of::<dyn Shapes>(),
];
/// What `agent()` gives. Each member takes it to mean itself.
const ITSELF: NodeRef = NodeRef(u64::MAX);

pub(super) struct MemberHost<'a> {
    pub id: MemberId,
    pub walker: &'a mut Walker,
    pub journey: &'a mut Journey,
    pub eyes: &'a Eyes,
    pub common: &'a Common,
    pub outbox: &'a mut Outbox,
    /// The scene itself, while a member is saved or loaded.
    pub level: Option<&'a mut dyn Host>,
}

impl MemberHost<'_> {
    fn say(&mut self, event: MemberEvent) {
        self.outbox.events.push((self.id, event));
    }
}

impl Host for MemberHost<'_> {
    fn report(&mut self, severity: Severity, node: &NodeInfo, message: &str) {
        let message = format!("{}:{}: {}: {message}", node.path, node.line, node.title());
        self.say(MemberEvent::Problem(severity, message));
    }

    fn log(&mut self, message: &str) {
        self.say(MemberEvent::Log(message.into()));
    }

    fn agent(&mut self) -> Option<NodeRef> {
        Some(ITSELF)
    }

    fn is_alive(&mut self, node: NodeRef) -> bool {
        node == ITSELF
            || self.common.known.is_alive(node)
            || self.common.others.bulk_of(node).is_some()
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        if node == ITSELF {
            Some(self.walker.spot.position)
        } else {
            self.common.position_of(node)
        }
    }

    fn pixels_per_metre(&mut self) -> Option<f32> {
        self.common.settings.pixels_per_metre
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        let known = &self.common.known;
        match &mut self.level {
            Some(_) if path.is_empty() => Some(ITSELF),
            Some(level) => level.find_node(path),
            None => known.find(path, || self.outbox.paths.push(path.into())),
        }
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        if node == ITSELF {
            Some(String::new())
        } else {
            self.level.as_mut()?.path_of(node)
        }
    }

    fn send_signal(&mut self, name: &str, value: &Value) -> Result<(), String> {
        self.say(MemberEvent::Signal(name.into(), value.clone()));
        Ok(())
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Body, Building, Combat, Ground, Presentation, Senses, Shapes);
    }
}

impl Building for MemberHost<'_> {
    fn graph(&self) -> Option<Arc<RoomGraph>> {
        self.common.ways.building.clone()
    }
}

impl Shapes for MemberHost<'_> {
    fn bulk_of(&self, node: NodeRef) -> Option<Bulk> {
        let settings = &self.common.settings;
        if node == ITSELF {
            return Some(Bulk {
                feet: self.walker.spot.position,
                radius: settings.radius,
                height: settings.stature(),
            });
        }
        self.common.bulk_of(node)
    }
}

impl Body for MemberHost<'_> {
    fn position(&self) -> Vec3 {
        self.walker.spot.position
    }

    fn forward(&self) -> Vec3 {
        Vec3::new(self.walker.heading.x, 0.0, self.walker.heading.y)
    }

    fn move_to(&mut self, order: Order) {
        if let Some(mesh) = self.common.mesh.as_ref() {
            self.journey.start(order, self.walker, mesh, self.common);
        }
    }

    fn progress(&self) -> Progress {
        self.journey.progress()
    }

    fn stop(&mut self) {
        self.journey.stop(self.walker);
    }

    fn face(&mut self, point: Vec3) -> bool {
        if point.is_finite() {
            (self.walker.gaze, self.walker.is_gazing) = (point.xz(), true);
        }
        (point.xz() - self.walker.spot.flat())
            .try_normalize()
            .is_none_or(|towards| towards.dot(self.walker.heading) > 0.98)
    }

    fn stop_facing(&mut self) {
        self.walker.is_gazing = false;
    }

    fn can_reach(&self, _: Goal, point: Vec3, within: f32) -> bool {
        let (mesh, ways, here) = (
            self.common.mesh.as_ref(),
            &self.common.ways,
            self.walker.spot,
        );
        let end = mesh.and_then(|mesh| end_for(mesh, ways, here, point, within));
        end.is_some_and(|end| !ways.is_safe(end.position) || ways.is_safe(here.position))
    }
}

impl Ground for MemberHost<'_> {
    fn footing(&self) -> Option<OnMesh> {
        Some(OnMesh {
            mesh: self.common.mesh.as_ref()?.clone(),
            spot: self.walker.spot,
        })
    }
}

impl Combat for MemberHost<'_> {
    fn strike(&mut self, target: NodeRef, blow: Blow) {
        self.say(MemberEvent::Blow(target, blow));
    }

    /// The navmesh knows of low walls, and the sight rays of all else.
    fn is_exposed(&self, target: NodeRef, _from: Vec3, _to: Vec3) -> bool {
        let feet = self.bulk_of(target).map(|bulk| bulk.feet);
        let Some((mesh, there)) = self.common.mesh.as_ref().zip(feet) else {
            return false;
        };
        let eye = self.walker.eye(&self.common.settings);
        let reach = self.common.vision.reach();
        let is_open = (self.common.known.target(target))
            .and_then(|(target, _)| line_from(target, eye, reach))
            .and_then(|offset| self.common.sightlines.is_open(target, offset));
        let here = self.walker.spot;
        let beside = mesh.nearest_reachable(here, there, there.distance(here.position) + 0.1);
        let is_barred =
            || (self.common.ways.line(mesh, here, there.xz())).is_some_and(|line| line.is_barred);
        is_open != Some(false)
            && beside.is_some_and(|beside| mesh.is_clear(here, beside))
            && !is_barred()
    }
}

impl Presentation for MemberHost<'_> {
    fn play_animation(&mut self, name: &str, playback: Playback) -> Result<Timing, String> {
        let clips = &self.common.settings.clips;
        match self.walker.animation.play(clips, name, playback) {
            None if !clips.all.is_empty() => Err(format!(
                "the crowd's model has no animation \"{name}\"; add it, or map it in the crowd's Clips"
            )),
            timing => Ok(timing.unwrap_or_default()),
        }
    }

    fn stop_animation(&mut self, name: Option<&str>) {
        let clips = &self.common.settings.clips;
        self.walker.animation.stop(clips, name);
    }

    fn animation_time_left(&self) -> Option<f64> {
        self.walker.animation.time_left()
    }

    fn present_timing(&self) -> Option<Timing> {
        self.walker.animation.timing()
    }

    fn play_sound(&mut self, name: &str) -> Result<(), String> {
        self.say(MemberEvent::Sound(name.into()));
        Ok(())
    }
}

impl Senses for MemberHost<'_> {
    fn sees(&self, target: Option<NodeRef>) -> Result<bool, String> {
        Ok(self.eyes.seen.is_some() && (target.is_none() || target == self.eyes.seen))
    }

    fn hears(&self, source: Option<NodeRef>) -> Result<bool, String> {
        let heard = self.common.heard_at(self.walker.spot.position);
        Ok(heard.is_some_and(|heard| source.is_none_or(|source| heard.source == Some(source.0))))
    }

    fn members(&self, group: Option<&str>) -> Result<Vec<NodeRef>, String> {
        let known = &self.common.settings.target_group;
        let targets = self.common.known.targets.iter();
        match group {
            Some(group) if group != known => Err(format!(
                "a crowd knows only its target group, \"{known}\"; put other nodes on its blackboard"
            )),
            _ => Ok(targets.map(|target| NodeRef(target.id)).collect()),
        }
    }
}

/// Why members cannot offer `part`, unless they do.
pub(super) fn excuse(part: PartId) -> Option<&'static str> {
    let excuses = [
        (
            PartId::of::<dyn Building>(),
            "do not work doors, or plan by rooms",
        ),
        (PartId::of::<dyn Hunt>(), "hold no beliefs"),
        (PartId::of::<dyn Scripts>(), "run no scripts"),
        (
            PartId::of::<dyn prowl_tree::expr::Members>(),
            "read no properties",
        ),
    ];
    let excuse = excuses.iter().find(|(lacked, _)| *lacked == part);
    (!PARTS.contains(&part)).then(|| excuse.map_or("are not nodes", |(_, excuse)| excuse))
}
