//! Sharing attention: among many targets, and among several eyes.

use glam::Vec3;

use super::{Contact, Eye, FOCUS_SWITCH_RATIO, Sight, Vision};

/// How many unknown targets one look tries: the nearest, and as many of the rest in turn.
const TRIED: usize = 2;
/// Metres from a target's position within which its points are taken to lie.
const BODY_REACH: f32 = 2.0;

impl Sight {
    /// Cuts `targets`, each an id and a position, down to those worth rays on look number `turn`: at
    /// most `most` that it is aware of, and a few others. With no more than `most`, it keeps all.
    pub fn shortlist(
        &self,
        vision: &Vision,
        eye: Eye,
        targets: &mut Vec<(u64, Vec3)>,
        most: usize,
        turn: u32,
    ) {
        if targets.len() <= most {
            return;
        }
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for &(id, position) in targets.iter() {
            let distance = position.distance(eye.position);
            match self.contact(id) {
                Some(_) if self.focus == Some(id) => known.push((0.0, id)),
                Some(contact) if contact.hidden_for == 0.0 => known.push((distance, id)),
                // One who is in view comes before any who is only remembered.
                Some(_) => known.push((distance + vision.reach() / FOCUS_SWITCH_RATIO, id)),
                None if vision.may_show(eye, position) => unknown.push((distance, id)),
                None => {}
            }
        }
        let by_distance = |a: &(f32, u64), b: &(f32, u64)| a.0.total_cmp(&b.0);
        known.sort_by(by_distance);
        known.truncate(most);
        if let Some(&(farthest, _)) = known.last().filter(|_| known.len() == most) {
            unknown.retain(|(distance, _)| *distance < farthest * FOCUS_SWITCH_RATIO);
        }
        unknown.sort_by(by_distance);
        let (nearest, rest) = unknown.split_at(TRIED.min(unknown.len()));
        let start = (turn as usize).wrapping_mul(TRIED) % rest.len().max(1);
        let in_turn = rest.iter().cycle().skip(start).take(TRIED);
        known.extend(nearest.iter().chain(in_turn));
        targets.retain(|(id, _)| known.iter().any(|(_, chosen)| chosen == id));
    }

    /// What several eyes of one agent see together. `focus` held its attention until now.
    pub fn merged<'a>(
        sights: impl IntoIterator<Item = &'a Self>,
        focus: Option<u64>,
        eye: Vec3,
    ) -> Self {
        let mut all = Self {
            focus,
            ..Self::default()
        };
        for new in sights.into_iter().flat_map(|sight| &sight.contacts) {
            match all.contacts.iter_mut().find(|old| old.id == new.id) {
                Some(old) => {
                    *old = Contact {
                        awareness: old.awareness.max(new.awareness),
                        seen: old.seen || new.seen,
                        ..if new.hidden_for < old.hidden_for {
                            *new
                        } else {
                            *old
                        }
                    }
                }
                None => all.contacts.push(*new),
            }
        }
        all.refocus(eye);
        all
    }
}

impl Vision {
    /// Whether a point that is in view was felt, and not seen.
    pub fn is_felt(&self, eye: Eye, point: Vec3) -> bool {
        self.touches(eye, point)
            && eye.forward.angle_between(point - eye.position) > self.field_of_view / 2.0
    }

    /// Whether any of a body at `position` could be noticed.
    fn may_show(&self, eye: Eye, position: Vec3) -> bool {
        let offset = position - eye.position;
        let distance = offset.length();
        let half = self.field_of_view / 2.0;
        // The cosine changes no faster than the angle, which the body's size widens.
        let is_in_cone = || eye.forward.dot(offset) + 2.0 * BODY_REACH >= half.cos() * distance;
        distance <= self.touch_range + BODY_REACH
            || distance <= self.range + BODY_REACH && (self.is_flat || is_in_cone())
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::super::{Candidate, SightChange};
    use super::*;

    const EYE: Eye = Eye {
        position: Vec3::ZERO,
        forward: Vec3::NEG_Z,
    };

    /// A hundred in a block ahead, of whom only those that `show` are in view. Gives the rays cast.
    fn look(sight: &mut Sight, turn: u32, show: impl Fn(u64) -> bool) -> (usize, Vec<SightChange>) {
        let place = |id: u64| vec3((id % 10) as f32 - 4.5, 0.0, -3.0 - (id / 10) as f32);
        let mut targets = (0..100).map(|id| (id, place(id))).collect();
        sight.shortlist(&Vision::default(), EYE, &mut targets, 8, turn);
        let candidate = |&(id, position): &(u64, Vec3)| Candidate {
            id,
            position,
            points: [position].into_iter().collect(),
            visibility: 1.0,
        };
        let candidates: Vec<_> = targets.iter().map(candidate).collect();
        let changes = sight.look(&Vision::default(), EYE, &candidates, 0.1, |id, _| show(id));
        (candidates.len(), changes)
    }

    #[test]
    fn an_army_costs_few_rays_and_attention_settles_on_the_nearest() {
        let mut sight = Sight::default();
        for turn in 0..100 {
            let (rays, changes) = look(&mut sight, turn, |_| true);
            assert!(rays <= 12 && (turn < 50 || changes.is_empty()), "{turn}");
        }
        assert!(sight.focus().unwrap().position.length() < 3.5);
    }

    #[test]
    fn many_who_are_hidden_do_not_mask_one_who_is_not() {
        let mut sight = Sight::default();
        for turn in 0..70 {
            look(&mut sight, turn, |id| id == 99);
        }
        assert_eq!(sight.focus().map(|contact| contact.id), Some(99));
    }

    #[test]
    fn what_one_eye_sees_is_seen_and_the_fresher_view_places_it() {
        let (mut old, mut new) = (Sight::default(), Sight::default());
        for turn in 0..10 {
            look(&mut old, turn, |id| id == 4 && turn < 8);
        }
        old.contacts[0].position = Vec3::ONE;
        look(&mut new, 0, |id| id == 4);
        assert!(new.focus().is_none());
        let both = Sight::merged([&old, &new], None, Vec3::ZERO);
        assert_eq!(both.focus().unwrap().position, new.contacts[0].position);
    }
}
