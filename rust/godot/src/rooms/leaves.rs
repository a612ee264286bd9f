//! The moving parts of a door, and the test for a body between them.

use godot::classes::{
    AnimationPlayer, BoxShape3D, CharacterBody3D, CsgShape3D, PhysicsBody3D,
    PhysicsShapeQueryParameters3D, RigidBody3D,
};
use godot::prelude::*;
use prowl_core::rooms::{Doorway, Swing};

use super::Door;
use crate::convert::to_godot;

/// The animation that a door of the animated kind is moved along.
pub(super) const ANIMATION: &str = "open";

/// How a door's leaves are to stand.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub kind: i32,
    pub swing: Swing,
    /// Metres between the jambs.
    pub width: f32,
    /// Radians through which a hinged leaf turns.
    pub angle: f32,
    pub open_layer: u32,
}

/// How the leaves were while the door was shut.
#[derive(Default)]
pub(super) struct Leaves {
    shut: Vec<(Gd<Node3D>, Transform3D)>,
    layers: Vec<(Gd<Node>, Variant)>,
}

impl Leaves {
    /// Takes note of the leaves of a shut door. Until it shuts again they are on `open_layer`, so
    /// that they neither shove a body through a wall nor block a path that the navmesh allows.
    pub fn release(door: &Gd<Node>, open_layer: u32) -> Self {
        let mut leaves = Self::default();
        for leaf in leaves_of(door) {
            let inner = leaf.find_children_ex("*").owned(false).done();
            for mut part in inner
                .iter_shared()
                .chain([leaf.clone().upcast()])
                .filter(is_solid)
            {
                leaves
                    .layers
                    .push((part.clone(), part.get("collision_layer")));
                part.set("collision_layer", &open_layer.to_variant());
            }
            leaves.shut.push((leaf.clone(), leaf.get_transform()));
        }
        leaves
    }

    pub fn make_solid(self) {
        for (mut part, layer) in self
            .layers
            .into_iter()
            .filter(|(part, _)| part.is_instance_valid())
        {
            part.set("collision_layer", &layer);
        }
    }

    pub fn show(&mut self, door: &Gd<Node>, pose: Pose) {
        if pose.kind == Door::KIND_ANIMATED {
            return animate(door, pose.swing.openness());
        }
        let slide = pose.width / self.shut.len() as f32 * pose.swing.pose().abs();
        for (leaf, shut) in self
            .shut
            .iter_mut()
            .filter(|(leaf, _)| leaf.is_instance_valid())
        {
            let outward = if shut.origin.x > 0.0 { 1.0 } else { -1.0 };
            let turn =
                Basis::from_axis_angle(Vector3::UP, outward * pose.angle * pose.swing.pose());
            leaf.set_transform(match pose.kind {
                Door::KIND_SLIDING => shut.translated(Vector3::RIGHT * outward * slide),
                _ => Transform3D::new(turn * shut.basis, shut.origin),
            });
        }
    }
}

fn is_solid(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        _ @ PhysicsBody3D => true,
        _ @ CsgShape3D => true,
        _ => false,
    }
}

pub(super) fn leaves_of(door: &Gd<Node>) -> Vec<Gd<Node3D>> {
    let is_leaf = |child: &Gd<Node>| {
        child
            .get_name()
            .to_string()
            .to_lowercase()
            .starts_with("leaf")
    };
    door.get_children()
        .iter_shared()
        .filter(is_leaf)
        .filter_map(|leaf| leaf.try_cast().ok())
        .collect()
}

fn animate(door: &Gd<Node>, openness: f32) {
    let players = door
        .find_children_ex("*")
        .type_("AnimationPlayer")
        .owned(false)
        .done();
    let mut players = players
        .iter_shared()
        .filter_map(|player| player.try_cast::<AnimationPlayer>().ok());
    let Some(mut player) = players.find(|player| player.has_animation(ANIMATION)) else {
        return;
    };
    let length = player
        .get_animation(ANIMATION)
        .map_or(0.0, |animation| animation.get_length());
    player.set_assigned_animation(ANIMATION);
    player
        .seek_ex(f64::from(length * openness))
        .update(true)
        .done();
}

/// Whether a character or a loose object is where the shut door would be.
pub(super) fn is_body_in(door: &Gd<Node3D>, doorway: &Doorway) -> bool {
    /// Metres kept clear of the floor and the frame, so that the query meets few fixed things.
    const INSET: f32 = 0.05;
    const THICKNESS: f32 = 0.25;
    let Some(mut space) = door
        .get_world_3d()
        .and_then(|world| world.get_direct_space_state())
    else {
        return false;
    };
    let mut slab = BoxShape3D::new_gd();
    slab.set_size(Vector3::new(
        doorway.width - 2.0 * INSET,
        doorway.height - 2.0 * INSET,
        THICKNESS,
    ));
    let basis = Basis::from_cols(
        to_godot(doorway.across()),
        Vector3::UP,
        to_godot(doorway.normal),
    );
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(&slab);
    query.set_transform(Transform3D::new(
        basis,
        to_godot(doorway.centre) + Vector3::UP * doorway.height / 2.0,
    ));
    let hits = space.intersect_shape(&query);
    let mut bodies = hits
        .iter_shared()
        .filter_map(|hit| hit.get("collider")?.try_to::<Gd<Node>>().ok());
    bodies.any(|body| {
        match_class! { body.clone(),
            _ @ CharacterBody3D => true,
            _ @ RigidBody3D => !door.is_ancestor_of(&body),
            _ => false,
        }
    })
}
