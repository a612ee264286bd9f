//! Saving an NPC: its body, and every part of it that has a state.

use glam::{Affine2, Affine3A, Vec3A};
use godot::classes::node::InternalMode;
use godot::classes::{CharacterBody2D, CharacterBody3D, ClassDb};
use godot::register::info::PropertyUsageFlags;
use prowl_save::DecodeError;
use prowl_world::identity::PARTS;
use serde::{Deserialize, Serialize};

use crate::engine::identity::{self, Identity, hash_of, identify};
use crate::engine::prelude::*;
use crate::engine::saving::{SavedNode, require};
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::properties;
use crate::world::factions::NpcFaction;
use crate::world::motion::mover_2d::NavigationMover2D;
use crate::world::motion::{Mover, NavigationMover3D, SavedAvoidance};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedNpc {
    /// In world space.
    pose: Option<Affine3A>,
    /// The same for a 2D body.
    pose_2d: Option<Affine2>,
    /// The direction that a 2D body faces, where its pose does not tell.
    facing: Option<[f32; 2]>,
    /// Whether it is a 2D body that is seen from the side.
    is_side_on: bool,
    /// A 2D body's is `(x, 0, y)`.
    velocity: Vec3,
    /// The doors that it has lately failed to get through.
    avoided: Vec<SavedAvoidance>,
    parts: Vec<SavedNode>,
}

impl SavedNpc {
    /// `None` if a part refuses, as a tree does during its own tick.
    pub fn new(body: &Gd<Node>, parts: Vec<Gd<Node>>) -> Option<Self> {
        let mut saved = Self::default();
        // A sensor on a wall, a hit box on a bone, or a player with a faction is not Prowl's to place.
        let is_npc = parts.is_empty() || !parts.iter().all(is::<NpcFaction>);
        if is::<CharacterBody3D>(body) && is_npc || parts.iter().any(is::<BehaviourTree>) {
            saved.measure(body.clone());
        }
        let parts = identified(body, parts).into_iter().map(SavedNode::new);
        saved.parts = parts.collect::<Option<_>>()?;
        Some(saved)
    }

    pub fn check(&self) -> Result<(), DecodeError> {
        require(self.pose.is_none_or(|pose| pose.is_finite()) && self.velocity.is_finite())?;
        require(self.pose_2d.is_none_or(|pose| pose.is_finite()))?;
        require(
            self.facing
                .is_none_or(|way| glam::Vec2::from(way).try_normalize().is_some()),
        )?;
        self.parts.iter().try_for_each(SavedNode::check)
    }

    pub fn is_version_1(&self) -> bool {
        self.parts.iter().any(|part| part.identity.is_version_1())
    }

    /// Gives whether every part took its state.
    pub fn load(&self, body: &Gd<Node>, parts: Vec<Gd<Node>>) -> bool {
        let live = identified(body, parts);
        let saved = self.parts.iter().map(|part| &part.identity);
        let pairs = identity::pair(body, saved, &live, PARTS);
        self.place(body.clone());
        let mut is_whole = true;
        for (part, index) in self.parts.iter().zip(pairs) {
            match index {
                Some(index) => is_whole &= part.load_into(&live[index].0),
                None => identity::report_node(body, &part.identity, ""),
            }
        }
        is_whole
    }

    fn measure(&mut self, body: Gd<Node>) {
        if let Ok(body) = body.clone().try_cast::<Node3D>() {
            let mut pose = affine(body.get_global_transform());
            // In mid-leap it is saved where it will land, or it would load over the gap.
            let onward = mover_of(&body).and_then(|mover| mover.bind().rest_of_leap());
            pose.translation += Vec3A::from(onward.unwrap_or_default());
            self.pose = Some(pose);
        } else if let Ok(body) = body.clone().try_cast::<Node2D>() {
            let Transform2D { a, b, origin } = body.get_global_transform();
            self.pose_2d = Some(Affine2::from_cols_array_2d(
                &[a, b, origin].map(|v| v.to_array()),
            ));
        }
        let mut onward = None;
        if let Some(mover) = Mover::of(&body) {
            let node = mover.node();
            self.avoided = mover.with_errand(|errand| errand.save_avoided(&node));
            if let Mover::Two(mut mover) = mover {
                self.is_side_on = mover.bind_mut().is_side_on();
                onward = mover.bind().rest_of_leap();
                self.facing = mover.bind().saved_facing().map(|way| way.to_array());
            }
        }
        self.velocity = match_class! { body,
            body @ CharacterBody3D => to_core(body.get_velocity()),
            body @ CharacterBody2D => from_plane(body.get_velocity()),
            _ => Vec3::ZERO,
        };
        if let Some((pose, onward)) = self.pose_2d.as_mut().zip(onward) {
            pose.translation += glam::Vec2::from(onward.to_array());
            self.velocity = Vec3::ZERO;
        }
    }

    fn place(&self, node: Gd<Node>) {
        if let (Some(pose), Ok(mut body)) = (self.pose, node.clone().try_cast::<Node3D>()) {
            let pose = to_transform(pose);
            body.set_global_transform(pose);
            body.reset_physics_interpolation();
            if let Some(mut mover) = mover_of(&body) {
                self.place_mover(&Mover::Three(mover.clone()), to_core(pose.origin));
                mover.bind_mut().take_as_own(self.velocity);
            }
            if let Ok(mut body) = body.try_cast::<CharacterBody3D>() {
                body.set_velocity(to_godot(self.velocity));
            }
        } else if let (Some(pose), Ok(mut body)) = (self.pose_2d, node.try_cast::<Node2D>()) {
            let [a, b, origin] = pose.to_cols_array_2d().map(Vector2::from_array);
            body.set_global_transform(Transform2D::from_cols(a, b, origin));
            body.reset_physics_interpolation();
            // The tree would give it a mover only when it next moved.
            if (self.facing.is_some() || self.is_side_on) && Mover::of(&body).is_none() {
                let mover = NavigationMover2D::new_alloc();
                body.add_child_ex(&mover)
                    .internal(InternalMode::BACK)
                    .done();
            }
            let mover = component::<NavigationMover2D>(&body, Among::Children);
            if let Some(mover) = &mover {
                self.place_mover(&Mover::Two(mover.clone()), to_metres(origin));
                body.set_global_position(origin);
            }
            if let Ok(mut body) = body.try_cast::<CharacterBody2D>() {
                body.set_velocity(to_plane(self.velocity));
            }
            if let Some(mover) = mover {
                let facing = self.facing.map(Vector2::from_array);
                NavigationMover2D::restore(
                    mover,
                    facing,
                    self.is_side_on,
                    self.velocity / pixels_per_metre(),
                );
            }
        }
    }

    fn place_mover(&self, mover: &Mover, position: Vec3) {
        mover.teleport(position);
        let node = mover.node();
        mover.with_errand(|errand| errand.load_avoided(&node, &self.avoided));
    }
}

/// Whether `node` is of one of Prowl's classes that have a `load_state`.
pub fn has_state(node: &Gd<Node>) -> bool {
    ClassDb::singleton().class_has_method(&StringName::from(&node.get_class()), "load_state")
}

/// Every node under `body` that has a state.
pub fn parts_under(body: &Gd<Node>) -> Vec<Gd<Node>> {
    descendants(body).filter(has_state).collect()
}

fn mover_of(body: &Gd<Node3D>) -> Option<Gd<NavigationMover3D>> {
    component(body, Among::Children)
}

/// Trees come last, as they act on the others' states.
fn identified(body: &Gd<Node>, mut parts: Vec<Gd<Node>>) -> Vec<(Gd<Node>, Identity)> {
    parts.retain(is_present);
    parts.sort_by_key(is::<BehaviourTree>);
    let identify = |part: Gd<Node>| {
        let place = Spatial::of(&part).map(|part| match part {
            Spatial::Two(part) => from_plane(part.get_position()),
            Spatial::Three(part) => to_core(part.get_position()),
        });
        let identity = Identity {
            make: settings_of(&part),
            place,
            ..identify(body, &part)
        };
        (part, identity)
    };
    parts.into_iter().map(identify).collect()
}

/// A hash of what tells two parts of one class apart.
fn settings_of(part: &Gd<Node>) -> u32 {
    let (class, classes) = (StringName::from(&part.get_class()), ClassDb::singleton());
    let properties = classes
        .class_get_property_list_ex(&class)
        .no_inheritance(true)
        .done();
    let names = properties::names(&properties, PropertyUsageFlags::STORAGE);
    let values = names
        .iter()
        .filter(|name| *name != "active")
        // Asking would make the node, which says nothing.
        .filter(|name| *name != "blackboard" || !is::<BehaviourTree>(part))
        .filter_map(|name| {
            let value = part.get(name);
            match value.get_type() {
                VariantType::OBJECT => {
                    Some(value.try_to::<Gd<Resource>>().ok()?.get_path().to_variant())
                }
                _ => Some(value),
            }
        });
    hash_of(values)
}
