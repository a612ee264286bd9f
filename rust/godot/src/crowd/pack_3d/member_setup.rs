//! Giving a character the parts of a monster.

use godot::classes::{CharacterBody3D, CollisionShape3D, GeometryInstance3D, PhysicsBody3D};
use godot::obj::NewAlloc;

use crate::engine::prelude::*;
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::combat::NpcVitals;
use crate::world::fitting::{self, Fitting, Game, Purpose};
use crate::world::motion::NavigationMover3D;
use crate::world::rig::animator::CharacterAnimator;
use crate::world::senses::SightSensor3D;

pub struct MemberSetup {
    pub behaviour: Option<Gd<BehaviourTreeResource>>,
    pub disables_scripts: bool,
    pub disables_extra_colliders: bool,
    pub speed: f32,
    pub max_health: f32,
    pub target_group: StringName,
    pub sight_range: f32,
    pub tick_interval: f64,
    pub collision_layer: u32,
    pub collision_mask: u32,
    /// Is called with the body.
    pub on_death: Callable,
}

/// Whether `node` is a body or can be seen, unlike a marker or a light that is kept under a pack.
pub(super) fn is_character(node: &Gd<Node3D>) -> bool {
    node.is_class("CharacterBody3D")
        || component::<GeometryInstance3D>(node, Among::Subtree).is_some()
}

impl MemberSetup {
    /// Puts `character` under `pack`, if it is not there, and gives it what it lacks.
    pub fn equip(&self, character: Gd<Node3D>, mut pack: Gd<Node>) -> Option<Gd<CharacterBody3D>> {
        let mut body = character.try_cast::<CharacterBody3D>().unwrap_or_else(wrap);
        body.set_collision_layer(self.collision_layer);
        body.set_collision_mask(self.collision_mask);
        if body.get_parent().is_none() {
            pack.add_child_ex(&body).force_readable_name(true).done();
        }
        if !is_present(&body) {
            return None;
        }
        fitting::ignore_limbs(&body);
        if self.disables_extra_colliders {
            disable_extra_colliders(&body);
        }
        let fitting = Fitting::plan(&body, Purpose::PACK);
        let eye_level = fitting.eye_level;
        fitting.apply(&mut Game);
        if !body.is_instance_valid() {
            return None;
        }
        if self.disables_scripts {
            family(&body)
                .filter(|node| node.get_script().is_some())
                .for_each(stop_callbacks);
        }
        ensure_part::<NavigationMover3D>(&mut body, &vdict! { "speed" => self.speed });
        let eyes = vdict! {
            "position" => Vector3::UP * eye_level,
            "target_group" => &self.target_group,
            "range" => self.sight_range,
            "field_of_view" => 360.0,
            "notice_time" => 0.0,
            "interval" => self.tick_interval,
        };
        ensure_part::<SightSensor3D>(&mut body, &eyes);
        let tree = vdict! {
            "behaviour" => &self.behaviour.to_variant(),
            "tick_interval" => self.tick_interval,
            "player_group" => &self.target_group,
            "slow_distance" => self.sight_range * 1.5,
        };
        ensure_part::<BehaviourTree>(&mut body, &tree);
        let health = vdict! { "max_health" => self.max_health, "stun_threshold" => 0.0 };
        let mut vitals = ensure_part::<NpcVitals>(&mut body, &health)?;
        let on_death = self.on_death.bind(vslice![body]);
        if !vitals.is_connected("died", &on_death) {
            vitals.connect("died", &on_death);
        }
        Some(body)
    }
}

/// Leaves `body` with only its first collision shape.
fn disable_extra_colliders(body: &Gd<CharacterBody3D>) {
    let own = component::<CollisionShape3D>(body, Among::Children);
    for mut shape in descendants_of::<CollisionShape3D>(&body.clone().upcast()) {
        let is_solid = shape
            .get_parent()
            .is_some_and(|parent| is::<PhysicsBody3D>(&parent));
        if is_solid && Some(&shape) != own.as_ref() {
            shape.set_disabled(true);
        }
    }
}

/// Plays its death, and lets others walk and shoot through it.
pub fn make_corpse(mut body: Gd<CharacterBody3D>) {
    body.set_collision_layer(0);
    if let Some(mut eyes) = component::<SightSensor3D>(&body, Among::Subtree) {
        eyes.set_process_mode(godot::classes::node::ProcessMode::DISABLED);
    }
    if let Some(animator) = component::<CharacterAnimator>(&body, Among::Subtree) {
        CharacterAnimator::start_if_any(animator, "death");
    }
}

/// A new body where `model` stands, with the model inside. It has no parent yet.
fn wrap(mut model: Gd<Node3D>) -> Gd<CharacterBody3D> {
    let mut body = CharacterBody3D::new_alloc();
    if let Some(mut parent) = model.get_parent() {
        parent.remove_child(&model);
    }
    if !model.get_name().is_empty() {
        body.set_name(&model.get_name());
    }
    body.set_position(model.get_position());
    body.set_rotation(Vector3::UP * model.get_rotation().y);
    let within = body.get_transform().affine_inverse() * model.get_transform();
    model.set_transform(within);
    body.add_child(&model);
    body
}

/// The body's `T`. If it has none, one is made with these `properties`.
fn ensure_part<T: Inherits<Node> + NewAlloc>(
    body: &mut Gd<CharacterBody3D>,
    properties: &VarDictionary,
) -> Option<Gd<T>> {
    if !body.is_instance_valid() {
        return None;
    }
    component(body, Among::Subtree).or_else(|| {
        let part = T::new_alloc();
        let mut node = part.clone().upcast::<Node>();
        for (name, value) in properties.iter_shared() {
            node.set(&name.to_string(), &value);
        }
        body.add_child_ex(&node).force_readable_name(true).done();
        Some(part)
    })
}

fn stop_callbacks(mut node: Gd<Node>) {
    node.set_process(false);
    node.set_physics_process(false);
    node.set_process_input(false);
    node.set_process_shortcut_input(false);
    node.set_process_unhandled_input(false);
    node.set_process_unhandled_key_input(false);
}
