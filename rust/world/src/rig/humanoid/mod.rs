//! Recognising a humanoid by the shape of its skeleton.

use glam::{Affine3A, Vec3};

use super::legs::{ANKLE_HEIGHT, Leg};
use super::{Pose, SkinOutline};

/// The head's joint is within this share of the shoulders' height above them. Hats, hair and
/// eyes are higher.
const NECK_LENGTH: f32 = 0.15;
/// A person's shoulders, against the height of the hips.
const SHOULDER_HEIGHT: f32 = 1.6;

/// What the user has said about a rig that is recognised wrongly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hints {
    /// The head's bone.
    pub head: Option<usize>,
    /// The bones that start at the ankles.
    pub feet: Option<[usize; 2]>,
    /// Whether the front is opposite to the one found.
    pub reverse_facing: bool,
}

/// Why a skeleton cannot be posed as a humanoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotHumanoid {
    /// No two matching chains reach the floor.
    #[error("it has no pair of legs, each with a thigh and a shin, standing upright at rest")]
    NoLegs,
    /// Nothing rises from the hips.
    #[error("it has no head above its hips")]
    NoHead,
}

/// What has shown which way a humanoid faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FrontClue {
    /// Nothing, and so it is taken to face as its body does.
    None,
    /// The mesh of legs whose feet are animated apart. A thick calf misleads.
    Shins,
    /// The feet, or the user.
    Feet,
}

/// The parts of a skeleton that ducking and looking need.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    /// Carries both legs and the spine.
    pub(super) hips: usize,
    pub(super) spine: Vec<usize>,
    pub(super) neck: Vec<usize>,
    pub(super) head: usize,
    pub(super) upper_arms: Vec<usize>,
    pub(super) legs: [Leg; 2],
    /// Feet that hang from the hips rather than from their legs, and must not sink with them.
    pub(super) loose_feet: Vec<usize>,
    /// Unit vectors in the skeleton's space.
    pub(super) up: Vec3,
    pub(super) forward: Vec3,
    pub(super) front_clue: FrontClue,
    /// The way that the face points, in the head's space.
    pub(super) face: Vec3,
    /// A guess at the top of the skull, in the head's space, for when there is no mesh.
    pub(super) crown: Vec3,
    /// The floor between the feet, in the skeleton's space.
    ground: Vec3,
}

impl Humanoid {
    /// Recognises `rest`. `to_body` leads from the skeleton's space to one where Y is up and, if
    /// the feet do not show otherwise, the front is -Z.
    pub fn find(
        rest: &Pose,
        outline: &SkinOutline,
        to_body: Affine3A,
        hints: Hints,
    ) -> Result<Self, NotHumanoid> {
        let survey = RestPose::new(rest, outline, to_body);
        let known = |bone: &usize| rest.bones().contains(bone);
        let legs = match hints.feet.filter(|feet| feet.iter().all(known)) {
            Some(feet) => Leg::above_feet(&survey, feet),
            None => Leg::find_pair(&survey),
        };
        let figure = Stance::new(&survey, legs.ok_or(NotHumanoid::NoLegs)?);
        let shoulders = figure.shoulders();
        let head = hints
            .head
            .filter(known)
            .or_else(|| figure.head(shoulders.as_ref()));
        let head = head.ok_or(NotHumanoid::NoHead)?;
        let hips = rest
            .common_ancestor(head, figure.pelvis)
            .ok_or(NotHumanoid::NoHead)?;

        let mut spine = rest.chain(hips, head);
        spine.pop().ok_or(NotHumanoid::NoHead)?;
        let chest = shoulders
            .as_ref()
            .and_then(|s| spine.iter().position(|&b| b == s.chest));
        let neck = spine.split_off(chest.map_or(spine.len(), |chest| chest + 1));
        if spine.is_empty() {
            spine.push(hips);
        }

        let from_body = to_body.inverse();
        let to_head = rest.global(head).inverse() * from_body;
        let (forward, shows_front) = figure.forward();
        let forward = forward * if hints.reverse_facing { -1.0 } else { 1.0 };
        let skull = Vec3::Y * survey.height(head) * NECK_LENGTH;
        Ok(Self {
            hips,
            spine,
            neck,
            head,
            upper_arms: shoulders.map_or_else(Vec::new, |s| s.upper_arms.to_vec()),
            legs: figure.legs,
            loose_feet: figure.loose_feet(hips),
            up: from_body.transform_vector3(Vec3::Y).normalize_or(Vec3::Y),
            forward: from_body.transform_vector3(forward).normalize_or(Vec3::Z),
            front_clue: match (shows_front, figure.legs[0].foot) {
                _ if hints.reverse_facing => FrontClue::Feet,
                (true, Some(_)) => FrontClue::Feet,
                (true, None) => FrontClue::Shins,
                (false, _) => FrontClue::None,
            },
            face: to_head.transform_vector3(forward),
            crown: to_head.transform_point3(survey.at[head] + skull),
            ground: from_body.transform_point3(figure.middle.with_y(survey.floor)),
        })
    }

    /// The floor between the feet, in the skeleton's space.
    pub fn ground(&self) -> Vec3 {
        self.ground
    }

    /// The bones from the root to each foot: all that a stride depends on.
    pub fn leg_bones(&self, pose: &Pose) -> Vec<usize> {
        let ends = self.legs.map(|leg| leg.foot.unwrap_or(leg.shin));
        pose.bones()
            .filter(|&bone| ends.iter().any(|&end| pose.is_under(end, bone)))
            .collect()
    }
}

/// The item with the highest score.
pub(super) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, item)| item)
}

/// Where the bones are at rest, in the body's space.
pub(super) struct RestPose<'a> {
    pub rest: &'a Pose,
    outline: &'a SkinOutline,
    pub to_body: Affine3A,
    pub at: Vec<Vec3>,
    pub floor: f32,
    /// From the floor to the highest bone.
    pub stature: f32,
}

impl<'a> RestPose<'a> {
    fn new(rest: &'a Pose, outline: &'a SkinOutline, to_body: Affine3A) -> Self {
        let at: Vec<_> = rest
            .bones()
            .map(|b| to_body.transform_point3(rest.position(b)))
            .collect();
        let lowest_bone = at.iter().map(|at| at.y).fold(f32::INFINITY, f32::min);
        let highest_bone = at.iter().map(|at| at.y).fold(f32::NEG_INFINITY, f32::max);
        // The soles give the floor, unless the only mesh is something like a hat.
        let soles = outline.heights(rest, to_body).fold(f32::INFINITY, f32::min);
        let has_soles = soles < lowest_bone + (highest_bone - lowest_bone) * 0.4;
        let floor = if has_soles { soles } else { lowest_bone };
        Self {
            rest,
            outline,
            to_body,
            at,
            floor,
            stature: highest_bone - floor,
        }
    }

    pub fn height(&self, bone: usize) -> f32 {
        self.at[bone].y - self.floor
    }

    pub fn has_flesh(&self, bone: usize) -> bool {
        self.outline.flesh(bone).next().is_some()
    }
}

struct Shoulders {
    chest: usize,
    upper_arms: [usize; 2],
}

/// A survey whose legs are known, which gives it a middle and two sides.
struct Stance<'a> {
    survey: &'a RestPose<'a>,
    legs: [Leg; 2],
    pelvis: usize,
    /// Between the hip joints.
    middle: Vec3,
    /// From the middle to one hip joint, level.
    side: Vec3,
}

impl<'a> Stance<'a> {
    fn new(survey: &'a RestPose<'a>, legs: [Leg; 2]) -> Self {
        let [a, b] = legs.map(|leg| leg.thigh);
        let pelvis = survey.rest.common_ancestor(a, b).unwrap_or(a);
        let middle = survey.at[a].midpoint(survey.at[b]);
        Self {
            survey,
            legs,
            pelvis,
            middle,
            side: (survey.at[a] - middle).with_y(0.0),
        }
    }

    fn hip_height(&self) -> f32 {
        self.middle.y - self.survey.floor
    }

    /// Metres to one side of the middle, or if negative to the other.
    fn lateral(&self, bone: usize) -> f32 {
        (self.survey.at[bone] - self.middle).dot(self.side.normalize_or_zero())
    }

    fn is_on_trunk(&self, bone: usize) -> bool {
        self.lateral(bone).abs() < self.side.length().min(self.hip_height() * 0.12) * 0.9
    }

    /// The trunk's bone that carries the longest pair of limbs, well above the hips.
    fn shoulders(&self) -> Option<Shoulders> {
        let rest = self.survey.rest;
        let forks = rest
            .bones()
            .filter(|&b| self.is_on_trunk(b) && rest.children(b).count() > 1);
        let candidates = forks.filter_map(|chest| {
            let (a, b) = (self.arm(chest, 1.0)?, self.arm(chest, -1.0)?);
            Some((
                Shoulders {
                    chest,
                    upper_arms: [a.0, b.0],
                },
                a.1.min(b.1),
            ))
        });
        best(candidates, |(_, reach)| *reach).map(|(shoulders, _)| shoulders)
    }

    /// The upper arm and reach of the longest limb that leaves `chest` to one side only.
    fn arm(&self, chest: usize, sign: f32) -> Option<(usize, f32)> {
        let (rest, at) = (self.survey.rest, &self.survey.at);
        let one_sided = |&root: &usize| {
            rest.branch(root)
                .all(|bone| self.lateral(bone) * sign > 0.0 || self.is_on_trunk(bone))
        };
        let arms = rest.children(chest).filter(one_sided).filter_map(|root| {
            let tip = best(rest.branch(root), |&bone| at[bone].distance(at[root]))?;
            let upper = rest
                .chain(chest, tip)
                .into_iter()
                .find(|&b| !self.is_on_trunk(b))?;
            let (reach, hips) = (at[tip].distance(at[upper]), self.hip_height());
            (self.survey.height(upper) > hips * 1.2 && reach > hips * 0.2).then_some((upper, reach))
        });
        best(arms, |(_, reach)| *reach)
    }

    fn head(&self, shoulders: Option<&Shoulders>) -> Option<usize> {
        let (survey, rest) = (self.survey, self.survey.rest);
        let highest_under = |root: usize| {
            let trunk = rest
                .branch(root)
                .filter(|&bone| bone != root && self.is_on_trunk(bone));
            let crown = best(trunk, |&bone| survey.height(bone))?;
            (survey.height(crown) > self.hip_height() * 1.2).then(|| rest.chain(root, crown))
        };
        let chest = shoulders.map(|shoulders| shoulders.chest);
        let chain = chest
            .into_iter()
            .chain(rest.lineage(self.pelvis))
            .find_map(highest_under)?;
        let shoulder_height = shoulders.map_or(self.hip_height() * SHOULDER_HEIGHT, |shoulders| {
            survey.height(shoulders.upper_arms[0])
        });
        let limit = shoulder_height * (1.0 + NECK_LENGTH);
        // Where the way up forks into eyes, jaw and hair, the head has been reached.
        let fork = chain.iter().position(|&bone| {
            survey.height(bone) > shoulder_height && rest.children(bone).count() > 2
        });
        let chain = &chain[..fork.map_or(chain.len(), |fork| fork + 1)];
        chain
            .iter()
            .rfind(|&&bone| survey.height(bone) < limit)
            .or(chain.first())
            .copied()
    }

    fn loose_feet(&self, hips: usize) -> Vec<usize> {
        let (survey, rest) = (self.survey, self.survey.rest);
        let is_low = |bone| survey.height(bone) < self.hip_height() * ANKLE_HEIGHT;
        rest.children(hips)
            .filter(|&root| rest.branch(root).all(is_low))
            .collect()
    }

    /// The way that the feet point, judged by their toes or else by their mesh, and whether they show it.
    fn forward(&self) -> (Vec3, bool) {
        let (survey, rest) = (self.survey, self.survey.rest);
        let axis = self.side.cross(Vec3::Y).normalize_or(Vec3::NEG_Z);
        let lead = |leg: &Leg, by_mesh: bool| {
            let foot = leg.foot.unwrap_or(leg.shin);
            let points = rest.branch(foot).flat_map(|bone| {
                let to_body = survey.to_body * rest.global(bone);
                let flesh = survey.outline.flesh(bone).filter(move |_| by_mesh);
                flesh
                    .chain([Vec3::ZERO])
                    .map(move |point| to_body.transform_point3(point))
            });
            let (heel, toe) = points
                .map(|point| (point - survey.at[foot]).dot(axis))
                .fold((0.0f32, 0.0f32), |(low, high), at| {
                    (low.min(at), high.max(at))
                });
            heel + toe
        };
        let clear_lead = [false, true]
            .into_iter()
            .map(|by_mesh| self.legs.iter().map(|leg| lead(leg, by_mesh)).sum::<f32>())
            .find(|lead| lead.abs() > self.hip_height() * 0.06);
        (
            axis * clear_lead.unwrap_or(-axis.z).signum(),
            clear_lead.is_some(),
        )
    }
}

#[cfg(test)]
mod tests;
