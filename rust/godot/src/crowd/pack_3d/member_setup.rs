//! Giving a character the parts of a monster.

use godot::classes::{
    AnimationMixer, CapsuleShape3D, CharacterBody3D, CollisionShape3D, GeometryInstance3D,
    MeshInstance3D, PhysicsBody3D,
};
use godot::obj::NewAlloc;

use crate::engine::prelude::*;
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::combat::NpcVitals;
use crate::world::motion::NavigationMover3D;
use crate::world::rig::animator::CharacterAnimator;
use crate::world::senses::SightSensor3D;

/// Metres, for a character that has nothing to measure.
const USUAL_HEIGHT: f32 = 1.7;
/// The share of its height at which a character's eyes are.
const EYE_LEVEL: f32 = 0.9;

pub(super) struct MemberSetup {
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
        let height = height_of(&body.clone().upcast());
        self.fit_colliders(&mut body, height);
        if self.disables_scripts {
            family(&body)
                .filter(|node| node.get_script().is_some())
                .for_each(stop_callbacks);
        }
        let has_clips = component::<AnimationMixer>(&body, Among::Subtree).is_some();
        ensure_part::<NavigationMover3D>(&mut body, &vdict! { "speed" => self.speed });
        let eyes = vdict! {
            "position" => Vector3::UP * height * EYE_LEVEL,
            "target_group" => &self.target_group,
            "range" => self.sight_range,
            "field_of_view" => 360.0,
            "notice_time" => 0.0,
            "interval" => self.tick_interval,
        };
        ensure_part::<SightSensor3D>(&mut body, &eyes);
        if has_clips {
            ensure_part::<CharacterAnimator>(&mut body, &VarDictionary::new());
        }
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

    fn fit_colliders(&self, body: &mut Gd<CharacterBody3D>, height: f32) {
        let own = component::<CollisionShape3D>(body, Among::Children);
        for part in family(body).skip(1) {
            let is_solid = part
                .get_parent()
                .is_some_and(|parent| parent.is_class("PhysicsBody3D"));
            match_class! { part,
                // Or it would climb on its own limbs.
                limb @ PhysicsBody3D => body.add_collision_exception_with(&limb),
                mut shape @ CollisionShape3D => if self.disables_extra_colliders && is_solid && Some(&shape) != own.as_ref() {
                    shape.set_disabled(true);
                },
                _ => {}
            }
        }
        if own.is_none() {
            let (mut capsule, mut collider) =
                (CapsuleShape3D::new_gd(), CollisionShape3D::new_alloc());
            capsule.set_radius((height * 0.19).min(0.45));
            capsule.set_height(height);
            collider.set_shape(&capsule);
            collider.set_position(Vector3::UP * height / 2.0);
            body.add_child_ex(&collider)
                .force_readable_name(true)
                .done();
        }
    }
}

/// Plays its death, and lets others walk and shoot through it.
pub(super) fn make_corpse(mut body: Gd<CharacterBody3D>) {
    body.set_collision_layer(0);
    let mixer = component::<AnimationMixer>(&body, Among::Subtree);
    if let Some(mut eyes) = component::<SightSensor3D>(&body, Among::Subtree) {
        eyes.set_process_mode(godot::classes::node::ProcessMode::DISABLED);
    }
    if let Some((mut animator, mixer)) =
        component::<CharacterAnimator>(&body, Among::Subtree).zip(mixer)
    {
        let (clips, death) = (animator.get("clips"), StringName::from("death"));
        let is_mapped = clips.call("has", vslice![death]).booleanize();
        let own = mixer.get_animation_list();
        if is_mapped || own.as_slice().iter().any(|clip| clip.to_lower() == "death") {
            animator.call("play", vslice!["death"]);
        }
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

/// Metres from a body's origin to the top of what can be seen of it.
fn height_of(body: &Gd<Node3D>) -> f32 {
    let meshes = descendants_of::<MeshInstance3D>(&body.clone().upcast());
    let tops = meshes.map(|mesh| {
        (mesh.get_global_transform() * mesh.get_aabb()).end().y - body.get_global_position().y
    });
    tops.reduce(f32::max)
        .filter(|top| (0.2..20.0).contains(top))
        .unwrap_or(USUAL_HEIGHT)
}
