//! Fitting a stalker to the model or the sprite that is put under him.

use godot::classes::{
    AnimatedSprite2D, AnimationMixer, CharacterBody3D, CircleShape2D, CollisionShape2D,
};
use prowl_world::rig::fitting::Finding;

use super::Stalker;
use crate::engine::prelude::*;
use crate::world::fitting::{self, Fitting, Game, Purpose};
use crate::world::rig::animator::CharacterAnimator;

/// In metres, as in 3D. With it he passes a gap of 0.8 m.
const RADIUS: f32 = 0.35;
/// The metadata in which a 2D collider has the radius, in pixels, that it was last given here.
const FITTED: &str = "_fitted";

impl Stalker {
    pub(super) fn fit_if_due(&self) {
        if !self.state.auto_fit.get() {
            return;
        }
        match &self.body.node().as_a::<CharacterBody3D>() {
            Some(body) if fitting::has_own_animator(body) => return,
            // A scene file cannot keep these.
            Some(body) if !fitting::is_due(body) => return fitting::ignore_limbs(body),
            _ => {}
        }
        let who = describe(&self.body.node());
        for line in self.fit().as_slice() {
            godot::global::print_verbose(vslice![format!("{who}: {line}")]);
        }
    }

    /// Gives the report.
    pub(super) fn fit(&self) -> PackedStringArray {
        let Some(body) = &self.body.node().as_a::<CharacterBody3D>() else {
            let body = self.body.node();
            let lines = [size_collider(&body), add_animator(body)];
            return lines.iter().flatten().map(GString::from).collect();
        };
        fitting::ignore_limbs(body);
        let findings = Fitting::plan(body, Purpose::STALKER).apply(&mut Game);
        let line = |Finding { topic, text, .. }| GString::from(&format!("{topic}: {text}"));
        findings.into_iter().map(line).collect()
    }
}

fn size_collider(body: &Gd<Node>) -> Option<String> {
    let mut collider = component::<CollisionShape2D>(body, Among::Children)?;
    let radius = collider.get_shape()?.as_a::<CircleShape2D>()?.get_radius();
    let fitted = collider
        .has_meta(FITTED)
        .then(|| collider.get_meta(FITTED))?;
    let (fitted, wanted) = (fitted.try_to::<f32>().ok()?, RADIUS * pixels_per_metre());
    if (radius - fitted).abs() > 0.001 || (radius - wanted).abs() < 0.001 {
        return None;
    }
    // All instances of the scene share the old one.
    let mut circle = CircleShape2D::new_gd();
    circle.set_radius(wanted);
    collider.set_shape(&circle);
    collider.set_meta(FITTED, &wanted.to_variant());
    Some(format!("Collider: a radius of {wanted} pixels"))
}

fn add_animator(mut body: Gd<Node>) -> Option<String> {
    let is_animated = |node: &Gd<Node>| is::<AnimatedSprite2D>(node) || is::<AnimationMixer>(node);
    let player = descendants(&body).find(is_animated)?.get_name();
    if component::<CharacterAnimator>(&body, Among::Subtree).is_some() {
        return None;
    }
    let mut animator = CharacterAnimator::new_alloc();
    animator.set_name("CharacterAnimator");
    body.add_child(&animator);
    Some(format!("Animation: a CharacterAnimator plays {player}"))
}
