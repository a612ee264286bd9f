//! Feels a level's fixed colliders for floor that a body could stand on.

use foldhash::HashMap;
use glam::IVec3;
use godot::classes::{
    CapsuleShape3D, CharacterBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
    PhysicsShapeQueryParameters3D, RigidBody3D,
};
use prowl_world::rooms::Terrain;

use super::Door;
use crate::engine::prelude::*;

/// Metres in the radius of the slimmest body for which a way is worth finding.
const RADIUS: f32 = 0.33;
/// Metres above the floor between which that body must be clear. Lower things are stepped over.
const CLEAR: [f32; 2] = [0.35, 1.7];
/// The cosine of the steepest slope that can be walked.
const LEAST_FLATNESS: f32 = 0.68;

/// The answers so far, by point and reach in centimetres. They stand until the navmesh changes.
pub(super) type KnownFloors = HashMap<(IVec3, u8), Option<Vec3>>;

pub(super) struct Colliders<'a> {
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    known: &'a mut KnownFloors,
    ray: Gd<PhysicsRayQueryParameters3D>,
    body: Gd<PhysicsShapeQueryParameters3D>,
    /// What has been met that is no part of the level.
    ignored: Array<Rid>,
    /// Whether something was asked while physics could not answer.
    pub was_unanswered: bool,
}

impl<'a> Colliders<'a> {
    pub fn new(space: Option<Gd<PhysicsDirectSpaceState3D>>, known: &'a mut KnownFloors) -> Self {
        let mut capsule = CapsuleShape3D::new_gd();
        capsule.set_radius(RADIUS);
        capsule.set_height(CLEAR[1] - CLEAR[0]);
        let mut body = PhysicsShapeQueryParameters3D::new_gd();
        body.set_shape(&capsule);
        Self {
            space,
            known,
            ray: PhysicsRayQueryParameters3D::new_gd(),
            body,
            ignored: Array::new(),
            was_unanswered: false,
        }
    }

    /// The first hit that `query` gives on something fixed.
    fn first_fixed(
        &mut self,
        query: impl Fn(&mut Self) -> Option<VarDictionary>,
    ) -> Option<VarDictionary> {
        loop {
            let hit = query(self)?;
            if !field_of(&hit, "collider").is_some_and(is_loose) {
                return Some(hit);
            }
            self.ignored.push(hit.get("rid")?.try_to::<Rid>().ok()?);
            self.ray.set_exclude(&self.ignored);
            self.body.set_exclude(&self.ignored);
        }
    }

    fn feel(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        self.ray.set_from(to_godot(point + Vec3::Y * reach));
        self.ray.set_to(to_godot(point - Vec3::Y * reach));
        let hit = self.first_fixed(|this| {
            Some(this.space.as_mut()?.intersect_ray(&this.ray)).filter(|hit| !hit.is_empty())
        })?;
        let [floor, normal] = ["position", "normal"].map(|key| field_of::<Vector3>(&hit, key));
        let floor = floor.filter(|_| normal.is_some_and(|normal| normal.y >= LEAST_FLATNESS))?;
        let middle = floor + Vector3::UP * CLEAR[0].midpoint(CLEAR[1]);
        self.body
            .set_transform(Transform3D::new(Basis::IDENTITY, middle));
        let obstacle = self.first_fixed(|this| {
            let space = this.space.as_mut()?;
            let search = space.intersect_shape_ex(&this.body).max_results(1);
            search.done().front()
        });
        obstacle.is_none().then_some(to_core(floor))
    }
}

impl Terrain for Colliders<'_> {
    fn stand(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        let key = ((point * 100.0).round().as_ivec3(), (reach * 100.0) as u8);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        self.was_unanswered |= self.space.is_none();
        self.space.as_ref()?;
        let floor = self.feel(point, reach);
        self.known.insert(key, floor);
        floor
    }
}

/// A 2D level has no floors to feel, so what its navigation leaves out may be water or a pit.
pub(super) struct Unfelt;

impl Terrain for Unfelt {
    fn stand(&mut self, _: Vec3, _: f32) -> Option<Vec3> {
        None
    }
}

/// Whether `collider` is a character, a loose object or a door's leaf.
fn is_loose(collider: Gd<Node>) -> bool {
    is::<CharacterBody3D>(&collider)
        || is::<RigidBody3D>(&collider)
        || ancestors(&collider).any(|above| is::<Door>(&above))
}
