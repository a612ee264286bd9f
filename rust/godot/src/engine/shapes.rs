//! Measuring a body by its colliders, and reaching those of its world.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject2D, CollisionObject3D, ConvexPolygonShape3D,
    CylinderShape3D, Engine, PhysicsBody2D, PhysicsBody3D, PhysicsDirectSpaceState2D,
    PhysicsDirectSpaceState3D, ProjectSettings, SeparationRayShape3D, Shape3D, SphereShape3D,
    World2D, World3D,
};
use godot::prelude::*;
use prowl_world::bulk::Bulk;

use crate::engine::convert::to_core;
use crate::engine::scene::{Downcast, is};
use crate::engine::space::{Spatial, pixels_per_metre, to_metres};

/// The colliders of `world`. Physics that has a thread of its own answers only during a physics frame.
pub fn space_of(world: &Gd<World3D>) -> Option<Gd<PhysicsDirectSpaceState3D>> {
    answers("physics/3d/run_on_separate_thread").then(|| world.get_direct_space_state())?
}

/// As [`space_of`].
pub fn space_2d_of(world: &Gd<World2D>) -> Option<Gd<PhysicsDirectSpaceState2D>> {
    answers("physics/2d/run_on_separate_thread").then(|| world.get_direct_space_state())?
}

fn answers(thread_setting: &str) -> bool {
    let setting = || ProjectSettings::singleton().get_setting_with_override(thread_setting);
    Engine::singleton().is_in_physics_frame() || !setting().booleanize()
}

/// Whether `node` is a physics body, of either dimension.
pub fn is_body(node: &Gd<Node>) -> bool {
    is::<PhysicsBody3D>(node) || is::<PhysicsBody2D>(node)
}

/// What a physics query's `hit` has under `key`.
pub fn field_of<T: FromGodot>(hit: &VarDictionary, key: &str) -> Option<T> {
    hit.get(key)?.try_to().ok()
}

/// The id of what a physics query has hit.
pub fn collider_of(hit: VarDictionary) -> Option<u64> {
    field_of(&hit, "collider_id").map(i64::cast_unsigned)
}

/// A box of this size round the origin.
pub fn centred(size: Vector3) -> Aabb {
    Aabb::new(size / -2.0, size)
}

/// The box round `shape`, once `placed`.
pub fn bounds_of(shape: Gd<Shape3D>, placed: Transform3D) -> Option<Aabb> {
    let round = |length: f32, radius: f32| {
        (placed * centred(Vector3::UP * length)).grow(radius * placed.basis.col_a().length())
    };
    Some(match_class! { shape,
        shape @ CapsuleShape3D => round(shape.get_height() - shape.get_radius() * 2.0, shape.get_radius()),
        shape @ SphereShape3D => round(0.0, shape.get_radius()),
        shape @ CylinderShape3D => {
            let width = shape.get_radius() * 2.0;
            placed * centred(Vector3::new(width, shape.get_height(), width))
        },
        shape @ BoxShape3D => placed * centred(shape.get_size()),
        shape @ SeparationRayShape3D => placed * Aabb::new(Vector3::ZERO, Vector3::BACK * shape.get_length()),
        shape @ ConvexPolygonShape3D => {
            let points = shape.get_points();
            let corners = points.as_slice().iter().map(|&point| Aabb::new(placed * point, Vector3::ZERO));
            corners.reduce(Aabb::merge)?
        },
        mut other => placed * other.get_debug_mesh()?.get_aabb(),
    })
}

/// The room that `body`'s enabled colliders take up now. `None` if it has none.
pub fn bulk_of(body: &Gd<Node3D>) -> Option<Bulk> {
    let body = body.clone().try_cast::<CollisionObject3D>().ok();
    let body = body.filter(|body| body.is_inside_tree())?;
    // Its heading is left out, or a box would widen as it turned.
    let placed = body.get_global_transform();
    let side = placed.basis.col_a();
    let heading = Basis::from_axis_angle(Vector3::UP, (-side.z).atan2(side.x));
    let unturned = Transform3D::new(heading.transposed() * placed.basis, Vector3::ZERO);
    let mut bounds: Option<Aabb> = None;
    for &owner in body.clone().get_shape_owners().as_slice() {
        let owner = owner.cast_unsigned();
        if body.is_shape_owner_disabled(owner) {
            continue;
        }
        let within = unturned * body.shape_owner_get_transform(owner);
        let shapes = (0..body.shape_owner_get_shape_count(owner))
            .filter_map(|index| bounds_of(body.shape_owner_get_shape(owner, index)?, within));
        bounds = shapes.chain(bounds).reduce(Aabb::merge);
    }
    let bounds = bounds.filter(|bounds| bounds.is_finite())?;
    let underside = bounds.center() + Vector3::DOWN * bounds.size.y / 2.0;
    Some(Bulk {
        feet: to_core(placed.origin + heading * underside),
        radius: bounds.size.x.max(bounds.size.z) / 2.0,
        height: bounds.size.y,
    })
}

/// As [`bulk_of`], but a body with no collider is taken to be a person who stands on its origin.
pub fn bulk_or_person(body: &Gd<Node3D>) -> Bulk {
    bulk_of(body).unwrap_or_else(|| {
        let origin = body.is_inside_tree().then(|| body.get_global_position());
        Bulk::person(to_core(origin.unwrap_or_default()))
    })
}

/// The box round the enabled colliders of `body`, which turns with it: its middle, and the ways from there
/// to two of its sides, in the level's pixels. `None` if it has none.
pub fn box_of_2d(body: &Gd<Node2D>) -> Option<Transform2D> {
    let body = body.as_a::<CollisionObject2D>();
    let body = body.filter(|body| body.is_inside_tree())?;
    let mut bounds: Option<Rect2> = None;
    for &owner in body.clone().get_shape_owners().as_slice() {
        let owner = owner.cast_unsigned();
        if body.is_shape_owner_disabled(owner) {
            continue;
        }
        let within = body.shape_owner_get_transform(owner);
        let shapes = (0..body.shape_owner_get_shape_count(owner)).filter_map(|index| {
            Some(within * body.shape_owner_get_shape(owner, index)?.get_rect())
        });
        bounds = shapes.chain(bounds).reduce(Rect2::merge);
    }
    let (middle, half) = (bounds?.center(), bounds?.size / 2.0);
    let local = Transform2D::from_cols(Vector2::RIGHT * half.x, Vector2::DOWN * half.y, middle);
    Some(body.get_global_transform() * local).filter(Transform2D::is_finite)
}

impl Spatial {
    /// Whether rays can be cast in its world now.
    pub fn can_be_probed(&self) -> bool {
        self.is_present()
            && match self {
                Self::Two(node) => node
                    .get_world_2d()
                    .and_then(|it| space_2d_of(&it))
                    .is_some(),
                Self::Three(node) => node.get_world_3d().and_then(|it| space_of(&it)).is_some(),
            }
    }

    /// As [`bulk_or_person`]. It must be in the scene tree.
    pub fn bulk_or_person(&self) -> Bulk {
        self.bulk().unwrap_or_else(|| Bulk::person(self.origin()))
    }

    /// As [`bulk_of`]. A 2D body is a disc, with no height.
    pub fn bulk(&self) -> Option<Bulk> {
        match self {
            Self::Three(body) => bulk_of(body),
            Self::Two(body) => box_of_2d(body).map(|Transform2D { a, b, origin }| Bulk {
                feet: to_metres(origin),
                radius: a.length().max(b.length()) / pixels_per_metre(),
                height: 0.0,
            }),
        }
    }
}
