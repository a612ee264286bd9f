//! A noise maker of either dimension.

use godot::classes::{CharacterBody2D, CharacterBody3D, RigidBody2D, RigidBody3D};
use prowl_world::senses::{Flight, Footing, Footsteps, Knocks};

use super::class::{NoiseMaker2D, NoiseMaker3D};
use crate::engine::prelude::*;
use crate::engine::twins::{Event, Twin, Unbound};
use crate::world::senses::make_noise;
use crate::world::station::{report_misfit, with_misfit};

/// The share of `impact_radius` that someone's hardest landing carries.
const LANDING: f32 = 0.6;

type NoiseMakerNode = Twin<NoiseMaker2D, NoiseMaker3D>;

/// The fields up to `kind` are the classes' properties.
pub struct SharedNoiseMaker {
    pub(super) loudness: f32,
    pub(super) step_radius: f32,
    pub(super) stride: f32,
    pub(super) impact_radius: f32,
    pub(super) kind: StringName,
    motion: Motion,
    spatial: Spatial,
}

/// What it has followed of its parent.
#[derive(Default)]
struct Motion {
    footsteps: Footsteps,
    footing: Footing,
    knocks: Knocks,
    flight: Flight,
    /// Where the parent was on the last frame.
    was_at: Option<Vec3>,
}

/// How a character stands, in metres a second.
struct Stance {
    up: Vec3,
    velocity: Vec3,
    platform_velocity: Vec3,
    is_on_floor: bool,
}

/// The kind of trick that a noise from `source` is, if it is one.
pub(super) fn trick_of(source: &Gd<Node>) -> Option<String> {
    (is::<RigidBody3D>(source) || is::<RigidBody2D>(source)).then_some(())?;
    let children = source.get_children_ex().include_internal(true).done();
    let maker = children
        .iter_shared()
        .find_map(|child| NoiseMakerNode::of(&child))?;
    Some(maker.bind().kind.to_string()).filter(|kind| !kind.is_empty())
}

impl NoiseMakerNode {
    fn step(mut self) -> Option<()> {
        let (node, body) = (self.node(), self.spatial().parent()?);
        let seconds = node.get_physics_process_delta_time() as f32;
        let mut maker = self.bind_mut();
        let radius = maker.advance(&body, seconds)? * maker.loudness;
        drop(maker);
        (radius > 0.0).then(|| {
            make_noise(&body, body.origin(), radius);
            emit(&node, "noise_made", vslice![radius]);
        })
    }
}

impl SharedNoiseMaker {
    pub(super) fn new(spatial: Spatial) -> Self {
        Self {
            loudness: 1.0,
            step_radius: 4.0,
            stride: 1.2,
            impact_radius: 20.0,
            kind: "noise".into(),
            motion: Motion::default(),
            spatial,
        }
    }

    pub(super) fn notify(&mut self, event: Event) -> Unbound {
        match event {
            _ if is_editor_hint() => {}
            Event::Ready => report_misfit(&self.spatial.node()),
            Event::EnteredWorld => {
                self.motion = Motion::default();
                self.spatial.node().set_physics_process_internal(true);
            }
            Event::PhysicsFrame => {
                return Some(|node| _ = NoiseMakerNode::of(&node).map(NoiseMakerNode::step));
            }
            _ => {}
        }
        None
    }

    pub(super) fn warnings(&self) -> PackedStringArray {
        let advice = "Put it directly under the body that it makes heard.";
        let is_astray = self.spatial.parent().is_none();
        with_misfit(
            &self.spatial.node(),
            is_astray.then(|| advice.into()).into_iter().collect(),
        )
    }

    /// How far the noise of this frame carries, if there is one.
    fn advance(&mut self, body: &Spatial, seconds: f32) -> Option<f32> {
        // The two classes have these methods, but no class in common.
        macro_rules! is_touching {
            ($body:ident) => {{
                if $body.get_max_contacts_reported() == 0 {
                    $body.set_max_contacts_reported(1);
                }
                !$body.is_freeze_enabled() && $body.get_contact_count() > 0
            }};
        }
        let Motion { knocks, flight, .. } = &mut self.motion;
        let share = match_class! { body.node(),
            mut body @ RigidBody3D => {
                knocks.advance(to_core(body.get_linear_velocity()), is_touching!(body), seconds)
            },
            mut body @ RigidBody2D => {
                let velocity = to_metres(body.get_linear_velocity());
                let knock = knocks.advance(velocity, is_touching!(body), seconds);
                let landing = flight.advance(velocity.length(), knock.is_some());
                let is_weightless = || body.get_gravity_scale() == 0.0 || body.get_gravity() == Vector2::ZERO;
                knock.or(landing.filter(|_| is_weightless()))
            },
            _ => return self.walk(body, seconds),
        };
        Some(share? * self.impact_radius)
    }

    fn walk(&mut self, body: &Spatial, seconds: f32) -> Option<f32> {
        let (at, motion) = (body.origin(), &mut self.motion);
        let mut moved = at - motion.was_at.replace(at)?;
        let (mut is_grounded, mut landing) = (true, None);
        if let Some(stance) = stance_of(body) {
            moved -= stance.platform_velocity * seconds;
            let sinking = -stance.velocity.dot(stance.up);
            // A drop to the floor as the level starts is no landing.
            let falling = -stance.up * sinking.max(0.0) * f32::from(motion.footing.knows_floors);
            is_grounded = motion.footing.advance(stance.is_on_floor, sinking);
            landing = motion.knocks.advance(falling, stance.is_on_floor, seconds);
        }
        let metres = moved.with_y(0.0).length() * f32::from(is_grounded);
        let step = motion.footsteps.advance(metres, seconds, self.stride);
        let landing = landing.map(|share| share * LANDING * self.impact_radius);
        landing.or(step.map(|share| share * self.step_radius))
    }
}

fn stance_of(body: &Spatial) -> Option<Stance> {
    match_class! { body.node(),
        body @ CharacterBody3D => Some(Stance {
            up: Vec3::Y,
            velocity: to_core(body.get_velocity()),
            platform_velocity: to_core(body.get_platform_velocity()),
            is_on_floor: body.is_on_floor(),
        }),
        body @ CharacterBody2D => Some(Stance {
            up: from_plane(body.get_up_direction()),
            velocity: to_metres(body.get_velocity()),
            platform_velocity: to_metres(body.get_platform_velocity()),
            is_on_floor: body.is_on_floor(),
        }),
        _ => None,
    }
}
