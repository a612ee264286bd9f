//! Sight by degrees: awareness of each target builds while it is in view and fades when it is not.

mod attention;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::bulk::Bulk;

/// Metres above its feet at which a person's head, belly and knees are looked for.
pub const POINT_HEIGHTS: [f32; 3] = [1.55, 1.0, 0.4];
/// Metres that this person is tall.
const PERSON_HEIGHT: f32 = 1.75;
/// How far from its middle to its edge a flat body is looked for.
const NEAR_EDGE: f32 = 0.75;

/// How much of its strength sight keeps at the edge of the cone.
const EDGE_STRENGTH: f32 = 0.4;
/// How much of its strength sight keeps at the end of its range.
const FAR_STRENGTH: f32 = 0.2;
/// The visibility below which a target must be nearer, in proportion, to be seen at all.
const DIM: f32 = 0.3;
/// The awareness at which a target catches the eye.
const GLIMPSE: f32 = 0.15;
/// A rival must be this fraction of the present focus's distance away to take it over.
const FOCUS_SWITCH_RATIO: f32 = 0.7;

/// The points at which a body of any size is looked for, the head first.
pub fn points_of(body: &Bulk) -> [Vec3; 3] {
    POINT_HEIGHTS.map(|height| body.at(height / PERSON_HEIGHT))
}

/// The points at which a flat body is looked for from `eye`: its middle, and near each edge of the
/// ellipse that has the half `axes`.
pub fn points_across(middle: Vec3, axes: [Vec3; 2], eye: Vec3) -> [Vec3; 3] {
    let sideways = (middle - eye).cross(Vec3::Y);
    let shares = Vec2::from(axes.map(|axis| axis.dot(sideways))).normalize_or_zero();
    let edge = (axes[0] * shares.x + axes[1] * shares.y) * NEAR_EDGE;
    [middle, middle + edge, middle - edge]
}

/// What a pair of eyes is capable of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vision {
    /// Metres within which a target can be noticed.
    pub range: f32,
    /// Metres within which a noticed target stays in sight. Never less than `range` in effect.
    pub lose_range: f32,
    /// Metres within which a target is sensed in any direction, however dark it is.
    pub touch_range: f32,
    /// The cone's full angle, in radians.
    pub field_of_view: f32,
    /// Seconds to notice a near target straight ahead. 0 notices anything in view at once.
    pub notice_time: f32,
    /// Seconds for full awareness to fade.
    pub forget_time: f32,
    /// Seconds for which a target still counts as seen once it is hidden.
    pub memory: f32,
    /// Whether the cone is a wedge on the ground plane, as in 2D, so that nothing is too high for it.
    pub is_flat: bool,
    /// Whether a seen target stays in view outside the cone, as if the head turned after it.
    pub follows_target: bool,
}

impl Default for Vision {
    fn default() -> Self {
        Self {
            range: 20.0,
            lose_range: 25.0,
            touch_range: 1.2,
            field_of_view: std::f32::consts::PI,
            notice_time: 0.25,
            forget_time: 6.0,
            memory: 1.0,
            is_flat: false,
            follows_target: false,
        }
    }
}

/// Where the eyes are.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    /// In world space.
    pub position: Vec3,
    /// A unit vector.
    pub forward: Vec3,
}

impl Vision {
    /// How well `point` would be seen with nothing in the way: 0 outside the cone, up to 1.
    pub fn strength(&self, eye: Eye, point: Vec3) -> f32 {
        self.strength_of(eye, point, false)
    }

    /// As [`Self::strength`], for something with a [`Candidate::visibility`].
    pub fn strength_in(&self, eye: Eye, point: Vec3, visibility: f32) -> f32 {
        self.dimmed_strength(eye, point, visibility, false)
    }

    /// Metres beyond which nothing stays in sight.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.range.max(self.lose_range)
    }

    /// Metres within which something with this [`Candidate::visibility`] can be noticed.
    pub fn range_in(&self, visibility: f32) -> f32 {
        self.range * (visibility / DIM).clamp(0.0, 1.0)
    }

    /// The awareness gained by looking at something with `strength` for `seconds`.
    pub fn gain(&self, strength: f32, seconds: f32) -> f32 {
        match (strength > 0.0, self.notice_time > 0.0) {
            (false, _) => 0.0,
            (true, false) => 1.0,
            (true, true) => strength * seconds / self.notice_time,
        }
    }

    #[inline]
    fn touches(&self, eye: Eye, point: Vec3) -> bool {
        eye.position.distance(point) <= self.touch_range
    }

    #[inline]
    fn dimmed_strength(&self, eye: Eye, point: Vec3, visibility: f32, is_seen: bool) -> f32 {
        let range = if is_seen { self.reach() } else { self.range };
        if self.touches(eye, point) {
            visibility.max(1.0)
        } else if visibility < DIM && eye.position.distance(point) > range * visibility / DIM {
            0.0
        } else {
            self.strength_of(eye, point, is_seen) * visibility
        }
    }

    #[inline]
    fn strength_of(&self, eye: Eye, point: Vec3, is_seen: bool) -> f32 {
        if self.touches(eye, point) {
            return 1.0;
        }
        let offset = point - eye.position;
        let range = if is_seen { self.reach() } else { self.range };
        let farness = offset.length() / range;
        // One who looks all round and notices at once has no use for the angle, which is costly.
        let is_all_alike = self.field_of_view >= TAU && self.notice_time <= 0.0;
        let angle = if is_all_alike || is_seen && self.follows_target {
            0.0
        } else if self.is_flat {
            let level = offset.with_y(0.0).normalize_or(eye.forward);
            eye.forward.angle_between(level)
        } else {
            eye.forward.angle_between(offset)
        };
        let sideways = angle / (self.field_of_view / 2.0);
        // Written so that a NaN anywhere sees nothing.
        if farness <= 1.0 && sideways <= 1.0 {
            let fade = |to: f32, by: f32| 1.0 + (to - 1.0) * by;
            fade(FAR_STRENGTH, farness) * fade(EDGE_STRENGTH, sideways * sideways)
        } else {
            0.0
        }
    }
}

/// Something that might be seen.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Tells targets apart from one look to the next.
    pub id: u64,
    /// Where it stands.
    pub position: Vec3,
    /// The points of its body that are looked for, in world space, the most telling first.
    pub points: SmallVec<[Vec3; 4]>,
    /// Scales how fast it is noticed: 0 is invisible, 1 is normal. Below 0.3 it also shortens the range.
    pub visibility: f32,
}

/// What is known of a target that has been glimpsed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// The candidate's id.
    pub id: u64,
    /// From 0 to 1. The target is noticed at 1.
    pub awareness: f32,
    /// Whether it has been noticed, and not been hidden for longer than the memory lasts.
    pub seen: bool,
    /// Seconds since any of it was in view.
    pub hidden_for: f32,
    /// Where it stood when it was last in view.
    pub position: Vec3,
    /// The most telling point of it that was last in view.
    pub point: Vec3,
}

/// A target came into sight or left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SightChange {
    /// It was noticed.
    Seen(u64),
    /// It has been hidden for longer than the memory lasts, or is no longer a candidate.
    Lost(u64),
}

/// One agent's awareness of its targets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sight {
    contacts: SmallVec<[Contact; 1]>,
    focus: Option<u64>,
}

impl Sight {
    /// Aware of one target alone, which was in view at the last look.
    #[inline]
    pub fn holding(target: &Candidate) -> Self {
        let contact = Contact {
            awareness: 1.0,
            seen: true,
            ..Contact::new(target)
        };
        Self {
            contacts: [contact].into(),
            focus: Some(target.id),
        }
    }

    /// Looks for `candidates`, `seconds` after the last look. `is_clear` says whether nothing
    /// stands between the eye and a point of the candidate with that id.
    pub fn look(
        &mut self,
        vision: &Vision,
        eye: Eye,
        candidates: &[Candidate],
        seconds: f32,
        mut is_clear: impl FnMut(u64, Vec3) -> bool,
    ) -> Vec<SightChange> {
        let mut changes = Vec::new();
        self.contacts.retain(|contact| {
            let present = candidates.iter().any(|other| other.id == contact.id);
            if contact.seen && !present {
                changes.push(SightChange::Lost(contact.id));
            }
            present
        });
        for candidate in candidates {
            let index = self.contacts.iter().position(|c| c.id == candidate.id);
            let was_seen = index.is_some_and(|index| self.contacts[index].seen);
            let view = view_of(vision, eye, candidate, was_seen, &mut is_clear);
            let contact = match index {
                Some(index) => &mut self.contacts[index],
                None if view.is_some() => {
                    self.contacts.push(Contact::new(candidate));
                    let last = self.contacts.len() - 1;
                    &mut self.contacts[last]
                }
                None => continue,
            };
            match view {
                Some(view) => contact.watch(vision, candidate.position, view, seconds),
                None => contact.miss(vision, seconds),
            }
            match (was_seen, contact.seen) {
                (false, true) => changes.push(SightChange::Seen(candidate.id)),
                (true, false) => changes.push(SightChange::Lost(candidate.id)),
                _ => {}
            }
        }
        self.contacts.retain(|contact| contact.awareness > 0.0);
        self.refocus(eye.position);
        changes
    }

    /// The most times that [`Sight::look`] would call `is_clear`.
    pub fn rays_needed(&self, vision: &Vision, eye: Eye, candidates: &[Candidate]) -> usize {
        let mut rays = 0;
        for candidate in candidates {
            let is_seen = self.contact(candidate.id).is_some_and(|known| known.seen);
            view_of(vision, eye, candidate, is_seen, &mut |_, _| {
                rays += 1;
                false
            });
        }
        rays
    }

    /// Every target of which there is some awareness.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// What is known of one target.
    pub fn contact(&self, id: u64) -> Option<&Contact> {
        self.contacts.iter().find(|contact| contact.id == id)
    }

    /// The seen target that holds the agent's attention.
    pub fn focus(&self) -> Option<&Contact> {
        self.contact(self.focus?)
    }

    /// The focus, or else the target that is nearest to being noticed.
    pub fn strongest(&self) -> Option<&Contact> {
        let by_awareness = |a: &&Contact, b: &&Contact| a.awareness.total_cmp(&b.awareness);
        self.focus()
            .or_else(|| self.contacts.iter().max_by(by_awareness))
    }

    /// Whether, with no target seen, one is in view and enough of it has been made out to wonder.
    pub fn has_glimpse(&self) -> bool {
        let is_glimpse =
            |contact: &Contact| contact.hidden_for == 0.0 && contact.awareness >= GLIMPSE;
        self.focus.is_none() && self.strongest().is_some_and(is_glimpse)
    }

    /// Gives each target a new id, for saving and loading, and forgets those that get none.
    pub fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        let focus = self.focus.take();
        self.contacts.retain_mut(|contact| {
            let Some(id) = new_id(contact.id) else {
                return false;
            };
            if focus == Some(contact.id) {
                self.focus = Some(id);
            }
            contact.id = id;
            true
        });
    }

    fn refocus(&mut self, eye: Vec3) {
        let cost = |contact: &Contact| {
            let held = self.focus == Some(contact.id);
            contact.position.distance(eye) * if held { FOCUS_SWITCH_RATIO } else { 1.0 }
        };
        let seen = self.contacts.iter().filter(|contact| contact.seen);
        self.focus = seen
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .map(|contact| contact.id);
    }
}

#[derive(Clone, Copy)]
struct Exposure {
    strength: f32,
    point: Vec3,
}

fn view_of(
    vision: &Vision,
    eye: Eye,
    candidate: &Candidate,
    already_seen: bool,
    is_clear: &mut impl FnMut(u64, Vec3) -> bool,
) -> Option<Exposure> {
    let mut view: Option<Exposure> = None;
    for &point in &candidate.points {
        let strength = vision.dimmed_strength(eye, point, candidate.visibility, already_seen);
        if strength > 0.0 && is_clear(candidate.id, point) {
            let share = strength / candidate.points.len() as f32;
            view.get_or_insert(Exposure {
                strength: 0.0,
                point,
            })
            .strength += share;
            // Any one point keeps a seen target in sight, so the other rays are saved.
            if already_seen {
                break;
            }
        }
    }
    view
}

impl Contact {
    fn new(candidate: &Candidate) -> Self {
        Self {
            id: candidate.id,
            awareness: 0.0,
            seen: false,
            hidden_for: 0.0,
            position: candidate.position,
            point: candidate.position,
        }
    }

    fn watch(&mut self, vision: &Vision, position: Vec3, view: Exposure, seconds: f32) {
        self.awareness = (self.awareness + vision.gain(view.strength, seconds)).min(1.0);
        self.seen |= self.awareness >= 1.0;
        self.hidden_for = 0.0;
        self.position = position;
        self.point = view.point;
    }

    fn miss(&mut self, vision: &Vision, seconds: f32) {
        self.hidden_for += seconds;
        self.seen &= self.hidden_for < vision.memory;
        if !self.seen {
            self.awareness = (self.awareness - seconds / vision.forget_time.max(1e-6)).max(0.0);
        }
    }
}

#[cfg(test)]
mod tests;
