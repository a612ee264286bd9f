//! Feeling a 3D level's colliders, as one body meets them.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec3Swizzles;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{
    CharacterBody3D, CollisionObject3D, CylinderShape3D, Engine, PhysicsBody3D,
    PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D,
};
use prowl_world::bulk::Bulk;
use prowl_world::motion::{Clearance, Destination, Goal};
use prowl_world::navmesh::NavMesh;
use prowl_world::rooms::RoomId;

use super::NavigationMover3D;
use super::floor_ray::{FloorRay, Hit, moves_about};
use super::routes;
use crate::engine::prelude::*;
use crate::world::navmesh::navmesh_of;
use crate::world::rooms::{graph_of, has_any_rooms};

/// The most metres above its floor at which a goal, or a body that hovers, is taken to be over it.
const HIGHEST: f32 = 5.0;
/// The most metres from a body that are meant for touching it.
const ARMS_LENGTH: f32 = 1.5;
/// Metres by which a body may leave its navmesh, which keeps a bake's radius from every wall.
const OVERHANG: f32 = 0.45;
/// The most metres by which a bake gets a height wrong.
const TWO_STOREYS: f32 = 8.0;

/// One body's view of the level, for a frame.
pub(super) struct Feelers {
    body: Gd<Node3D>,
    pub bulk: Bulk,
    /// The collision layers that it is on, and those that stop it. None if it has no collider.
    pub layers: (u32, u32),
    /// Whether it stays at its height, and does not stand on the floor.
    hovers: bool,
    step_height: f32,
    /// The navigation layers that it walks on.
    pub navigation_layers: u32,
    /// The rooms that it may not leave, if any.
    pub confined_to: Vec<RoomId>,
    /// The body that it walks to, which is not in its way.
    pub sought: Option<u64>,
    /// Whether its world has so many movers that it takes the short cuts.
    pub is_among_many: bool,
    /// The id of its world's colliders, if that is known. It costs more to ask for than a ray does.
    pub space: Option<u64>,
    probe: Option<(Gd<PhysicsShapeQueryParameters3D>, Gd<CylinderShape3D>)>,
    ground: OnceCell<Option<Arc<NavMesh>>>,
}

impl Feelers {
    /// For `body`, whose colliders take up `bulk`, if it has any.
    pub fn new(body: &Gd<Node3D>, bulk: Option<Bulk>, step_height: f32) -> Self {
        fn layers_of<T: Inherits<CollisionObject3D>>(solid: &Gd<T>) -> (u32, u32) {
            let layers = direct(solid).get_collision_layer();
            (layers as u32, direct(solid).get_collision_mask() as u32)
        }
        let character = bulk.and_then(|_| body.as_a::<CharacterBody3D>());
        let other = || bulk.and(body.as_a::<PhysicsBody3D>().as_ref().map(layers_of));
        let floating = i64::from(MotionMode::FLOATING.ord());
        Self {
            body: body.as_a().unwrap_or_else(|| body.clone()),
            bulk: bulk.unwrap_or_else(|| Bulk::person(origin_of(body))),
            layers: character
                .as_ref()
                .map(layers_of)
                .or_else(other)
                .unwrap_or_default(),
            hovers: character.is_none_or(|it| direct(&it).get_motion_mode() == floating),
            step_height,
            navigation_layers: 1,
            confined_to: Vec::new(),
            sought: None,
            is_among_many: false,
            space: None,
            probe: None,
            ground: OnceCell::new(),
        }
    }

    /// Whether the body falls when nothing holds it up.
    pub fn falls(&self) -> bool {
        !self.hovers
    }

    /// The room that the body takes up, from the floor if it hovers over one.
    pub fn standing(&self) -> Bulk {
        let floor = self
            .hovers
            .then(|| self.floor_under(self.bulk.feet, HIGHEST))
            .flatten();
        floor.map_or(self.bulk, |feet| Bulk {
            feet,
            height: self.bulk.at(1.0).y - feet.y,
            ..self.bulk
        })
    }

    /// Where a walk to `goal` ends: on the floor under a point, or under a body's middle.
    pub fn destination(&self, goal: Goal, within: f32) -> Option<Destination> {
        self.destination_if(goal, within, |_| true)
    }

    /// The same, but `None` with no ray cast unless the point that it is over or under `matters`.
    pub fn destination_if(
        &self,
        goal: Goal,
        mut within: f32,
        matters: impl FnOnce(Vec3) -> bool,
    ) -> Option<Destination> {
        let (point, body) = match goal {
            Goal::Point(point) => matters(point).then_some((point, None))?,
            Goal::Node(id) => {
                let node = lookup::<Node3D>(id).filter(is_present)?;
                let solid = node.as_a::<PhysicsBody3D>();
                let bulk = solid.as_ref().and_then(|_| bulk_of(&node));
                let is_solid = solid.is_some() || node.is_class("CSGShape3D");
                let feet = bulk.filter(|_| moves_about(id)).map(|bulk| bulk.feet);
                let radius = bulk.map_or(0.0, |bulk| bulk.radius.min(1.5));
                let point = feet.unwrap_or_else(|| origin_of(&node));
                matters(point).then_some(())?;
                // Arm's length is not near enough through a screen.
                let is_close = |other: &Bulk| {
                    within <= ARMS_LENGTH && other.feet.distance(self.bulk.feet) < 2.0 * ARMS_LENGTH
                };
                if feet
                    .and(bulk)
                    .filter(is_close)
                    .is_some_and(|other| self.is_walled_off((id, other)))
                {
                    within = 0.0;
                }
                (point, is_solid.then_some((id, radius)))
            }
        };
        // From the very edge of an upper floor, the ground below is in another room.
        let shares_room = |&ground: &Vec3| {
            let graph = (point.y - ground.y > 1.0).then(|| graph_of(&as_node(&self.body)));
            graph.flatten().is_none_or(|graph| {
                graph
                    .room_at(point)
                    .is_none_or(|room| graph.room_at(ground) == Some(room))
            })
        };
        Some(Destination {
            ground: self
                .floor_under(point, HIGHEST)
                .filter(shares_room)
                .unwrap_or(point),
            within,
            body,
        })
    }

    /// What is firm under `point`, if that is within so many metres. A point in a wall is its own floor.
    pub fn floor_under(&self, point: Vec3, depth: f32) -> Option<Vec3> {
        let cast_from = |up: f32| self.cast(point + Vec3::Y * up, point - Vec3::Y * depth, true);
        // From a little above, as the point may have sunk into its floor; but not from within a ceiling.
        let hit = cast_from(0.15)?;
        let hit = if hit.normal == Vec3::ZERO {
            cast_from(0.0)?
        } else {
            hit
        };
        Some(if hit.normal == Vec3::ZERO {
            point
        } else {
            hit.point
        })
    }

    /// What the doors leave of `velocity`.
    pub fn past_doors(&self, velocity: Vec3, delta: f32) -> Vec3 {
        match has_any_rooms() {
            true => routes::past_doors(&as_node(&self.body), &self.bulk, velocity, delta),
            false => velocity,
        }
    }

    /// The id of what the body stands on.
    pub fn collider_underfoot(&self) -> Option<u64> {
        let feet = self.bulk.feet;
        Some(
            self.cast(
                feet + Vec3::Y * 0.15,
                feet - Vec3::Y * self.bulk.radius,
                false,
            )?
            .collider,
        )
    }

    /// The first firm thing on a line.
    pub fn cast(&self, from: Vec3, to: Vec3, hits_from_inside: bool) -> Option<Hit> {
        let space = self.space().filter(|_| from.is_finite())?;
        let caster = (id_of(&self.body), self.layers.1.max(1));
        (global::<FloorRay>().borrow_mut()).cast(space, caster, (from, to), hits_from_inside)
    }

    fn space(&self) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        let known = (self.space).filter(|_| direct(&Engine::singleton()).is_in_physics_frame());
        (known.and_then(lookup)).or_else(|| space_of(&self.body.get_world_3d()?))
    }

    /// The ids of what the body would touch with its feet at `feet`, but in its lowest `spared` metres.
    pub fn colliders_at(&mut self, feet: Vec3, spared: f32) -> Vec<u64> {
        let Some(mut space) = self
            .space()
            .filter(|_| self.layers.1 != 0 && feet.is_finite())
        else {
            return Vec::new();
        };
        let Bulk { radius, height, .. } = self.bulk;
        let (bottom, top) = match self.hovers {
            true => (self.bulk.feet.y, self.bulk.at(1.0).y),
            // A round head passes under what a flat one would not.
            false => (feet.y + spared, feet.y + height - 0.05),
        };
        let (query, shape) = self.probe.get_or_insert_with(|| {
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            let mut shape = CylinderShape3D::new_gd();
            shape.set_radius(radius.max(0.01));
            query.set_shape(&shape);
            query.set_collision_mask(self.layers.1);
            (query, shape)
        });
        if (shape.get_height() - (top - bottom)).abs() > 0.005 {
            shape.set_height((top - bottom).max(0.01));
        }
        query.set_transform(
            Transform3D::IDENTITY.translated(to_godot(feet.with_y(bottom.midpoint(top)))),
        );
        let hits = space.intersect_shape_ex(&*query).max_results(16).done();
        let colliders = hits
            .iter_shared()
            .filter_map(|hit| hit.get("collider_id")?.try_to::<i64>().ok());
        colliders.map(i64::cast_unsigned).collect()
    }

    /// Whether a wall hides the upper part of `other` from the body's.
    fn is_walled_off(&self, (id, other): (u64, Bulk)) -> bool {
        self.cast(self.bulk.at(0.8), other.at(0.8), false)
            .is_some_and(|hit| hit.collider != id)
    }

    /// Whether something such as a rail is between the body and this `middle` of another, who pokes through it.
    pub fn is_fenced_off(&self, other: u64, middle: Vec3) -> bool {
        self.cast(self.bulk.feet.with_y(middle.y), middle, false)
            .is_some_and(|hit| hit.collider != other && hit.normal.y < 0.3)
    }

    fn is_in_the_way(&self, collider: u64) -> bool {
        let is_walker = || {
            lookup::<CharacterBody3D>(collider).is_some_and(|body| {
                component::<NavigationMover3D>(&body, Among::Children).is_some()
            })
        };
        let is_own =
            || lookup::<Node>(collider).is_some_and(|node| self.body.is_ancestor_of(&node));
        collider != id_of(&self.body) && Some(collider) != self.sought && !is_walker() && !is_own()
    }

    fn is_near_navmesh(&self, point: Vec3, heeds_heights: bool) -> bool {
        let mesh = self
            .ground
            .get_or_init(|| navmesh_of(&self.body, self.navigation_layers));
        mesh.as_ref().is_none_or(|mesh| {
            mesh.nearest(point, 2.0 * OVERHANG)
                .is_some_and(|spot| spot.position.xz().distance(point.xz()) <= OVERHANG)
                || !heeds_heights && mesh.spot_over(point, TWO_STOREYS).is_some()
        })
    }
}

impl Clearance for Feelers {
    fn floor(&mut self, point: Vec3) -> Option<Vec3> {
        let hit = self.cast(point + Vec3::Y * 0.5, point - Vec3::Y, false);
        let character = self.body.as_a::<CharacterBody3D>();
        let steepest = character.map_or(0.8, |body| body.get_floor_max_angle() + 0.02);
        let floor = hit
            .filter(|hit| hit.normal.y >= steepest.cos())
            .map(|hit| hit.point);
        floor.or(self.hovers.then_some(point))
    }

    fn fits(&mut self, feet: Vec3, spared: f32) -> bool {
        let colliders = self.colliders_at(feet, spared);
        !colliders
            .into_iter()
            .any(|collider| self.is_in_the_way(collider))
    }

    fn clears_walls(&mut self, feet: Vec3, spared: f32) -> bool {
        let colliders = self.colliders_at(feet, spared);
        !colliders
            .into_iter()
            .any(|id| !moves_about(id) && self.is_in_the_way(id))
    }

    fn character_at(&mut self, feet: Vec3) -> Option<Bulk> {
        let own = id_of(&self.body);
        let mut others = self
            .colliders_at(feet, 0.0)
            .into_iter()
            .filter(|&id| id != own);
        others.find_map(|id| bulk_of(&lookup::<CharacterBody3D>(id)?.upcast()))
    }

    fn is_walled(&mut self, from: Vec3, to: Vec3) -> bool {
        let floor = self.floor(from).unwrap_or(from);
        let lift = Vec3::Y * self.bulk.height * 0.8;
        self.cast(floor + lift, to + lift, false).is_some()
    }

    fn keeps_to_navmesh(&mut self, from: Vec3, to: Vec3, heeds_heights: bool) -> bool {
        let is_near = |point| self.is_near_navmesh(point, heeds_heights);
        is_near(to) || !is_near(from)
    }

    fn keeps_to_room(&mut self, from: Vec3, to: Vec3) -> bool {
        let body = as_node(&self.body);
        routes::keeps_to_room(&body, &self.confined_to, self.bulk.feet, (from, to))
    }

    fn knee_height(&self) -> f32 {
        // On the steepest floor, the ground is a radius higher under the body's edge.
        self.step_height
            .max(self.bulk.radius)
            .min(self.bulk.height * 0.6)
    }
}
