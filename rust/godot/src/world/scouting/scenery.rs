//! Feeling for what is fixed in a 3D or a 2D level. Characters are passed over, so that no query finds one out.

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CircleShape2D, PhysicsDirectSpaceState2D,
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D,
    PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D, SphereShape3D,
};

use crate::engine::prelude::*;
use crate::world::senses::USUAL_TARGET_GROUP;

/// How many colliders of characters one line or one ball may meet.
const MOST_PASSED: i32 = 32;

enum Space {
    Solid(Gd<PhysicsDirectSpaceState3D>),
    /// It has no heights.
    Flat(Gd<PhysicsDirectSpaceState2D>),
}

pub struct Scenery {
    space: Space,
    /// Whose colliders are passed over too.
    ignored: [Option<NodeRef>; 2],
}

impl Scenery {
    /// What is round `agent`, but for itself and `ignored`.
    pub fn around(agent: NodeRef, ignored: Option<NodeRef>) -> Option<Self> {
        let space = match_class! { present::<Node>(agent)?,
            agent @ Node3D => Space::Solid(space_of(&agent.get_world_3d()?)?),
            agent @ Node2D => Space::Flat(agent.get_world_2d()?.get_direct_space_state()?),
            _ => return None,
        };
        let ignored = [Some(agent), ignored];
        Some(Self { space, ignored })
    }

    pub fn is_clear(&mut self, from: Vec3, to: Vec3, layers: u32) -> bool {
        let mut passed = Array::new();
        for _ in (0..MOST_PASSED).filter(|_| is_position(from) && is_position(to)) {
            let hit = self.cast(from, to, layers, &passed);
            match field_of::<Rid>(&hit, "rid") {
                None => return true,
                Some(_) if self.counts(hit) => return false,
                Some(rid) => passed.push(rid),
            }
        }
        false
    }

    /// Whether a body or an area reaches into a ball.
    pub fn overlaps(&mut self, centre: Vec3, radius: f32, layers: u32) -> bool {
        let is_sound = is_position(centre) && radius > 0.0 && AMOUNT.contains(&radius.into());
        is_sound
            && self
                .within(centre, radius, layers)
                .iter_shared()
                .any(|hit| self.counts(hit))
    }

    fn cast(&mut self, from: Vec3, to: Vec3, layers: u32, passed: &Array<Rid>) -> VarDictionary {
        let hit = match &mut self.space {
            Space::Solid(space) => {
                let ray = PhysicsRayQueryParameters3D::create_ex(to_godot(from), to_godot(to));
                (ray.collision_mask(layers).exclude(passed).done())
                    .map(|ray| space.intersect_ray(&ray))
            }
            Space::Flat(space) => {
                let ray = PhysicsRayQueryParameters2D::create_ex(to_pixels(from), to_pixels(to));
                (ray.collision_mask(layers).exclude(passed).done())
                    .map(|ray| space.intersect_ray(&ray))
            }
        };
        hit.unwrap_or_default()
    }

    fn within(&mut self, centre: Vec3, radius: f32, layers: u32) -> Array<VarDictionary> {
        match &mut self.space {
            Space::Solid(space) => {
                let (mut ball, mut query) = (
                    SphereShape3D::new_gd(),
                    PhysicsShapeQueryParameters3D::new_gd(),
                );
                ball.set_radius(radius);
                query.set_shape(&ball);
                query.set_transform(Transform3D::IDENTITY.translated(to_godot(centre)));
                query.set_collision_mask(layers);
                query.set_collide_with_areas(true);
                space
                    .intersect_shape_ex(&query)
                    .max_results(MOST_PASSED)
                    .done()
            }
            Space::Flat(space) => {
                let (mut disc, mut query) = (
                    CircleShape2D::new_gd(),
                    PhysicsShapeQueryParameters2D::new_gd(),
                );
                disc.set_radius(radius * pixels_per_metre());
                query.set_shape(&disc);
                query.set_transform(Transform2D::IDENTITY.translated(to_pixels(centre)));
                query.set_collision_mask(layers);
                query.set_collide_with_areas(true);
                space
                    .intersect_shape_ex(&query)
                    .max_results(MOST_PASSED)
                    .done()
            }
        }
    }

    /// Whether what was hit is scenery.
    fn counts(&self, hit: VarDictionary) -> bool {
        let is_passed = |node: Gd<Node>| {
            self.ignored.contains(&Some(node_ref(&node)))
                || is::<CharacterBody3D>(&node)
                || is::<CharacterBody2D>(&node)
                || node.is_in_group(USUAL_TARGET_GROUP)
        };
        let collider = collider_of(hit).and_then(lookup::<Node>);
        !std::iter::successors(collider, |node| node.get_parent()).any(is_passed)
    }
}
