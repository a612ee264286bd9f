//! Standing a model in its body, and sizing the body to it.

use std::ops::Range;

use glam::{Affine3A, Mat3, Vec3};

use super::figure::EYE_LEVEL;
use super::{Figure, Finding};

/// Metres. A model of another height was made in another unit.
const POSSIBLE_HEIGHTS: Range<f32> = 0.06..30.0;
/// Metres. A model that centimetres would make so tall was made in those.
const USUAL_HEIGHTS: Range<f32> = 0.25..6.0;
/// Metres, for a character that has nothing to measure.
const PERSON: f32 = 1.7;
/// The share of its height by which a model's soles may miss the floor.
const SOLE_SLACK: f32 = 0.05;
/// A person's radius against his height.
const BUILD: f32 = 0.19;
/// Metres: the most that passes a usual door.
const DOOR_RADIUS: f32 = 0.4;
/// The radius against the height of one who is too tall for doors anyway.
const GIANT_BUILD: f32 = 0.13;

/// Where a model should stand, and what the user has left open.
#[derive(Clone, Copy, Debug)]
pub struct Stand {
    /// The model's origin.
    pub origin: Vec3,
    /// The height of the body's underside.
    pub floor: f32,
    /// The way that the body walks: -Z or +Z.
    pub front: Vec3,
    /// Whether the model may be scaled.
    pub may_scale: bool,
    /// Whether it may be turned.
    pub may_turn: bool,
    /// Whether it may be moved.
    pub may_shift: bool,
}

/// How a model is stood in its body.
#[derive(Clone, Debug)]
pub struct Placement {
    /// From where it is to where it should be.
    pub change: Affine3A,
    /// As it will stand. `None` if no body could be of its size.
    pub figure: Option<Figure>,
    /// What was done, and what could not be.
    pub findings: Vec<Finding>,
}

impl Placement {
    /// Scales, turns and moves `figure`, but only where it is plainly wrong.
    pub fn choose(figure: &Figure, stand: Stand) -> Self {
        let mut findings = Vec::new();
        let scale = scale_for(figure.height(), stand, &mut findings);
        let turn = turn_for(figure, stand, &mut findings);
        let change = Affine3A::from_translation(stand.origin)
            * Affine3A::from_mat3(turn * scale)
            * Affine3A::from_translation(-stand.origin);
        let is_possible = POSSIBLE_HEIGHTS.contains(&(figure.height() * scale));
        let shift = is_possible.then(|| shift_for(&figure.moved(change), stand, &mut findings));
        let change = Affine3A::from_translation(shift.unwrap_or_default()) * change;
        Self {
            change,
            figure: is_possible.then(|| figure.moved(change)),
            findings,
        }
    }
}

fn scale_for(height: f32, stand: Stand, findings: &mut Vec<Finding>) -> f32 {
    if POSSIBLE_HEIGHTS.contains(&height) {
        return 1.0;
    }
    let size = format!("The model is {height:.3} m tall");
    let by_centimetres = if height < 1.0 { 100.0 } else { 0.01 };
    let scale = match USUAL_HEIGHTS.contains(&(height * by_centimetres)) {
        true => by_centimetres,
        false => 10f32.powi((PERSON / height).log10().round() as i32),
    };
    if stand.may_scale && scale.is_normal() {
        let text = format!("{size}, so it is scaled by {scale}.");
        findings.push(Finding::chosen("Scale", text));
        return scale;
    }
    let text = format!("{size}, which fits no body. Set its Scale, and fit him again.");
    findings.push(Finding::gap("Scale", text));
    1.0
}

fn turn_for(figure: &Figure, stand: Stand, findings: &mut Vec<Finding>) -> Mat3 {
    let Some((front, clue)) = figure.front else {
        let text = "Nothing shows the model's front. If he walks backwards, turn it by 180°.";
        findings.push(Finding::gap("Facing", text));
        return Mat3::IDENTITY;
    };
    let (sin, cos) = (front.cross(stand.front).y, front.dot(stand.front));
    let degrees = if sin == 0.0 { 180.0 } else { sin * 90.0 };
    let faces = format!("By {clue}, the model faces {}", axis_name(front));
    if cos > 0.5 {
        findings.push(Finding::chosen("Facing", format!("{faces}, as he walks.")));
    } else if stand.may_turn {
        let text = format!("{faces}, so it is turned by {degrees}°.");
        findings.push(Finding::chosen("Facing", text));
        // Not from an angle, whose rounding would show in the inspector.
        return Mat3::from_cols(Vec3::new(cos, 0.0, -sin), Vec3::Y, Vec3::new(sin, 0.0, cos));
    } else {
        let walks = axis_name(stand.front);
        let text = format!("{faces}, but he walks towards {walks}. Turn it by {degrees}°.");
        findings.push(Finding::gap("Facing", text));
    }
    Mat3::IDENTITY
}

fn shift_for(figure: &Figure, stand: Stand, findings: &mut Vec<Finding>) -> Vec3 {
    let (height, size) = (figure.height(), figure.high - figure.low);
    let rise = stand.floor - figure.feet.y;
    // What has no legs may be meant to hover.
    let hovers = !figure.is_humanoid && (-PERSON..0.0).contains(&rise);
    let is_off_floor = rise.abs() > height * SOLE_SLACK && !hovers;
    // A long tail moves the middle of a box, so only an origin near its edge is wrong.
    let slack = match figure.is_humanoid {
        true => Vec3::splat(height * BUILD),
        false => size * 0.4,
    };
    let is_off_axis =
        figure.feet.x.abs() > slack.x.max(0.01) || figure.feet.z.abs() > slack.z.max(0.01);
    let aside = if is_off_axis {
        -figure.feet
    } else {
        Vec3::ZERO
    };
    let shift = aside.with_y(if is_off_floor { rise } else { 0.0 });
    if shift == Vec3::ZERO {
        return shift;
    }
    let away = format!("The model's feet are {:.2} m from his", shift.length());
    findings.push(match stand.may_shift {
        true => Finding::chosen("Footing", format!("{away}, so it is moved there.")),
        false => Finding::gap(
            "Footing",
            format!("{away}. Move it, unless you meant that."),
        ),
    });
    if stand.may_shift { shift } else { Vec3::ZERO }
}

fn axis_name(axis: Vec3) -> String {
    let sign = if axis.element_sum() > 0.0 { '+' } else { '-' };
    format!("{sign}{}", if axis.x == 0.0 { 'Z' } else { 'X' })
}

/// An upright collider that stands on the body's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// Metres.
    pub height: f32,
    /// Metres.
    pub radius: f32,
}

impl Capsule {
    /// As tall as `figure` and as wide as its trunk, if doors allow. With none, a person's.
    pub fn round(figure: Option<&Figure>) -> Self {
        let (top, width) = figure.map_or((PERSON, 0.0), |figure| {
            let size = figure.high - figure.low;
            // One that has been sunk by hand still needs a body.
            let top = figure.high.y.max(size.y / 2.0);
            (top, size.x.min(size.z))
        });
        let widest = DOOR_RADIUS.max(top * GIANT_BUILD);
        let radius = (width / 2.0).max(top * BUILD).min(widest);
        let centimetres = (top * 100.0).round();
        Self {
            height: centimetres / 100.0,
            radius: (radius * 100.0).round().min((centimetres / 2.0).floor()) / 100.0,
        }
    }

    /// The height of the eyes in a body that spans `heights`. They stay inside it, and so out of walls.
    pub fn eyes_within(heights: Range<f32>, figure: Option<&Figure>) -> f32 {
        let at = |share: f32| heights.start + (heights.end - heights.start) * share;
        let eyes = figure.map_or(at(EYE_LEVEL), Figure::eyes);
        (eyes.min(at(0.96)).max(at(0.3)) * 100.0).round() / 100.0
    }
}
