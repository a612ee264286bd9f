//! How far a character goes by its own legs: over whatever it stands on, which may be moving.

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CollisionObject3D, PhysicsRayQueryParameters3D, StaticBody3D,
};

use crate::engine::prelude::*;

/// Metres above and below a character's origin between which its floor is looked for. The origin
/// may be at its centre.
const FLOOR_ABOVE: f32 = 0.3;
const FLOOR_BELOW: f32 = 2.0;

/// Where a character and its floor were a frame ago.
pub struct Odometer {
    pose: Transform3D,
    floor: Option<(InstanceId, Transform3D)>,
}

/// What a character has done in one frame.
#[derive(Default)]
pub struct Travel {
    /// Along the ground, in the character's units.
    pub distance: f32,
    /// A 2D character's, in pixels.
    pub way: Vector2,
    /// Radians, either way.
    pub turn: f32,
}

impl Odometer {
    pub fn of(character: &Gd<Node>) -> Self {
        let pose = pose_of(character);
        let floor = floor_under(character, pose.origin).or_else(|| character.get_parent());
        Self {
            pose,
            floor: floor.map(|floor| (floor.instance_id(), pose_of(&floor))),
        }
    }

    /// Moves on by `delta` seconds.
    pub fn advance(&mut self, character: &Gd<Node>, delta: f32) -> Travel {
        let pose = pose_of(character);
        let floor = self
            .floor
            .and_then(|(id, before)| Some((lookup::<Node>(id)?, before)))
            .filter(|(floor, _)| floor.is_inside_tree())
            .map(|(floor, before)| (pose_of(&floor), before, floor));
        if pose == self.pose && floor.as_ref().is_none_or(|(now, before, _)| now == before) {
            return Travel::default();
        }
        let mut carried = self.pose;
        match floor {
            Some((now, before, floor)) => {
                if now != before && before.basis.determinant() != 0.0 {
                    carried = now * before.affine_inverse() * carried;
                }
                carried.origin += drift(character, Some(floor)) * delta;
            }
            None => carried.origin += drift(character, None) * delta,
        }
        *self = Self::of(character);
        let flat = |vector: Vector3| Vector2::new(vector.x, vector.z);
        let heading = |pose: Transform3D| flat(pose.basis.col_c());
        let is_3d = character.is_class("Node3D");
        Travel {
            distance: flat(pose.origin - carried.origin).length(),
            way: flat(pose.origin - carried.origin),
            turn: if is_3d {
                heading(pose).angle_to(heading(carried)).abs()
            } else {
                0.0
            },
        }
    }
}

/// A 2D node lies on the ground plane.
fn pose_of(node: &Gd<Node>) -> Transform3D {
    match_class! { node.clone(),
        node @ Node3D => node.get_global_transform(),
        node @ Node2D => {
            let pose = node.get_global_transform();
            let laid = |vector: Vector2| Vector3::new(vector.x, 0.0, vector.y);
            let basis = Basis::from_cols(laid(pose.a), Vector3::UP, laid(pose.b));
            Transform3D::new(basis, laid(pose.origin))
        },
        _ => Transform3D::IDENTITY,
    }
}

fn floor_under(character: &Gd<Node>, origin: Vector3) -> Option<Gd<Node>> {
    let body = character.as_a::<CollisionObject3D>()?;
    let (from, to) = (Vector3::UP * FLOOR_ABOVE, Vector3::DOWN * FLOOR_BELOW);
    let query = PhysicsRayQueryParameters3D::create_ex(origin + from, origin + to)
        .collision_mask(body.get_collision_mask())
        .exclude(&array![body.get_rid()])
        .done()?;
    let mut space = body.get_world_3d()?.get_direct_space_state()?;
    space.intersect_ray(&query).get("collider")?.try_to().ok()
}

/// The velocity of a floor whose pose does not show it: a conveyor, or one that was not found.
fn drift(character: &Gd<Node>, floor: Option<Gd<Node>>) -> Vector3 {
    if let Some(floor) = floor.filter(|floor| floor.is_class("CollisionObject3D")) {
        let conveyor = floor.try_cast::<StaticBody3D>();
        return conveyor.map_or(Vector3::ZERO, |floor| floor.get_constant_linear_velocity());
    }
    match_class! { character.clone(),
        body @ CharacterBody3D => body.get_platform_velocity(),
        body @ CharacterBody2D => {
            let velocity = body.get_platform_velocity();
            Vector3::new(velocity.x, 0.0, velocity.y)
        },
        _ => Vector3::ZERO,
    }
}
