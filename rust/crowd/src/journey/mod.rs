//! Carrying out a member's order to walk.

mod doors;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use prowl_tree::blackboard::NodeRef;
use prowl_world::motion::{Goal, Order, Progress, is_near, leads_to};
use prowl_world::navmesh::{Corners, MeshPoint, NavMesh, Route, RouteSearch};
use serde::{Deserialize, Serialize};

use super::common::Common;
use super::walker::{Footing, Walker};
use super::ways::{Line, Ways};

/// Metres from a corner at which a member starts to look round it.
const CORNERING: f32 = 0.5;
/// Metres from a goal within which ground for it is looked for, beyond the order's own distance.
const SEARCH: f32 = 2.0;
/// The most metres by which a corner is taken wide.
const WIDEST: f32 = 8.0;
/// Metres from the start of a link within which it is taken.
const BOARDING: f32 = 0.5;
/// Metres from the aim of a detour at which the next is chosen.
const ROUNDING: f32 = 0.2;
/// Metres of height within which two points are on one floor.
const STOREY: f32 = 1.0;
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
    /// The ends of the link that the corners lead to, or that it is on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<(MeshPoint, MeshPoint)>,
    /// Whether it aims beside an obstacle.
    #[serde(default, skip_serializing_if = "is_default")]
    is_detouring: bool,
    /// Whether a shut door is on its way.
    #[serde(default, skip_serializing_if = "is_default")]
    is_barred: bool,
    /// The state of the ways when that was last checked.
    #[serde(default, skip_serializing_if = "is_default")]
    checked: u64,
    /// The crowd's time when it may next strike a door.
    #[serde(default, skip_serializing_if = "is_default")]
    next_blow_at: f64,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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

    /// A little of each of its cache lines.
    #[inline]
    pub fn fetch(&self) -> impl Sized {
        let corners = (self.corners.is_cut_short, self.link.is_some());
        (
            self.state,
            self.followed.is_some(),
            self.checked,
            corners,
            self.goal.x,
            self.headway.1,
        )
    }

    pub fn start(&mut self, order: Order, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        let (followed, goal) = match order.goal {
            Goal::Point(point) => (None, Some(point)),
            Goal::Node(node) => (Some(NodeRef(node)), common.position_of(NodeRef(node))),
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

    /// Moves its plans as the ground has moved: its `own`, and that of any other spot.
    pub fn carry(
        &mut self,
        own: Option<Affine3A>,
        motion_at: impl Fn(MeshPoint) -> Option<Affine3A>,
    ) {
        if let Some(motion) = own {
            let height = self.end.position.y;
            let carry = |point: Vec2| motion.transform_point3(point.extend(height).xzy()).xz();
            self.corners.carry(carry);
            self.headway.0 = carry(self.headway.0);
        }
        if let Some(motion) = motion_at(self.end) {
            self.goal = motion.transform_point3(self.goal);
        }
        let link = self.link.iter_mut().flat_map(|(start, end)| [start, end]);
        for spot in link.chain([&mut self.end]) {
            if let Some(motion) = motion_at(*spot) {
                spot.position = motion.transform_point3(spot.position);
            }
        }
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
        let holds_link = |(start, end)| mesh.holds(start) && mesh.holds(end);
        self.progress() != Progress::Moving
            || mesh.holds(self.end) && self.link.is_none_or(holds_link)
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
        } else if self.headway.1
            > if self.is_barred {
                common.settings.siege_time.max(PATIENCE)
            } else {
                PATIENCE
            }
        {
            return self.finish(WalkState::Failed, walker);
        }
        let goal = self.present_goal(common);
        let has_moved = |to: Vec3| to.distance(self.goal) > 0.1 * to.distance(walker.spot.position);
        if goal.is_none_or(has_moved) {
            self.head_for(goal, walker, mesh, common);
        } else if self.state == WalkState::Following {
            let is_lost = self.has_way_changed(walker, mesh, &common.ways)
                || !self.cut_corners(false, walker, mesh, common)
                    && !mesh.leads_to(walker.spot, walker.aim);
            if is_lost {
                self.find_way(walker, mesh, common);
            } else if self.is_detouring || common.ways.has_obstacles() {
                self.heed_obstacles(walker, mesh, common);
            }
            if self.headway.1 > 0.0 && self.state == WalkState::Following && !self.is_detouring {
                self.swing_wide(walker, mesh, common);
            }
        }
    }

    /// One who is held up takes the next corner farther out, or a mob would file past it one by one.
    fn swing_wide(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) -> Option<()> {
        let (corner, next) = match *self.corners.as_slice() {
            [corner] if !self.corners.is_cut_short => (corner, self.leg_end().flat()),
            [corner, next, ..] => (corner, next),
            _ => return None,
        };
        let line = |from, to| Some(common.ways.line(mesh, from, to).filter(Line::is_best)?.end);
        let way_in = (corner - walker.spot.flat()).try_normalize()?;
        let outwards = (way_in - (next - corner).try_normalize()?).try_normalize()?;
        // One that is wide already has ground on its inside.
        let is_wide = mesh.leads_to(line(walker.spot, corner)?, corner - outwards * CORNERING);
        let wide = (!is_wide).then_some(corner + outwards * WIDEST * walker.variety)?;
        line(line(walker.spot, wide)?, next)?;
        self.corners.drop_first();
        self.corners.push_first(wide);
        self.take_aim(walker, mesh, common);
        Some(())
    }

    /// One whose aim is under an obstacle has come as near to it as it can.
    fn heed_obstacles(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        let corner = self.corners.as_slice().first().copied();
        let aim = corner.unwrap_or(self.leg_end().flat());
        if common.ways.is_stopped_short(walker.spot, aim, ROUNDING) {
            if corner.is_none() && self.link.is_none() {
                return self.finish(WalkState::Arrived, walker);
            }
            self.corners.drop_first();
        }
        self.take_aim(walker, mesh, common);
    }

    /// Where the corners lead.
    fn leg_end(&self) -> MeshPoint {
        self.link.map_or(self.end, |(start, _)| start)
    }

    /// Goes on from an aim that the member has come near to. Gives the door whose link it takes.
    pub fn pass_aim(
        &mut self,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
    ) -> Option<u64> {
        if self.state != WalkState::Following {
            walker.speed = 0.0;
        } else if self.is_detouring {
            self.take_aim(walker, mesh, common);
        } else if self.corners.as_slice().is_empty() {
            match self.link {
                Some(link) => return self.board(link, walker, mesh, common),
                None => self.arrive(walker, mesh, common),
            }
        } else if !self.cut_corners(true, walker, mesh, common)
            && walker.aim.distance(walker.spot.flat()) <= (walker.speed * common.delta).max(0.1)
        {
            self.corners.drop_first();
            self.take_aim(walker, mesh, common);
        }
        None
    }

    /// Its turn to search has come while it is off the mesh, so it must ask again.
    pub fn miss_turn(&mut self) {
        self.is_queued = false;
        if self.state == WalkState::Waiting {
            self.state = WalkState::Lost;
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
            let (ways, field, end) = (&common.ways, common.routes.field(self.end), self.end);
            let route = |from| match field {
                Some(field) => ways.route_in(field, mesh, from, end),
                None => ways.route(search, mesh, from, end),
            };
            self.follow(route, walker, mesh, common);
        }
    }

    fn head_for(
        &mut self,
        goal: Option<Vec3>,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
    ) {
        let end = goal.and_then(|goal| end_for(mesh, &common.ways, walker.spot, goal, self.within));
        let Some((goal, end)) = goal.zip(end) else {
            return self.finish(WalkState::Failed, walker);
        };
        (self.goal, self.end) = (goal, end);
        self.find_way(walker, mesh, common);
    }

    fn find_way(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        if walker.footing != Footing::Standing {
            // It looks when it has ground under it again.
            self.state = WalkState::Lost;
            return;
        }
        self.link = None;
        if self.is_straight(walker.spot, false, mesh, &common.ways) {
            if is_near(walker.spot.position, self.goal, self.within) {
                return self.finish(WalkState::Arrived, walker);
            }
            (self.state, self.corners, self.is_barred) =
                (WalkState::Following, Corners::default(), false);
            self.checked = common.ways.state();
            self.take_aim(walker, mesh, common);
        } else if let Some(field) = common.routes.field(self.end) {
            let end = self.end;
            let route = |from| common.ways.route_in(field, mesh, from, end);
            self.follow(route, walker, mesh, common);
        } else {
            // It walks on as it was meanwhile.
            self.state = WalkState::Lost;
        }
    }

    fn follow(
        &mut self,
        mut route_from: impl FnMut(MeshPoint) -> Option<Route>,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
    ) {
        let (ways, here) = (&common.ways, walker.spot);
        let Some(route) = route_from(here) else {
            return self.finish(WalkState::Failed, walker);
        };
        self.adopt(route, here, mesh, ways);
        // A route is found for a whole triangle, and may be for the part that is beyond the door.
        if self.is_barred
            && let Some(back) = ways.clear_of_door(mesh, here)
            && let Some(other) = route_from(back)
        {
            let mut retreat = *self;
            retreat.adopt(other, back, mesh, ways);
            if !retreat.is_barred {
                *self = retreat;
                self.corners.push_first(back.flat());
                self.cut_corners(false, walker, mesh, common);
            }
        }
        self.take_aim(walker, mesh, common);
    }

    fn adopt(&mut self, route: Route, from: MeshPoint, mesh: &NavMesh, ways: &Ways) {
        (self.state, self.corners) = (WalkState::Following, route.corners);
        self.link = route.link.map(|link| (link.start, link.end));
        self.checked = ways.state();
        self.is_barred = self.checked != 0 && self.meets_shut_door(from, mesh, ways);
    }

    /// Whether a straight walk leads to where the corners do, and is the best way unless `any` will do.
    fn is_straight(&self, from: MeshPoint, any: bool, mesh: &NavMesh, ways: &Ways) -> bool {
        let end = self.leg_end().position;
        let line = ways.line(mesh, from, end.xz());
        line.is_some_and(|line| {
            (any || line.is_best()) && (line.end.position.y - end.y).abs() < STOREY
        })
    }

    /// Drops the corners that it can see past, and tells whether there were any. One who `is_at_corner`
    /// goes on from there whatever lies ahead.
    fn cut_corners(
        &mut self,
        is_at_corner: bool,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
    ) -> bool {
        let (mut has_cut, mut any, ways) = (false, is_at_corner, &common.ways);
        while match self.corners.as_slice() {
            [] => false,
            [_] => !self.corners.is_cut_short && self.is_straight(walker.spot, any, mesh, ways),
            [_, next, ..] => {
                (ways.line(mesh, walker.spot, *next)).is_some_and(|line| any || line.is_best())
            }
        } {
            self.corners.drop_first();
            (has_cut, any) = (true, false);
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
            None if self.link.is_some() => (self.leg_end().flat(), BOARDING),
            None => (
                self.end.flat(),
                (self.within - self.end.position.with_y(self.goal.y).distance(self.goal)).max(0.05),
            ),
        };
        let detour = (common.ways.has_obstacles() && !walker.is_at_aim(common.delta))
            .then(|| common.ways.detour(mesh, walker.spot, walker.aim));
        self.is_detouring = matches!(detour, Some(Some(_)));
        if let Some(Some(aim)) = detour {
            (walker.aim, walker.arrival) = (aim, ROUNDING);
        }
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
            .map_or(Some(self.goal), |node| common.position_of(node))
    }

    fn finish(&mut self, state: WalkState, walker: &mut Walker) {
        (self.state, self.followed, walker.speed) = (state, None, 0.0);
        (self.is_barred, self.is_detouring) = (false, false);
    }
}

/// Where a walk from `from` to `within` so many metres of `goal` would end, if one can be made.
pub(super) fn end_for(
    mesh: &NavMesh,
    ways: &Ways,
    from: MeshPoint,
    goal: Vec3,
    within: f32,
) -> Option<MeshPoint> {
    ways.nearest(mesh, from, goal, within + SEARCH)
        .filter(|end| leads_to(end.position, goal, within))
}
