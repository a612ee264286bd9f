//! `NoiseMaker3D`.

use godot::classes::{CharacterBody3D, RigidBody3D};
use prowl_world::senses::{Footsteps, Knocks};

use crate::engine::prelude::*;
use crate::world::senses::make_noise;

/// The share of `impact_radius` that someone's hardest landing carries.
const LANDING: f32 = 0.6;

/// Makes its parent's movements heard by each [HearingSensor3D].
///
/// Under a [RigidBody3D] it makes a noise at each knock, and turns on the body's contact reports
/// to find them. Under a [CharacterBody3D], or any other [Node3D], it makes footsteps and landings.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct NoiseMaker3D {
    /// Scales how far its every noise carries. Lower it for a crouch or a carpet; 0 is silent.
    #[export(range = (0.0, 4.0, 0.05, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    loudness: f32,
    /// How far a step carries at 2.5 m/s. At twice that speed it carries three times as far.
    #[export_group(name = "Footsteps")]
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 4.0)]
    step_radius: f32,
    /// The distance from one step to the next.
    #[export(range = (0.1, 3.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.2)]
    stride: f32,
    /// How far a knock at 6 m/s or more carries. A slower one carries less, and one below 1.5 m/s
    /// is silent. Someone's landing carries 60% as far.
    #[export_group(name = "Impacts")]
    #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 20.0)]
    impact_radius: f32,
    /// The kind of clue that a rigid body's knock is to a [ClueSensor], which heeds each kind less
    /// every time. Left empty, it is a plain noise that always works.
    #[export]
    #[init(val = "noise".into())]
    kind: StringName,

    footsteps: Footsteps,
    knocks: Knocks,
    /// Where the parent was on the last frame.
    was_at: Option<Vec3>,
    /// Whether the parent has ever stood on a floor. One that is moved by hand never does.
    knows_floors: bool,
    base: Base<Node3D>,
}

number_setters!(NoiseMaker3D {
    loudness: f32 in 0.0..=1000.0,
    step_radius: f32 in 0.0..=1000.0,
    stride: f32 in 0.01..=LARGEST,
    impact_radius: f32 in 0.0..=1000.0,
});

#[godot_api]
impl INode3D for NoiseMaker3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !is_editor_hint() => {
                (self.footsteps, self.knocks, self.was_at) = Default::default();
                self.base_mut().set_physics_process_internal(true);
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => step_unbound(self, Self::step),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let advice = "Put it directly under the body that it makes heard.";
        let is_astray = self.base().get_parent_node_3d().is_none();
        is_astray.then(|| advice.into()).into_iter().collect()
    }
}

#[godot_api]
impl NoiseMaker3D {
    /// It has made a noise that carries `radius` metres in the open. Play a sound, or break the bottle.
    #[signal]
    fn noise_made(radius: f32);
}

impl NoiseMaker3D {
    /// The kind of trick that a noise from `source` is, if it is one.
    pub(super) fn trick_of(source: &Gd<Node3D>) -> Option<String> {
        let maker = component::<Self>(&source.as_a::<RigidBody3D>()?, Among::Children)?;
        Some(maker.bind().kind.to_string()).filter(|kind| !kind.is_empty())
    }

    fn step(mut this: Gd<Self>) {
        let Some(body) = this.get_parent_node_3d() else {
            return;
        };
        let seconds = this.get_physics_process_delta_time() as f32;
        let mut maker = this.bind_mut();
        let radius = match body.as_a::<RigidBody3D>() {
            Some(body) => maker.fall(body, seconds),
            None => maker.walk(&body, seconds),
        };
        let radius = radius.map(|radius| radius * maker.loudness);
        drop(maker);
        if let Some(radius) = radius.filter(|&radius| radius > 0.0) {
            make_noise(&body, origin_of(&body), radius);
            emit(&this, "noise_made", vslice![radius]);
        }
    }

    fn fall(&mut self, mut body: Gd<RigidBody3D>, seconds: f32) -> Option<f32> {
        if body.get_max_contacts_reported() == 0 {
            body.set_max_contacts_reported(1);
        }
        let is_touching = !body.is_freeze_enabled() && body.get_contact_count() > 0;
        let velocity = to_core(body.get_linear_velocity());
        Some(self.knocks.advance(velocity, is_touching, seconds)? * self.impact_radius)
    }

    fn walk(&mut self, body: &Gd<Node3D>, seconds: f32) -> Option<f32> {
        let at = origin_of(body);
        let mut moved = at - self.was_at.replace(at)?;
        let (mut is_grounded, mut landing) = (true, None);
        if let Some(body) = body.as_a::<CharacterBody3D>() {
            moved -= to_core(body.get_platform_velocity()) * seconds;
            // A drop to the floor as the level starts is no landing.
            let falling = Vec3::Y * body.get_velocity().y.min(0.0) * f32::from(self.knows_floors);
            self.knows_floors |= body.is_on_floor();
            is_grounded = body.is_on_floor() || !self.knows_floors;
            landing = self.knocks.advance(falling, body.is_on_floor(), seconds);
        }
        let metres = moved.with_y(0.0).length() * f32::from(is_grounded);
        let step = self.footsteps.advance(metres, seconds, self.stride);
        let landing = landing.map(|share| share * LANDING * self.impact_radius);
        landing.or(step.map(|share| share * self.step_radius))
    }
}
