//! Finding a skeleton's legs, and planting their feet.

use glam::{Quat, Vec3};

use super::Pose;
use super::humanoid::{RestPose, best};

/// An ankle is the first joint of a leg below this share of the leg's height.
pub(super) const ANKLE_HEIGHT: f32 = 0.22;
/// Or below this share, if the leg turns forwards there, as a cartoon's short leg does.
const STUBBY_ANKLE_HEIGHT: f32 = 0.38;
/// Joints within this share of the leg's top belong to the pelvis, or start the thigh.
const HIP_DEPTH: f32 = 0.15;
/// A chain shorter than this share of the skeleton is a foot, not a leg.
const SHORTEST_LEG: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leg {
    pub thigh: usize,
    pub shin: usize,
    /// `None` when the foot is animated apart from the leg, as in rigs exported with their IK.
    pub foot: Option<usize>,
    /// Where the leg ends when it has no foot, in the shin's space.
    stump: Vec3,
}

impl Leg {
    /// The two matching chains that reach lowest. Helper chains that move no skin come last.
    pub fn find_pair(survey: &RestPose) -> Option<[Self; 2]> {
        let rest = survey.rest;
        let mut pairs = Vec::new();
        for pelvis in rest.bones().filter(|&bone| rest.children(bone).count() > 1) {
            let legs: Vec<(Self, f32)> = rest
                .children(pelvis)
                .filter_map(|root| {
                    let tip = best(rest.branch(root), |&bone| -survey.height(bone))?;
                    let leg = Self::along(survey, &rest.chain(pelvis, tip), None)?;
                    let fleshless = !rest.branch(root).any(|bone| survey.has_flesh(bone));
                    let penalty = if fleshless {
                        survey.height(leg.thigh)
                    } else {
                        0.0
                    };
                    Some((leg, survey.height(tip) + penalty))
                })
                .collect();
            for (i, &(a, a_height)) in legs.iter().enumerate() {
                let twins = legs[..i].iter().filter(|(b, _)| a.matches(b, survey));
                pairs.extend(twins.map(|&(b, b_height)| {
                    ([b, a], a_height.max(b_height) + a.lopsidedness(&b, survey))
                }));
            }
        }
        best(pairs, |(_, cost)| -cost).map(|(legs, _)| legs)
    }

    /// The legs that end in the given feet.
    pub fn above_feet(survey: &RestPose, [a, b]: [usize; 2]) -> Option<[Self; 2]> {
        let pelvis = survey.rest.common_ancestor(a, b)?;
        let leg = |foot| Self::along(survey, &survey.rest.chain(pelvis, foot), Some(foot));
        Some([leg(a)?, leg(b)?])
    }

    /// Picks the joints out of a chain that may hold pelvis, twist and toe bones as well.
    fn along(survey: &RestPose, chain: &[usize], foot: Option<usize>) -> Option<Self> {
        let height = |bone: &usize| survey.height(*bone);
        let top = chain.iter().map(height).fold(0.0, f32::max);
        let is_ankle = |&(i, bone): &(usize, &usize)| {
            let step = chain
                .get(i + 1)
                .map(|&next| survey.at[next] - survey.at[*bone]);
            let is_instep = step.is_some_and(|step| step.with_y(0.0).length() > step.y.abs() * 0.7);
            height(bone)
                < top
                    * if is_instep {
                        STUBBY_ANKLE_HEIGHT
                    } else {
                        ANKLE_HEIGHT
                    }
        };
        let foot = foot.or_else(|| Some(*chain.iter().enumerate().find(is_ankle)?.1));
        let above_foot = chain.split(|&bone| Some(bone) == foot).next()?;
        let thigh = above_foot
            .iter()
            .rposition(|bone| height(bone) >= top * (1.0 - HIP_DEPTH))?;
        let ankle = foot.as_ref().map_or(top * 0.08, height);
        let middle = (height(&chain[thigh]) + ankle) / 2.0;
        let shin = *best(&above_foot[thigh + 1..], |bone| {
            -(height(bone) - middle).abs()
        })?;
        let stump = survey.at[shin].with_y(survey.floor + ankle);
        let stump = (survey.to_body * survey.rest.global(shin))
            .inverse()
            .transform_point3(stump);
        let is_leg = height(&shin) < top * 0.75 && top > survey.stature * SHORTEST_LEG;
        is_leg.then_some(Self {
            thigh: chain[thigh],
            shin,
            foot,
            stump,
        })
    }

    fn matches(&self, other: &Self, survey: &RestPose) -> bool {
        let size = survey.height(self.thigh);
        let hips = survey.at[self.thigh] - survey.at[other.thigh];
        let knees = survey.at[self.shin] - survey.at[other.shin];
        hips.y.abs().max(knees.y.abs()) < size * 0.15 && hips.with_y(0.0).length() > size * 0.02
    }

    /// Metres by which two legs fail to mirror each other. It tells a leg from a tail.
    fn lopsidedness(&self, other: &Self, survey: &RestPose) -> f32 {
        let hips = survey.at[self.thigh] - survey.at[other.thigh];
        let knees = survey.at[self.shin] - survey.at[other.shin];
        knees
            .reject_from_normalized(hips.with_y(0.0).normalize_or_zero())
            .length()
    }

    pub fn ankle(&self, pose: &Pose) -> Vec3 {
        match self.foot {
            Some(foot) => pose.position(foot),
            None => pose.global(self.shin).transform_point3(self.stump),
        }
    }

    pub fn length(&self, pose: &Pose) -> f32 {
        let knee = pose.position(self.shin);
        knee.distance(pose.position(self.thigh)) + knee.distance(self.ankle(pose))
    }

    /// Bends the knee to put the ankle at `target`, without tilting the foot.
    pub fn plant(&self, pose: &mut Pose, target: Vec3, forward: Vec3) {
        let hip = pose.position(self.thigh);
        let knee = pose.position(self.shin);
        let ankle = self.ankle(pose);
        let (upper, lower) = (hip.distance(knee), knee.distance(ankle));
        let span = hip
            .distance(target)
            .max((upper - lower).abs())
            .min(upper + lower);
        let (Some(along), Some(was_along)) = (
            (target - hip).try_normalize(),
            (ankle - hip).try_normalize(),
        ) else {
            return;
        };
        // The knee keeps the direction it was animated in, unless it was straight or locked back.
        let bent = (knee - hip).reject_from_normalized(was_along);
        let bent = bent + forward * (upper * 0.03 - 2.0 * bent.dot(forward).min(0.0));
        let outwards = bent.reject_from_normalized(along).normalize_or_zero();
        let down = (upper * upper - lower * lower + span * span) / (2.0 * span);
        let new_knee = along * down + outwards * (upper * upper - down * down).max(0.0).sqrt();

        let thigh_turn = arc(knee - hip, new_knee);
        let shin_turn = arc(thigh_turn * (ankle - knee), along * span - new_knee);
        pose.rotate(self.thigh, thigh_turn);
        pose.rotate(self.shin, shin_turn);
        if let Some(foot) = self.foot {
            pose.rotate(foot, (shin_turn * thigh_turn).inverse());
        }
    }
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => Quat::from_rotation_arc(from, to),
        _ => Quat::IDENTITY,
    }
}
