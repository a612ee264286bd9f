//! Keeping a dead character out of the way of the living.

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CircleShape2D, PhysicsServer2D, PhysicsServer3D,
    PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D, SphereShape3D,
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
        let body = Spatial::present(self.body)?;
        let (bulk, mask) = (
            body.bulk()?,
            body.node().get("collision_mask").try_to().ok()?,
        );
        let hits = match body {
            Spatial::Two(body) => {
                let mut circle = CircleShape2D::new_gd();
                circle.set_radius((bulk.radius + MARGIN) * pixels_per_metre());
                let mut query = PhysicsShapeQueryParameters2D::new_gd();
                query.set_shape(&circle);
                query.set_transform(Transform2D::IDENTITY.translated(to_pixels(bulk.feet)));
                query.set_collision_mask(mask);
                let mut space = space_2d_of(&body.get_world_2d()?)?;
                space
                    .intersect_shape_ex(&query)
                    .max_results(MOST_NEAR)
                    .done()
            }
            Spatial::Three(body) => {
                let mut sphere = SphereShape3D::new_gd();
                sphere.set_radius(bulk.radius + MARGIN);
                let mut query = PhysicsShapeQueryParameters3D::new_gd();
                query.set_shape(&sphere);
                query.set_transform(Transform3D::IDENTITY.translated(to_godot(bulk.at(0.5))));
                query.set_collision_mask(mask);
                let mut space = space_of(&body.get_world_3d()?)?;
                space
                    .intersect_shape_ex(&query)
                    .max_results(MOST_NEAR)
                    .done()
            }
        };
        let found = hits.iter_shared().filter_map(collider_of);
        Some(found.filter_map(|id| Some(character(id)?.0)).collect())
    }

    fn let_pass(&mut self, passers: Vec<Rid>) {
        let Some((body, dimension)) = character(self.body).filter(|_| passers != self.passers)
        else {
            return;
        };
        let old = std::mem::replace(&mut self.passers, passers);
        macro_rules! renew_on {
            ($Server:ident) => {{
                let mut server = $Server::singleton();
                for &other in &old {
                    server.body_remove_collision_exception(body, other);
                }
                for &other in &self.passers {
                    server.body_add_collision_exception(body, other);
                }
            }};
        }
        match dimension {
            Dimension::Two => renew_on!(PhysicsServer2D),
            Dimension::Three => renew_on!(PhysicsServer3D),
        }
    }
}

/// The physics body of the character with this id.
fn character(id: u64) -> Option<(Rid, Dimension)> {
    match_class! { lookup::<Node>(id)?,
        body @ CharacterBody3D => Some((body.get_rid(), Dimension::Three)),
        body @ CharacterBody2D => Some((body.get_rid(), Dimension::Two)),
        _ => None,
    }
}

fn layer_of(body: &Gd<Node>) -> u32 {
    body.get("collision_layer").try_to().unwrap_or(0)
}
