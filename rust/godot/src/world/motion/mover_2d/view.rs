//! Telling whether a body is seen from above or from the side.

use godot::classes::character_body_2d::MotionMode;
use godot::classes::{CharacterBody2D, NavigationServer2D};
use prowl_world::platforms::Scenery;

use super::NavigationMover2D;
use super::heading::Heading;
use super::side_on::gravity_on;
use crate::engine::prelude::*;
use crate::world::motion::colliders_2d::Colliders;
use crate::world::navmesh::keep_off_walls;
use crate::world::rig::mixer::Mixer;
use crate::world::rooms::graph_node_of;

/// Physics frames in which a level's tiles and regions reach the servers.
const SETTLING: u32 = 3;
/// Frames between looks, and after which a body that has a level round it stays as it is.
const INTERVAL: u32 = 15;
const TRIAL: u32 = 60;
/// Metres under its feet within which a floor is one that the body was put on.
const RESTING: f32 = 1.0;
/// Metres to each side within which a one-way platform tells, and to which open ground must reach.
const AROUND: f32 = 12.0;
const OPEN_GROUND: f32 = 2.0;
/// The metadata of a ready-made body, whose motion mode follows the view instead of telling it.
const EITHER_VIEW: &str = "_either_view";

#[derive(Default)]
pub(super) struct Viewpoint {
    pub is_side_on: bool,
    /// Physics frames in the scene tree.
    age: u32,
    is_final: bool,
    has_navigation: bool,
    /// Where its feet were before it first walked.
    start: Option<glam::Vec2>,
}

impl Viewpoint {
    pub fn known(is_side_on: bool) -> Self {
        Self {
            is_side_on,
            is_final: is_side_on,
            ..Self::default()
        }
    }

    /// Whether the level may not all be there yet.
    pub fn is_settling(&self) -> bool {
        self.age < SETTLING && !self.has_navigation
    }
}

fn has_navigation(body: &Gd<CharacterBody2D>) -> bool {
    let agent = component::<godot::classes::NavigationAgent2D>(body, Among::Children);
    let map = (agent.map(|agent| agent.get_navigation_map()))
        .or_else(|| Some(body.get_world_2d()?.get_navigation_map()));
    map.is_some_and(|map| {
        !NavigationServer2D::singleton()
            .map_get_regions(map)
            .is_empty()
    })
}

fn can_fall(body: &Gd<CharacterBody2D>) -> bool {
    (body.get_motion_mode() == MotionMode::GROUNDED || body.has_meta(EITHER_VIEW))
        && body.get_up_direction() == Vector2::UP
        && gravity_on(body) > 0.0
}

/// Whether a body that could fall does not, though there is nothing under it.
fn hovers(body: &Gd<CharacterBody2D>) -> bool {
    let (place, drop) = (
        body.get_global_transform(),
        Vector2::DOWN * RESTING * pixels_per_metre(),
    );
    body.get_velocity().y == 0.0 && !body.clone().test_move(place, drop)
}

impl NavigationMover2D {
    /// Whether the body is seen from the side.
    pub(crate) fn is_side_on(&mut self) -> bool {
        if self.viewpoint.age < SETTLING || self.view != Self::VIEW_AUTO {
            self.look_about();
        }
        self.viewpoint.is_side_on
    }

    /// Call it on each physics frame.
    pub(super) fn keep_view(&mut self) {
        let age = self.viewpoint.age.saturating_add(1);
        self.viewpoint.age = age;
        let is_open = self.viewpoint.is_side_on || !self.viewpoint.is_final;
        if age <= SETTLING
            || self.view != Self::VIEW_AUTO
            || is_open && age.is_multiple_of(INTERVAL)
        {
            self.look_about();
        }
        if self.viewpoint.has_navigation
            && (age <= SETTLING || age.is_multiple_of(INTERVAL))
            && let Some(body) = self.body().filter(is_present)
        {
            keep_off_walls(&body);
        }
    }

    fn look_about(&mut self) {
        let body = self
            .body()
            .filter(is_present)
            .and_then(|body| body.as_a::<CharacterBody2D>());
        let Some(body) = body else {
            self.viewpoint.is_side_on = false;
            return;
        };
        if self.view != Self::VIEW_SIDE_ON
            && !self.viewpoint.has_navigation
            && (self.view == Self::VIEW_AUTO || self.viewpoint.age < SETTLING)
        {
            self.viewpoint.has_navigation = has_navigation(&body);
        }
        let is_side_on = match self.view {
            Self::VIEW_AUTO if self.viewpoint.has_navigation || !can_fall(&body) => {
                self.viewpoint.is_final =
                    self.viewpoint.has_navigation || self.viewpoint.age > TRIAL;
                false
            }
            Self::VIEW_AUTO if self.viewpoint.is_final => self.viewpoint.is_side_on,
            Self::VIEW_AUTO => self.judge(&body),
            view => view == Self::VIEW_SIDE_ON,
        };
        if is_side_on != self.viewpoint.is_side_on && body.has_meta(EITHER_VIEW) {
            body.clone().set_motion_mode(match is_side_on {
                true => MotionMode::GROUNDED,
                false => MotionMode::FLOATING,
            });
        }
        self.viewpoint.is_side_on = is_side_on;
        let heading = self
            .heading
            .get_or_insert_with(|| Heading::of(&body.upcast()));
        heading.facing.is_side_on.set(is_side_on);
    }

    /// For a body that could fall, in a level with no navigation.
    fn judge(&mut self, body: &Gd<CharacterBody2D>) -> bool {
        let (height, start) = (self.measures(body).height, self.viewpoint.start);
        let found = self.ask_platforms(|course, feet| {
            course.doubt();
            let feet = start.unwrap_or(feet);
            let ground = course.ground_of(feet);
            let ends = [-OPEN_GROUND, OPEN_GROUND].map(|aside| course.along(feet, aside));
            (
                feet,
                ground,
                ends[0]
                    .zip(ends[1])
                    .map_or(0.0, |(left, right)| right.x - left.x),
            )
        });
        let Some((feet, ground, width)) = found.filter(|_| height > 0.0) else {
            return false;
        };
        let has_walked = self.way != Vector2::ZERO;
        self.viewpoint.start = start.or(has_walked.then_some(feet));
        let node = body.clone().upcast::<Node2D>();
        let heading = self.heading.get_or_insert_with(|| Heading::of(&node));
        let compass = heading.survey(&node).compass.as_ref();
        let is_sorted = body.get_parent().and_then(|parent| parent.as_a::<Node2D>());
        let player = body.get_tree().get_first_node_in_group("player");
        let player = player.and_then(|player| player.as_a::<CharacterBody2D>());
        let is_from_above = compass.is_some_and(|(_, compass)| compass.is_seen_from_above())
            || is_sorted.is_some_and(|parent| parent.is_y_sort_enabled())
            || graph_node_of(&node.clone().upcast()).is_some()
            || player.as_ref().is_some_and(|player| !can_fall(player));
        // A player who has just been put in the air of a side view has begun to fall.
        let is_player_adrift = player.as_ref().is_some_and(hovers);
        let solids = Colliders::of(&node).solids(feet.x - AROUND, feet.x + AROUND);
        let is_roofed = solids.iter().any(|solid| {
            let is_any =
                |test: &dyn Fn(glam::Vec2) -> bool| solid.points.iter().any(|&at| test(at));
            is_any(&|at| at.x < feet.x)
                && is_any(&|at| at.x > feet.x)
                && !is_any(&|at| at.y > feet.y)
        });
        let leaps = |mixer: &Mixer| {
            ["jump", "fall", "falling"]
                .iter()
                .any(|name| mixer.find(name).is_some())
        };
        let is_side_on = !is_from_above
            && !solids.is_empty()
            && (ground.is_some_and(|ground| ground.y - feet.y <= RESTING.max(height))
                && !(is_roofed && is_player_adrift)
                || ground.is_some() && !is_roofed && width > 1.5 * OPEN_GROUND
                || solids.iter().any(|solid| solid.is_one_way)
                || player.is_some_and(|player| player.is_on_floor())
                || Mixer::all_under(&node.upcast()).iter().any(leaps));
        let has_level = !solids.is_empty() || self.viewpoint.start.is_some();
        self.viewpoint.is_final = match is_side_on {
            true => self.viewpoint.age >= SETTLING,
            false => self.viewpoint.age > TRIAL && has_level,
        };
        is_side_on
    }
}
