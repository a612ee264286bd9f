//! Carrying out a member's order to walk.

use glam::{Vec2, Vec3};
use prowl_tree::blackboard::NodeRef;
use prowl_world::motion::{Goal, Order, Progress, is_near, leads_to};
use prowl_world::navmesh::{Corners, MeshPoint, NavMesh, RouteSearch};
use serde::{Deserialize, Serialize};

use super::common::Common;
use super::walker::Walker;

/// Metres from a corner at which a member starts to look round it.
const CORNERING: f32 = 0.5;
/// Metres from a goal within which ground for it is looked for, beyond the order's own distance.
const SEARCH: f32 = 2.0;
/// Seconds without headway after which the order fails.
const PATIENCE: f32 = 3.0;
/// Metres that count as headway.
const HEADWAY: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum WalkState {
    #[default]
    Idle,
    /// It needs a route, and has yet to ask for one.
    Lost,
    /// It is in the queue for a search.
    Waiting,
    Following,
    Arrived,
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Journey {
    state: WalkState,
    /// Whether the queue holds this member, perhaps for an earlier order.
    is_queued: bool,
    /// The node that it follows.
    pub followed: Option<NodeRef>,
    goal: Vec3,
    /// Metres from the goal that are near enough.
    within: f32,
    pace: f32,
    /// The ground that is nearest to the goal.
    end: MeshPoint,
    corners: Corners,
    /// Where it last made headway, and the seconds since.
    headway: (Vec2, f32),
}

impl Journey {
    pub fn progress(&self) -> Progress {
        match self.state {
            WalkState::Idle => Progress::Idle,
            WalkState::Lost | WalkState::Waiting | WalkState::Following => Progress::Moving,
            WalkState::Arrived => Progress::Arrived,
            WalkState::Failed => Progress::Failed,
        }
    }

    pub fn start(&mut self, order: Order, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        let (followed, goal) = match order.goal {
            Goal::Point(point) => (None, Some(point)),
            Goal::Node(node) => (Some(NodeRef(node)), common.known.position_of(NodeRef(node))),
        };
        let within = order.within.max(0.05);
        let pace = if order.pace > 0.0 {
            order.pace.min(1e3)
        } else {
            0.0
        };
        let is_same = self.followed == followed
            && (followed.is_some() || goal == Some(self.goal))
            && (self.within, self.pace) == (within, pace);
        if self.progress() != Progress::Moving {
            self.headway = (walker.spot.flat(), 0.0);
        } else if is_same {
            return;
        }
        (self.followed, self.within, self.pace) = (followed, within, pace);
        self.head_for(goal, walker, mesh, common);
    }

    pub fn stop(&mut self, walker: &mut Walker) {
        self.finish(WalkState::Idle, walker);
    }

    /// Finds its way anew, as the mesh has changed or the member has been moved.
    pub fn restart(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        if self.progress() == Progress::Moving {
            walker.speed = 0.0;
            self.head_for(Some(self.goal), walker, mesh, common);
        }
    }

    /// Whether what it has planned, perhaps before a save, is on `mesh`.
    pub fn fits(&self, mesh: &NavMesh) -> bool {
        self.progress() != Progress::Moving || mesh.holds(self.end)
    }

    /// Checks the way, `seconds` after the last time: the goal moves, and others push the member about.
    pub fn review(&mut self, seconds: f32, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        if self.progress() != Progress::Moving {
            return;
        }
        let here = walker.spot.flat();
        if self.state == WalkState::Following {
            self.headway.1 += seconds;
        }
        if here.distance(self.headway.0) > HEADWAY.min(walker.speed) {
            self.headway = (here, 0.0);
        } else if self.headway.1 > PATIENCE {
            return self.finish(WalkState::Failed, walker);
        }
        let goal = self.present_goal(common);
        let has_moved = |to: Vec3| to.distance(self.goal) > 0.1 * to.distance(walker.spot.position);
        if goal.is_none_or(has_moved) {
            self.head_for(goal, walker, mesh, common);
        } else if self.state == WalkState::Following
            && !self.cut_corners(walker, mesh, common)
            && !mesh.leads_to(walker.spot, walker.aim)
        {
            self.find_way(walker, mesh, common);
        }
    }

    /// Goes on from an aim that the member has come near to.
    pub fn pass_aim(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        if self.state != WalkState::Following {
            walker.speed = 0.0;
        } else if self.corners.as_slice().is_empty() {
            self.arrive(walker, mesh, common);
        } else if !self.cut_corners(walker, mesh, common)
            && walker.aim.distance(walker.spot.flat()) <= (walker.speed * common.delta).max(0.1)
        {
            self.corners.drop_first();
            self.take_aim(walker, mesh, common);
        }
    }

    /// The triangle to which it wants a search, if it has yet to ask.
    pub fn ask(&mut self) -> Option<u32> {
        if self.state != WalkState::Lost {
            return None;
        }
        self.state = WalkState::Waiting;
        (!std::mem::replace(&mut self.is_queued, true)).then_some(self.end.triangle)
    }

    /// Takes its turn to search.
    pub fn search(
        &mut self,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
        search: &mut RouteSearch,
    ) {
        self.is_queued = false;
        if matches!(self.state, WalkState::Lost | WalkState::Waiting) {
            let field = common.routes.field(self.end);
            let shared = field.and_then(|field| field.route(mesh, walker.spot, self.end));
            let corners = shared.or_else(|| search.route(mesh, walker.spot, self.end));
            self.follow(corners, walker, mesh, common);
        }
    }

    fn head_for(
        &mut self,
        goal: Option<Vec3>,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
    ) {
        let end = goal.and_then(|goal| end_for(mesh, walker.spot, goal, self.within));
        let Some((goal, end)) = goal.zip(end) else {
            return self.finish(WalkState::Failed, walker);
        };
        (self.goal, self.end) = (goal, end);
        self.find_way(walker, mesh, common);
    }

    fn find_way(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        if mesh.is_clear(walker.spot, self.end) {
            if is_near(walker.spot.position, self.goal, self.within) {
                return self.finish(WalkState::Arrived, walker);
            }
            self.follow(Some(Corners::default()), walker, mesh, common);
        } else if let Some(field) = common.routes.field(self.end) {
            let corners = field.route(mesh, walker.spot, self.end);
            self.follow(corners, walker, mesh, common);
        } else {
            // It walks on as it was meanwhile.
            self.state = WalkState::Lost;
        }
    }

    fn follow(
        &mut self,
        corners: Option<Corners>,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
    ) {
        let Some(corners) = corners else {
            return self.finish(WalkState::Failed, walker);
        };
        (self.state, self.corners) = (WalkState::Following, corners);
        self.take_aim(walker, mesh, common);
    }

    /// Drops the corners that it can see past, and tells whether there were any.
    fn cut_corners(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) -> bool {
        let mut has_cut = false;
        while match self.corners.as_slice() {
            [] => false,
            [_] => !self.corners.is_cut_short && mesh.is_clear(walker.spot, self.end),
            [_, next, ..] => mesh.leads_to(walker.spot, *next),
        } {
            self.corners.drop_first();
            has_cut = true;
        }
        if has_cut {
            self.take_aim(walker, mesh, common);
        }
        has_cut
    }

    fn take_aim(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        walker.speed = self.pace * common.settings.speed;
        (walker.aim, walker.arrival) = match self.corners.as_slice().first() {
            Some(&corner) => (corner, CORNERING),
            None if self.corners.is_cut_short => return self.find_way(walker, mesh, common),
            None => (
                self.end.flat(),
                (self.within - self.end.position.with_y(self.goal.y).distance(self.goal)).max(0.05),
            ),
        };
    }

    fn arrive(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        let goal = self.present_goal(common);
        if goal == Some(self.goal) {
            self.finish(WalkState::Arrived, walker);
        } else {
            self.head_for(goal, walker, mesh, common);
        }
    }

    /// `None` if the node that it follows has gone.
    fn present_goal(&self, common: &Common) -> Option<Vec3> {
        self.followed
            .map_or(Some(self.goal), |node| common.known.position_of(node))
    }

    fn finish(&mut self, state: WalkState, walker: &mut Walker) {
        (self.state, self.followed, walker.speed) = (state, None, 0.0);
    }
}

/// Where a walk from `from` to `within` so many metres of `goal` would end, if one can be made.
pub(super) fn end_for(
    mesh: &NavMesh,
    from: MeshPoint,
    goal: Vec3,
    within: f32,
) -> Option<MeshPoint> {
    mesh.nearest_reachable(from, goal, within + SEARCH)
        .filter(|end| leads_to(end.position, goal, within))
}
