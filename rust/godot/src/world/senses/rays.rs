//! Lines of sight through the physics world, in 2D or 3D.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D,
};

use super::bodies::{carrier_of, is_moving_npc};
use super::occluders::Occluders;
use crate::engine::prelude::*;

/// How many colliders of the looker, other NPCs and the target one line may newly pass.
const MOST_COLLIDERS: usize = 64;

/// What all rays share, as it costs more to make than a ray does to cast.
struct Queries {
    flat: Gd<PhysicsRayQueryParameters2D>,
    solid: Gd<PhysicsRayQueryParameters3D>,
    nobody: Array<Rid>,
    /// The keys of a hit.
    collider_id: Variant,
    rid: Variant,
    position: Variant,
}

impl Default for Queries {
    fn default() -> Self {
        Self {
            flat: PhysicsRayQueryParameters2D::new_gd(),
            solid: PhysicsRayQueryParameters3D::new_gd(),
            nobody: Array::new(),
            collider_id: "collider_id".to_variant(),
            rid: "rid".to_variant(),
            position: "position".to_variant(),
        }
    }
}

enum Space {
    Two(Gd<PhysicsDirectSpaceState2D>),
    Three(Gd<PhysicsDirectSpaceState3D>),
}

struct Hit {
    collider: Option<Gd<Node>>,
    rid: Rid,
    position: Vec3,
}

/// Casts rays on behalf of one agent. Neither it nor another NPC blocks them. Points are in metres.
pub struct Rays {
    space: Space,
    queries: Rc<RefCell<Queries>>,
    within: Spatial,
    mask: u32,
    occluders: Option<Occluders>,
    own: Gd<Node>,
    /// The colliders that have been found to block no line.
    passed: Vec<Rid>,
}

impl Rays {
    /// Rays that the layers in `mask` block, in the world of `within`, but for what is under `own`.
    pub fn new(within: &impl Placed, own: Gd<Node>, mask: u32) -> Option<Self> {
        let within = within.spatial();
        let space = match &within {
            Spatial::Two(node) => Space::Two(node.get_world_2d()?.get_direct_space_state()?),
            Spatial::Three(node) => Space::Three(node.get_world_3d()?.get_direct_space_state()?),
        };
        Some(Self {
            space,
            queries: global(),
            within,
            mask,
            occluders: None,
            own,
            passed: Vec::new(),
        })
    }

    /// In 2D, the occlusion polygons of tiles block them too, if they are of this light mask.
    pub fn with_occluders(mut self, light_mask: u32) -> Self {
        if let (Spatial::Two(node), 1..) = (&self.within, light_mask) {
            self.occluders = Occluders::near(node, light_mask);
        }
        self
    }

    /// Whether nothing but NPCs lies between two points.
    pub fn is_open(&mut self, from: Vec3, to: Vec3) -> bool {
        self.cut(from, to, &[] as &[Spatial], false).is_none()
    }

    /// Whether nothing but NPCs and `ignored`, or their parts, lies between two points.
    pub fn is_clear(&mut self, from: Vec3, to: Vec3, ignored: &[impl Placed]) -> bool {
        self.cut(from, to, ignored, false).is_none()
    }

    /// As [`Self::is_clear`], but gives how far the line gets.
    pub fn reach(&mut self, from: Vec3, to: Vec3, ignored: &[impl Placed]) -> Vec3 {
        self.cut(from, to, ignored, false).unwrap_or(to)
    }

    /// As [`Self::is_clear`], but the line ends where it meets `target`. None gets into a hiding place.
    pub fn gets_to(&mut self, from: Vec3, to: Vec3, target: impl Placed) -> bool {
        !super::is_concealed(&target) && self.cut(from, to, &[target], true).is_none()
    }

    /// Whether the line meets a collider that `matters` before it meets `target`. It passes all others.
    pub fn meets(
        &mut self,
        from: Vec3,
        to: Vec3,
        target: &Spatial,
        matters: impl Fn(&Gd<Node>) -> bool,
    ) -> bool {
        let mut passed = Vec::new();
        while passed.len() < MOST_COLLIDERS
            && let Some(hit) = self.cast(from, to, &passed)
        {
            match hit.collider.filter(|collider| !holds(&self.own, collider)) {
                Some(collider) if is_part(&collider, target) => break,
                Some(collider) if matters(&collider) => return true,
                _ => passed.push(hit.rid),
            }
        }
        false
    }

    /// Where the line is blocked, if it is.
    fn cut(&mut self, from: Vec3, to: Vec3, targets: &[impl Placed], stops: bool) -> Option<Vec3> {
        if !(from.is_finite() && to.is_finite()) {
            return Some(from);
        }
        let (end, is_blocked) = self.trace(from, to, targets, stops);
        let hidden_at = (self.occluders.as_ref()).and_then(|tiles| tiles.first_hit(from, end));
        hidden_at.or(is_blocked.then_some(end))
    }

    /// Where the line ends among the colliders, and whether one has blocked it.
    fn trace(
        &mut self,
        from: Vec3,
        to: Vec3,
        targets: &[impl Placed],
        stops: bool,
    ) -> (Vec3, bool) {
        let mut passed = self.passed.clone();
        for _ in 0..MOST_COLLIDERS {
            let Some(hit) = self.cast(from, to, &passed) else {
                return (to, false);
            };
            let Some(collider) = hit.collider else {
                return (hit.position, true);
            };
            if targets.iter().any(|it| is_part(&collider, &it.spatial())) {
                if stops {
                    return (hit.position, false);
                }
            } else if holds(&self.own, &collider) || is_moving_npc(&collider) {
                self.passed.push(hit.rid);
            } else {
                return (hit.position, true);
            }
            passed.push(hit.rid);
        }
        (from, true)
    }

    fn cast(&mut self, from: Vec3, to: Vec3, passed: &[Rid]) -> Option<Hit> {
        let queries = &mut *self.queries.borrow_mut();
        let listed: Option<Array<Rid>> = (!passed.is_empty()).then(|| passed.into());
        let passed = listed.as_ref().unwrap_or(&queries.nobody);
        let hit = match &mut self.space {
            Space::Two(space) => {
                let query = &mut queries.flat;
                query.set_from(to_pixels(from));
                query.set_to(to_pixels(to));
                query.set_collision_mask(self.mask);
                query.set_exclude(passed);
                space.intersect_ray(&*query)
            }
            Space::Three(space) => {
                let query = &mut queries.solid;
                query.set_from(to_godot(from));
                query.set_to(to_godot(to));
                query.set_collision_mask(self.mask);
                query.set_exclude(passed);
                space.intersect_ray(&*query)
            }
        };
        let position = hit.get(&queries.position)?;
        Some(Hit {
            collider: (hit.get_or_nil(&queries.collider_id).try_to::<i64>().ok())
                .and_then(|id| lookup(id.cast_unsigned())),
            rid: (hit.get_or_nil(&queries.rid).try_to()).unwrap_or(Rid::Invalid),
            position: match self.space {
                Space::Two(_) => to_metres(position.try_to().ok()?),
                Space::Three(_) => to_core(position.try_to().ok()?),
            },
        })
    }
}

fn holds(owner: &Gd<Node>, collider: &Gd<Node>) -> bool {
    id_of(owner) == id_of(collider) || owner.is_ancestor_of(collider)
}

fn is_part(collider: &Gd<Node>, target: &Spatial) -> bool {
    holds(&target.node(), collider)
        || carrier_of(target).is_some_and(|body| holds(&body.node(), collider))
}
