//! Fitting a body to its model, for the ready-made stalker, for packs and for the editor.
//!
//! It is planned whole before anything changes, because adding a node runs scripts, and because the
//! editor must be able to undo it.

mod animation;
mod edits;
mod model;

use godot::classes::{CapsuleShape3D, CharacterBody3D, CollisionShape3D, PhysicsBody3D};
use prowl_world::rig::fitting::{Capsule, Figure, Finding, Placement, Stand};

use self::edits::{Edits, is_marked, is_untouched, new_node};
pub use self::edits::{Game, Scene};
use self::model::Model;
use super::head_look::HeadLookModifier3D;
use super::motion::NavigationMover3D;
use super::rig::animator::CharacterAnimator;
use super::rig::bend::DoorBendModifier3D;
use super::senses::{HearingSensor3D, SightSensor3D};
use crate::engine::prelude::*;

/// Metres: a usual door's height.
const DOOR_HEIGHT: f32 = 2.1;

/// What a character is fitted for.
#[derive(Clone, Copy)]
pub struct Purpose {
    /// Those that its trees play.
    animations: &'static str,
    /// Whether it gets the modifiers that look and duck.
    is_posed: bool,
    /// Whether the user has asked for it. If not, a model with an animator of theirs is not moved.
    is_asked: bool,
}

impl Purpose {
    pub const STALKER: Self = Self {
        animations: "idle walk run attack search stun menace door_open door_bang",
        is_posed: true,
        is_asked: true,
    };
    #[cfg(feature = "editor")]
    pub const GUARD: Self = Self {
        animations: "idle walk run door_open door_bang",
        ..Self::STALKER
    };
    /// Posing every bone of hundreds of members would take much of a frame.
    pub const PACK: Self = Self {
        animations: "idle walk run attack death",
        is_posed: false,
        is_asked: false,
    };
}

/// The changes that fit a body, and the report of them.
#[derive(Default)]
pub struct Fitting {
    edits: Edits,
    findings: Vec<Finding>,
    /// The height of its eyes above its origin.
    pub eye_level: f32,
}

/// Whether `body` has a model that nobody has fitted it to.
pub fn is_due(body: &Gd<CharacterBody3D>) -> bool {
    let roots = model::roots_under(body);
    !roots.is_empty() && !roots.iter().any(is_marked) && !has_own_animator(body)
}

/// Or a model with colliders of its own would climb on them.
pub fn ignore_limbs(body: &Gd<CharacterBody3D>) {
    for limb in descendants_of::<PhysicsBody3D>(&body.clone().upcast()) {
        body.clone().add_collision_exception_with(&limb);
    }
}

/// Whether the user has made the animator of `body`, and so has fitted it by hand.
pub fn has_own_animator(body: &Gd<CharacterBody3D>) -> bool {
    part::<CharacterAnimator>(body).is_some_and(|animator| !is_marked(&animator))
}

/// The body's nearest `T`, but for one in a model that is on its way out.
fn part<T: Inherits<Node>>(body: &Gd<CharacterBody3D>) -> Option<Gd<T>> {
    descendants_of::<T>(&body.clone().upcast()).find(|part| is_staying(part.upcast_ref()))
}

fn is_staying(node: &Node) -> bool {
    !node.is_queued_for_deletion() && node.get_parent().is_none_or(|above| is_staying(&above))
}

impl Fitting {
    /// `body` must be in the scene tree.
    pub fn plan(body: &Gd<CharacterBody3D>, purpose: Purpose) -> Self {
        let mut fitting = Self::default();
        let own_span = own_span(body);
        let model = Model::read(body);
        let figure = match &model {
            Some(model) => fitting.place(body, model, own_span.map(|span| span.0), purpose),
            None => {
                fitting.gap("Model", "None was found. Put one under him.");
                None
            }
        };
        let (floor, top) = own_span.unwrap_or_else(|| fitting.size_collider(body, figure.as_ref()));
        if own_span.is_some() {
            fitting.chosen("Collider", "Yours is kept.");
        }
        fitting.eye_level = Capsule::eyes_within(floor..top, figure.as_ref());
        if let Some(figure) = &figure {
            fitting.move_senses(body, figure, floor);
        }
        if let Some(model) = &model {
            if purpose.is_posed {
                fitting.add_modifiers(model, top - floor);
            }
            fitting.animate(body, model, purpose.animations);
            for root in &model.roots {
                fitting.edits.mark(root, true.to_variant());
            }
        }
        fitting
    }

    /// Makes the changes, and gives the report.
    pub fn apply(self, scene: &mut impl Scene) -> Vec<Finding> {
        self.edits.apply(scene);
        self.findings
    }

    fn chosen(&mut self, topic: &'static str, text: impl Into<String>) {
        self.findings.push(Finding::chosen(topic, text));
    }

    fn gap(&mut self, topic: &'static str, text: impl Into<String>) {
        self.findings.push(Finding::gap(topic, text));
    }

    /// Gives the figure as it will stand. `floor` is the underside of a collider of the user's.
    fn place(
        &mut self,
        body: &Gd<CharacterBody3D>,
        model: &Model,
        floor: Option<f32>,
        purpose: Purpose,
    ) -> Option<Figure> {
        // Several meshes have been arranged by hand.
        let is_free = model.roots.len() == 1 && (purpose.is_asked || !has_own_animator(body));
        let (root, placed) = (&model.roots[0], model.roots[0].get_transform());
        let axes = placed.basis.to_cols();
        let mut directions = axes
            .iter()
            .zip([Vector3::RIGHT, Vector3::UP, Vector3::BACK]);
        let stand = Stand {
            origin: to_core(placed.origin),
            floor: floor.unwrap_or(0.0),
            front: front_of(body),
            may_scale: is_free && axes.iter().all(|axis| (axis.length() - 1.0).abs() < 1e-3),
            may_turn: is_free
                && directions.all(|(axis, unit)| axis.dot(unit) > axis.length() * 0.9999),
            may_shift: is_free
                && placed.origin.length() < 1e-3
                && (purpose.is_asked || floor.is_none()),
        };
        let placement = Placement::choose(&model.figure, stand);
        if placement.change != glam::Affine3A::IDENTITY {
            let fitted = to_transform(placement.change) * placed;
            self.edits.set(root, "transform", fitted);
        }
        self.findings.extend(placement.findings);
        placement.figure
    }

    /// Gives the heights of its underside and its top.
    fn size_collider(&mut self, body: &Gd<CharacterBody3D>, figure: Option<&Figure>) -> (f32, f32) {
        let Capsule { height, radius } = Capsule::round(figure);
        let known = component::<CollisionShape3D>(body, Among::Children);
        if known.is_some() && figure.is_none() {
            return span_of(body).unwrap_or((0.0, height));
        }
        let collider = known.clone().unwrap_or_else(new_node);
        // A new shape, as the ready-made stalker's is shared by them all.
        let (mut shape, middle) = (CapsuleShape3D::new_gd(), Vector3::UP * height / 2.0);
        shape.set_radius(radius);
        shape.set_height(height);
        self.edits.set(&collider, "shape", shape);
        self.edits.set(&collider, "position", middle);
        self.edits
            .mark(&collider, millimetres(middle, &[height, radius]));
        if known.is_none() {
            self.edits.add(body, &collider, None);
        }
        let text = format!(
            "A capsule, {height:.2} m tall and {:.2} m wide.",
            radius * 2.0
        );
        self.chosen("Collider", text);
        (0.0, height)
    }

    fn move_senses(&mut self, body: &Gd<CharacterBody3D>, figure: &Figure, floor: f32) {
        let eyes = Vector3::UP * self.eye_level;
        let mut raise = |sensor: Gd<Node3D>| {
            let is_free = is_untouched(&sensor, &millimetres(sensor.get_position(), &[]));
            if is_free {
                self.edits.set(&sensor, "position", eyes);
                self.edits.mark(&sensor, millimetres(eyes, &[]));
            }
            is_free
        };
        part::<HearingSensor3D>(body).map(|ears| raise(ears.upcast()));
        match part::<SightSensor3D>(body).map(|eyes| raise(eyes.upcast())) {
            Some(true) => self.findings.push(figure.tell_eyes(eyes.y - floor)),
            Some(false) => self.chosen("Eyes", "Yours are kept."),
            None => {}
        }
    }

    fn add_modifiers(&mut self, model: &Model, height: f32) {
        let skeleton = match model.humanoid_skeleton() {
            Ok(skeleton) => skeleton,
            Err(why) => {
                let doors = match height > DOOR_HEIGHT {
                    true => format!(" A door under {height:.2} m will stop him."),
                    false => String::new(),
                };
                let text = format!("The model {why}, so he will not turn his head or duck.{doors}");
                return self.gap("Modifiers", text);
            }
        };
        let bend = component::<DoorBendModifier3D>(skeleton, Among::Children);
        if component::<HeadLookModifier3D>(skeleton, Among::Children).is_none() {
            // Above the bend, so that he can stare while he ducks.
            let place = bend.as_ref().map(|bend| bend.get_index());
            self.edits
                .add(skeleton, &new_node::<HeadLookModifier3D>(), place);
        }
        if bend.is_none() {
            let bend = new_node::<DoorBendModifier3D>();
            self.edits
                .set(&bend, "reverse_facing", model.figure.has_misleading_legs);
            self.edits.add(skeleton, &bend, None);
        }
        self.chosen(
            "Modifiers",
            "He turns his head to look, and ducks under doors.",
        );
    }
}

/// The way that `body` walks. Its mover is a placeholder in the editor, and so is asked by name.
fn front_of(body: &Gd<CharacterBody3D>) -> Vec3 {
    let mover = component::<NavigationMover3D>(body, Among::Children);
    match mover.is_some_and(|mover| mover.get("use_model_front").booleanize()) {
        true => Vec3::Z,
        false => Vec3::NEG_Z,
    }
}

/// The heights of the underside and the top of `body`'s colliders, if the user has made or changed them.
fn own_span(body: &Gd<CharacterBody3D>) -> Option<(f32, f32)> {
    let collider = component::<CollisionShape3D>(body, Among::Children)?;
    let shape = collider.get_shape();
    let capsule = shape
        .as_ref()
        .and_then(|shape| shape.as_a::<CapsuleShape3D>());
    let is_ours = capsule.is_some_and(|capsule| {
        let size = [capsule.get_height(), capsule.get_radius()];
        is_untouched(&collider, &millimetres(collider.get_position(), &size))
            && collider.get_basis() == Basis::IDENTITY
    });
    span_of(body).filter(|_| !is_ours && shape.is_some())
}

fn span_of(body: &Gd<CharacterBody3D>) -> Option<(f32, f32)> {
    let children = body.get_children();
    let bounds = children.iter_shared().filter_map(|child| {
        let collider = child.as_a::<CollisionShape3D>()?;
        bounds_of(collider.get_shape()?, collider.get_transform())
    });
    (bounds.reduce(Aabb::merge)).map(|bounds| (bounds.position.y, bounds.end().y))
}

/// A part's place and size, in a form that a scene file keeps exactly.
fn millimetres(position: Vector3, size: &[f32]) -> Variant {
    let metres = position.to_array().into_iter().chain(size.iter().copied());
    PackedInt32Array::from_iter(metres.map(|metres| (metres * 1000.0).round() as i32)).to_variant()
}
