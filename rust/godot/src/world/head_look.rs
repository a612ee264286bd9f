//! The modifier that keeps a character's eyes on whoever it sees.

use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use prowl_world::rig::{Gaze, GazeLimits};

use super::rig::animator::CharacterAnimator;
use super::rig::bend::DoorBendModifier3D;
use super::rig::skeleton::{self, RigCache};
use super::senses::SightSensor3D;
use crate::engine::prelude::*;
use crate::tree::agents::character_of;

/// Seconds.
const SEARCH_INTERVAL: f64 = 1.0;

/// Turns a humanoid's neck and head towards whoever its `SightSensor3D` sees.
///
/// Put it directly under the character's `Skeleton3D`. It needs no behaviour tree, and finds the
/// head whatever the bones' names and axes. Above a `DoorBendModifier3D` in the scene dock, he
/// keeps staring while he ducks. Below one, he looks ahead meanwhile, so that his hat stays clear.
/// If the wrong bones are found, name them under Bones in that modifier.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct HeadLookModifier3D {
    /// A node to look at instead of what the sensor sees, as in a cutscene.
    #[export(node_path = ("Node3D"))]
    target: NodePath,
    /// How far the head turns to either side.
    #[export(range = (0.0, 120.0, 1.0, degrees))]
    #[var(set)]
    #[init(val = 75.0)]
    max_yaw_degrees: f32,
    /// How far the head turns up or down.
    #[export(range = (0.0, 85.0, 1.0, degrees))]
    #[var(set)]
    #[init(val = 40.0)]
    max_pitch_degrees: f32,
    /// How long the head takes to turn to someone, and back.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.4)]
    turn_time: f32,
    /// Animations of the `CharacterAnimator` during which the head is left alone.
    #[export]
    #[init(val = ["stun", "death"].into_iter().map(GString::from).collect())]
    paused_during: PackedStringArray,

    gaze: Gaze,
    rig: RigCache,
    sensor: Option<InstanceId>,
    animator: Option<InstanceId>,
    /// In seconds from now.
    next_search: f64,
    is_on_character: bool,
    has_warned: bool,
    base: Base<SkeletonModifier3D>,
}

number_setters!(HeadLookModifier3D {
    max_yaw_degrees: f32 in 0.0..=180.0,
    max_pitch_degrees: f32 in 0.0..=90.0,
    turn_time: f32,
});

// The setters extend this block.
#[godot_api]
impl HeadLookModifier3D {}

#[godot_api]
impl ISkeletonModifier3D for HeadLookModifier3D {
    fn enter_tree(&mut self) {
        (self.sensor, self.animator, self.next_search) = (None, None, 0.0);
    }

    fn process_modification_with_delta(&mut self, delta: f64) {
        let Some(mut skeleton) = self.base().get_skeleton() else {
            return;
        };
        if is_editor_hint() {
            return;
        }
        self.search_if_due(delta);
        let point = self.point_of_interest(&skeleton);
        if point.is_none() && self.gaze.is_at_rest() {
            return;
        }
        let node = self.to_gd().upcast();
        let overrides = DoorBendModifier3D::overrides_for(&skeleton);
        let Some(rig) = self.rig.get(&skeleton, overrides, &node) else {
            return;
        };
        let from_world = affine(skeleton.get_global_transform()).inverse();
        let target = point.map(|point| from_world.transform_point3(to_core(point)));
        let limits = GazeLimits {
            yaw: self.max_yaw_degrees.to_radians(),
            pitch: self.max_pitch_degrees.to_radians(),
            seconds: self.turn_time,
        };
        let gaze = &mut self.gaze;
        rig.repose(&mut skeleton, |pose| {
            gaze.follow(pose, &rig.body, target, limits, delta as f32)
        });
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let skeleton = self.base().get_skeleton();
        let overrides = skeleton.as_ref().map(DoorBendModifier3D::overrides_for);
        skeleton::warnings(skeleton, &overrides.unwrap_or_default())
    }
}

impl HeadLookModifier3D {
    fn point_of_interest(&mut self, skeleton: &Gd<Skeleton3D>) -> Option<Vector3> {
        let node = self.to_gd().upcast::<Node>();
        let point = if self.target.is_empty() {
            let sensor = self.sensor()?;
            sensor.bind().get_visible_target()?;
            sensor.bind().get_target_point()
        } else {
            let target = node_at(&node, &self.target)?.try_cast::<Node3D>().ok()?;
            target.get_global_position()
        };
        let animator = self.animator.and_then(lookup::<CharacterAnimator>);
        let action = animator.and_then(|animator| animator.bind().action_name());
        let is_paused =
            action.is_some_and(|name| self.paused_during.contains(&GString::from(&name)));
        let siblings = skeleton.get_children();
        let would_undo_a_duck = siblings
            .iter_shared()
            .take_while(|sibling| *sibling != node)
            .filter_map(|sibling| sibling.try_cast::<DoorBendModifier3D>().ok())
            .any(|bend| bend.bind().get_bend() > 0.0);
        (!is_paused && !would_undo_a_duck).then_some(point)
    }

    fn sensor(&mut self) -> Option<Gd<SightSensor3D>> {
        let sensor = self.sensor.and_then(lookup);
        if sensor.is_none() && self.is_on_character && !self.has_warned {
            self.has_warned = true;
            godot_warn!(
                "{}: nothing to look at. Add a SightSensor3D to the character, or set `target`.",
                describe(&self.to_gd())
            );
        }
        sensor
    }

    /// Finds the sensor and the animator now and then, as either may be added or replaced later.
    fn search_if_due(&mut self, delta: f64) {
        self.next_search -= delta;
        if self.next_search > 0.0 {
            return;
        }
        self.next_search = SEARCH_INTERVAL;
        let character = character_of(&self.to_gd().upcast());
        self.sensor = keep_or_find::<SightSensor3D>(self.sensor, character.as_ref());
        self.animator = keep_or_find::<CharacterAnimator>(self.animator, character.as_ref());
        self.is_on_character = character.is_some();
    }
}

fn keep_or_find<T: Inherits<Node>>(
    known: Option<InstanceId>,
    character: Option<&Gd<Node>>,
) -> Option<InstanceId> {
    let find = || Some(component::<T>(character?, Among::Subtree)?.instance_id());
    known.filter(|id| id.lookup_validity()).or_else(find)
}
