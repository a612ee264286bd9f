//! Feeling a 2D level's colliders, as one body meets them.

use glam::Vec2;
use godot::classes::{
    CharacterBody2D, CircleShape2D, NavigationServer2D, PhysicsBody2D,
    PhysicsShapeQueryParameters2D, RectangleShape2D, Shape2D,
};
use prowl_world::bulk::Bulk;
use prowl_world::motion::{Clearance, Destination, Goal};
use prowl_world::platforms::{Athlete, rounded};
use prowl_world::rooms::RoomId;

use super::colliders_2d::{SharedAtlas, to_flat};
use super::mover_2d::NavigationMover2D;
use super::routes;
use crate::engine::prelude::*;

/// Metres by which a body may leave its navmesh.
const OVERHANG: f32 = 0.45;

/// One body's view of the level, for a frame.
pub(super) struct Feelers {
    pub body: Gd<Node2D>,
    pub bulk: Bulk,
    /// Its size in pixels, if it has corners to catch on others.
    corners: Option<Vector2>,
    /// The collision layers that it is on, and those that stop it. None if it has no collider.
    pub layers: (u32, u32),
    pub map: Option<Rid>,
    /// The body that it walks to, which is not in its way.
    pub sought: Option<u64>,
    pub confined_to: Vec<RoomId>,
    probe: Option<Gd<PhysicsShapeQueryParameters2D>>,
}

/// The circle that stands for `body`'s enabled colliders and, unless they are round, the size in
/// pixels of the box round them. `None` if it has none.
fn measure(body: &Gd<Node2D>) -> Option<(Bulk, Option<Vector2>)> {
    let body = body.as_a::<PhysicsBody2D>()?;
    let (mut bounds, mut is_round) = (None, true);
    for &owner in body.clone().get_shape_owners().as_slice() {
        let owner = owner.cast_unsigned();
        if body.is_shape_owner_disabled(owner) {
            continue;
        }
        let count = body.shape_owner_get_shape_count(owner);
        for shape in (0..count).filter_map(|index| body.shape_owner_get_shape(owner, index)) {
            let rect = body.shape_owner_get_transform(owner) * shape.get_rect();
            bounds = Some(bounds.map_or(rect, |bounds: Rect2| bounds.merge(rect)));
            is_round &= shape.try_cast::<CircleShape2D>().is_ok();
        }
    }
    let (bounds, placed) = (bounds?, body.get_global_transform());
    let size = bounds.size * placed.scale().abs();
    let bulk = Bulk {
        radius: size.x.midpoint(size.y) / 2.0 / pixels_per_metre(),
        ..Bulk::person(to_metres(placed * bounds.center()))
    };
    Some((bulk, (!is_round).then_some(size)))
}

impl Feelers {
    pub fn new(body: &Gd<Node2D>) -> Self {
        let measured = measure(body);
        let solid = body.as_a::<PhysicsBody2D>().filter(|_| measured.is_some());
        let (bulk, corners) =
            measured.unwrap_or_else(|| (Bulk::person(to_metres(body.get_global_position())), None));
        Self {
            body: body.clone(),
            bulk,
            corners,
            layers: solid.map_or((0, 0), |solid| {
                (solid.get_collision_layer(), solid.get_collision_mask())
            }),
            map: None,
            sought: None,
            confined_to: Vec::new(),
            probe: None,
        }
    }

    /// Where the body's collider is once its origin is at `goal`.
    pub fn destination(&self, goal: Goal, within: f32) -> Option<Destination> {
        let (point, body) = match goal {
            Goal::Point(point) => (point, None),
            Goal::Node(id) => {
                let node = present::<Node2D>(id)?;
                (
                    to_metres(node.get_global_position()),
                    measure(&node).map(|(bulk, _)| (id, bulk.radius)),
                )
            }
        };
        Some(Destination {
            ground: point + self.bulk.feet - to_metres(self.body.get_global_position()),
            within,
            body,
        })
    }

    pub fn body(&self) -> Gd<Node> {
        self.body.clone().upcast()
    }

    /// Whether it would be stopped by the same things however it were turned.
    pub fn is_round(&self) -> bool {
        self.corners.is_none()
    }

    /// The atlas of a level that is seen from above, for this body.
    pub fn atlas(&self) -> SharedAtlas {
        // Rounded, so that bodies which are alike have the same.
        let spared = |half: f32| (half * 256.0).ceil() / 256.0;
        let shape = match self.corners {
            Some(size) => {
                let half = (to_flat(size) / 2.0).map(spared);
                vec![half, -half, half.with_x(-half.x), half.with_y(-half.y)]
            }
            None => rounded([Vec2::ZERO; 2], spared(self.bulk.radius)),
        };
        SharedAtlas::of(&self.body, Athlete::overhead(shape))
    }

    fn is_in_the_way(&self, collider: u64) -> bool {
        let is_walker = || {
            lookup::<CharacterBody2D>(collider).is_some_and(|body| {
                component::<NavigationMover2D>(&body, Among::Children).is_some()
            })
        };
        collider != id_of(&self.body) && Some(collider) != self.sought && !is_walker()
    }

    fn is_near_navmesh(&self, point: Vec3) -> bool {
        self.map.is_none_or(|map| {
            to_metres(NavigationServer2D::singleton().map_get_closest_point(map, to_pixels(point)))
                .distance(point)
                <= OVERHANG
        })
    }
}

impl Clearance for Feelers {
    fn floor(&mut self, point: Vec3) -> Option<Vec3> {
        Some(point)
    }

    fn fits(&mut self, feet: Vec3, _: f32) -> bool {
        let space = self
            .body
            .get_world_2d()
            .and_then(|world| world.get_direct_space_state());
        let Some(mut space) = space.filter(|_| self.layers.1 != 0 && feet.is_finite()) else {
            return true;
        };
        let query = self.probe.get_or_insert_with(|| {
            let shape: Gd<Shape2D> = match self.corners {
                Some(size) => {
                    let mut rectangle = RectangleShape2D::new_gd();
                    rectangle.set_size(size + Vector2::ONE);
                    rectangle.upcast()
                }
                None => {
                    let mut circle = CircleShape2D::new_gd();
                    circle.set_radius(self.bulk.radius * pixels_per_metre());
                    circle.upcast()
                }
            };
            let mut query = PhysicsShapeQueryParameters2D::new_gd();
            query.set_shape(&shape);
            query.set_collision_mask(self.layers.1);
            query
        });
        query.set_transform(Transform2D::from_angle_origin(
            self.body.get_global_rotation(),
            to_pixels(feet),
        ));
        let hits = space.intersect_shape_ex(&*query).max_results(16).done();
        let mut colliders = hits.iter_shared().filter_map(collider_of);
        !colliders.any(|collider| self.is_in_the_way(collider))
    }

    fn keeps_to_navmesh(&mut self, from: Vec3, to: Vec3, _: bool) -> bool {
        self.is_near_navmesh(to) || !self.is_near_navmesh(from)
    }

    fn keeps_to_room(&mut self, from: Vec3, to: Vec3) -> bool {
        routes::keeps_to_room(&self.body(), &self.confined_to, self.bulk.feet, (from, to))
    }

    fn knee_height(&self) -> f32 {
        0.0
    }
}
