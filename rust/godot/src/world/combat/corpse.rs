//! Keeping a dead character out of the way of the living.

use godot::classes::{
    CharacterBody3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, SphereShape3D,
};

use crate::engine::prelude::*;

/// Physics frames between looks for characters who have come near.
const INTERVAL: u64 = 6;
/// Metres that one may come in that time.
const MARGIN: f32 = 1.5;
/// The most colliders that one look finds.
const MOST_NEAR: i32 = 64;

/// A body that is on no collision layer. It keeps its mask, and so its floor.
pub(super) struct Corpse {
    body: u64,
    living_layer: u32,
    /// The characters that it does not collide with, as they would push it along.
    passers: Vec<Rid>,
}

impl Corpse {
    pub fn new(mut body: Gd<Node>) -> Self {
        let living_layer = layer_of(&body);
        body.set("collision_layer", &0.to_variant());
        Self {
            body: id_of(&body),
            living_layer,
            passers: Vec::new(),
        }
    }

    pub fn revive(mut self) {
        self.let_pass(Vec::new());
        // Layers that the game has given the corpse are the game's to take back.
        if let Some(mut body) = lookup(self.body).filter(|body| layer_of(body) == 0) {
            body.set("collision_layer", &self.living_layer.to_variant());
        }
    }

    pub fn step(&mut self) {
        if physics_frame() % INTERVAL == self.body % INTERVAL {
            self.let_pass(self.characters_near().unwrap_or_default());
        }
    }

    fn characters_near(&self) -> Option<Vec<Rid>> {
        let body = present::<CharacterBody3D>(self.body)?;
        let bulk = bulk_of(&body.clone().upcast())?;
        let mut sphere = SphereShape3D::new_gd();
        sphere.set_radius(bulk.radius + MARGIN);
        let middle = to_godot(bulk.feet + Vec3::Y * bulk.height / 2.0);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&sphere);
        query.set_transform(Transform3D::IDENTITY.translated(middle));
        query.set_collision_mask(body.get_collision_mask());
        let mut space = space_of(&body.get_world_3d()?)?;
        let hits = space
            .intersect_shape_ex(&query)
            .max_results(MOST_NEAR)
            .done();
        let found = hits.iter_shared().filter_map(collider_of);
        let characters = found.filter_map(lookup::<CharacterBody3D>);
        Some(characters.map(|other| other.get_rid()).collect())
    }

    fn let_pass(&mut self, passers: Vec<Rid>) {
        let Some(body) = lookup::<CharacterBody3D>(self.body).filter(|_| passers != self.passers)
        else {
            return;
        };
        let mut server = PhysicsServer3D::singleton();
        for other in std::mem::replace(&mut self.passers, passers) {
            server.body_remove_collision_exception(body.get_rid(), other);
        }
        for &other in &self.passers {
            server.body_add_collision_exception(body.get_rid(), other);
        }
    }
}

fn layer_of(body: &Gd<Node>) -> u32 {
    body.get("collision_layer").try_to().unwrap_or(0)
}
