//! Measuring a model.

use glam::{Affine3A, Vec3};

use super::Finding;
use crate::rig::humanoid::FrontClue;
use crate::rig::names::words_of;
use crate::rig::{Humanoid, Pose, SkinOutline};

/// The share of its height at which a figure's eyes are, if nothing shows where.
pub(super) const EYE_LEVEL: f32 = 0.9;
/// The share of the way from the head's joint to the top at which they are.
const EYES_IN_HEAD: f32 = 0.4;
/// Words that name what is at the front of a creature.
const FACE: &str = "eye eyes nose snout beak mouth jaw visor face head";
/// Words that name a rig's controls, which float clear of the body.
const CONTROLS: &str = "ik target pole ctrl control mch aim look";

/// A bone or a mesh, whose name may say what it is.
#[derive(Clone, Debug)]
pub struct Landmark {
    /// As the modeller gave it.
    pub name: String,
    /// The start of the bone, or the middle of the mesh.
    pub at: Vec3,
}

/// A model's skeleton.
#[derive(Clone, Copy)]
pub struct Rigging<'a> {
    /// How it stands in the game. Its clips may hold it far from its rest pose.
    pub stance: &'a Pose,
    /// All that it moves.
    pub outline: &'a SkinOutline,
    /// Its parts, if it is one.
    pub humanoid: Option<&'a Humanoid>,
    /// From its space to the body's.
    pub to_body: Affine3A,
}

/// What has been measured of a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// The corners of the box round it.
    pub(super) low: Vec3,
    pub(super) high: Vec3,
    /// The middle of what it stands on.
    pub(super) feet: Vec3,
    /// The level axis that it faces along, and what showed that.
    pub(super) front: Option<(Vec3, &'static str)>,
    /// Their height, and what showed it.
    pub(super) eyes: (f32, &'static str),
    pub(super) is_humanoid: bool,
    /// Whether posing, which goes by the legs alone, would take its back for its front.
    pub has_misleading_legs: bool,
}

impl Figure {
    /// Measures the skin of `rigging` or, without one, `points`. `None` if there is nothing of any height.
    pub fn measure(
        rigging: Option<Rigging>,
        points: &[Vec3],
        landmarks: &[Landmark],
    ) -> Option<Self> {
        let skin = rigging.map_or_else(Vec::new, Rigging::skin);
        let points = if skin.is_empty() { points } else { &skin };
        let points = points.iter().copied().filter(|point| point.is_finite());
        let low = points.clone().reduce(Vec3::min)?;
        let high = points.reduce(Vec3::max).filter(|high| high.y > low.y)?;
        let humanoid = rigging.and_then(|rigging| Some((rigging, rigging.humanoid?)));
        let middle = humanoid.map_or(low.midpoint(high), |(rigging, body)| rigging.at(body.hips));
        let mut figure = Self {
            low,
            high,
            feet: middle.with_y(low.y),
            front: None,
            eyes: (low.y + (high.y - low.y) * EYE_LEVEL, "by its height"),
            is_humanoid: humanoid.is_some(),
            has_misleading_legs: false,
        };

        let named = Named::new(landmarks);
        let by_legs = |clue| {
            let (rigging, body) = humanoid.filter(|(_, body)| body.front_clue == clue)?;
            Some(rigging.to_body.transform_vector3(body.forward))
        };
        // Modellers often name left and right as they see them, so the face comes first.
        let clues = [
            (by_legs(FrontClue::Feet), "its feet"),
            (figure.front_by_face(&named), "its face"),
            (figure.front_by_sides(&named), "its left and right"),
            (by_legs(FrontClue::Shins), "its legs"),
        ];
        let mut clues = clues.into_iter();
        figure.front = clues.find_map(|(front, clue)| Some((nearest_axis(front?), clue)));
        let fronts = by_legs(FrontClue::Shins).zip(figure.front());
        figure.has_misleading_legs =
            fronts.is_some_and(|(by_legs, front)| by_legs.dot(front) < 0.0);

        let eyes = named.middle("eye eyes visor").map(|eyes| eyes.y);
        let head = humanoid.map(|(rigging, body)| rigging.at(body.head).y);
        let head = head.map(|joint| joint + (high.y - joint) * EYES_IN_HEAD);
        let head = head.or_else(|| Some(named.middle("head")?.y));
        // Bones that move only a texture are often left on the floor.
        let plausible = low.y + figure.height() * 0.3..high.y;
        let clues = [(eyes, "by its eyes"), (head, "by its head")].into_iter();
        let mut clues = clues.filter_map(|(level, clue)| Some((level?, clue)));
        figure.eyes = (clues.find(|(level, _)| plausible.contains(level))).unwrap_or(figure.eyes);
        Some(figure)
    }

    /// The way that it faces, if anything shows that.
    pub fn front(&self) -> Option<Vec3> {
        self.front.map(|(front, _)| front)
    }

    /// The height of its eyes.
    pub fn eyes(&self) -> f32 {
        self.eyes.0
    }

    /// Says that the eyes have been put `metres` above the floor.
    pub fn tell_eyes(&self, metres: f32) -> Finding {
        Finding::chosen("Eyes", format!("At {metres:.2} m, {}.", self.eyes.1))
    }

    /// From its soles to its top.
    pub fn height(&self) -> f32 {
        self.high.y - self.low.y
    }

    /// The same figure, scaled alike on each axis, turned by right angles about Y, and shifted.
    pub(super) fn moved(&self, by: Affine3A) -> Self {
        let [a, b] = [self.low, self.high].map(|corner| by.transform_point3(corner));
        let turn = |(front, clue)| (nearest_axis(by.transform_vector3(front)), clue);
        Self {
            low: a.min(b),
            high: a.max(b),
            feet: by.transform_point3(self.feet),
            front: self.front.map(turn),
            eyes: (by.transform_point3(Vec3::Y * self.eyes.0).y, self.eyes.1),
            ..*self
        }
    }

    fn front_by_sides(&self, named: &Named) -> Option<Vec3> {
        let leftwards = (named.middle("left l")? - named.middle("right r")?).with_y(0.0);
        (leftwards.length() > self.height() * 0.05).then(|| leftwards.cross(Vec3::Y))
    }

    fn front_by_face(&self, named: &Named) -> Option<Vec3> {
        let offset = (named.middle(FACE)? - self.feet).with_y(0.0);
        let length = (self.high - self.low).dot(nearest_axis(offset)).abs();
        (offset.length() > length * 0.15).then_some(offset)
    }
}

impl Rigging<'_> {
    fn at(&self, bone: usize) -> Vec3 {
        self.to_body.transform_point3(self.stance.position(bone))
    }

    /// Without what a humanoid carries: a raised spear or an umbrella does not make him taller.
    fn skin(self) -> Vec<Vec3> {
        let points =
            |outline: SkinOutline| Vec::from_iter(outline.points(self.stance, self.to_body));
        let Some(body) = self.humanoid else {
            return points(self.outline.clone());
        };
        let mut skin = points(self.outline.clone().without_hands(self.stance, body));
        let head = points(
            self.outline
                .of_bones(|bone| self.stance.is_under(bone, body.head)),
        );
        if !head.is_empty() {
            let back = points(self.outline.of_bones(|bone| body.spine.contains(&bone)));
            let top = head
                .iter()
                .chain(&back)
                .map(|point| point.y)
                .fold(f32::MIN, f32::max);
            skin.retain(|point| point.y <= top);
        }
        skin
    }
}

/// Each landmark's words and place.
struct Named(Vec<(Vec<String>, Vec3)>);

impl Named {
    fn new(landmarks: &[Landmark]) -> Self {
        let all = landmarks.iter().map(|one| (words_of(&one.name), one.at));
        let real = all.filter(|(words, at)| at.is_finite() && !has_any(words, CONTROLS));
        Self(real.collect())
    }

    /// The middle of those that have one of the `wanted` words.
    fn middle(&self, wanted: &str) -> Option<Vec3> {
        let found = self.0.iter().filter(|(words, _)| has_any(words, wanted));
        let (sum, count) = found.fold((Vec3::ZERO, 0.0), |(sum, n), (_, at)| (sum + *at, n + 1.0));
        (count > 0.0).then(|| sum / count)
    }
}

pub(super) fn has_any(words: &[String], wanted: &str) -> bool {
    (wanted.split(' ')).any(|word| words.iter().any(|own| own == word))
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    match direction.x.abs() > direction.z.abs() {
        true => Vec3::new(direction.x.signum(), 0.0, 0.0),
        false => Vec3::new(0.0, 0.0, direction.z.signum()),
    }
}
