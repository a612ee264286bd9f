//! Bending one frame's step away from other walkers and obstacles.

use glam::Vec3;

use super::path::is_near_line;
use super::traffic::Walker;
use super::{Clearance, Obstacle, Situation};
use crate::bulk::Bulk;

/// Seconds ahead in which a meeting is swerved from.
const HORIZON: f32 = 0.9;
/// Metres that walkers leave between them as they pass.
const BERTH: f32 = 0.2;
/// Metres that they leave as they stand.
const SKIN: f32 = 0.02;

/// What is round a walker, besides the level.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub walkers: &'a [&'a Walker],
    pub obstacles: &'a [Obstacle],
}

pub(super) struct Steered {
    /// Metres a second.
    pub velocity: Vec3,
    /// The walker who is most in the way.
    pub blocker: Option<u64>,
    /// Whether anything was in the way.
    pub is_hindered: bool,
}

/// Whether two would touch if they stood in one place, seen from above.
pub(super) fn shares_level(a: &Bulk, b: &Bulk) -> bool {
    a.feet.y < b.at(0.9).y && b.feet.y < a.at(0.9).y
}

/// Makes `wanted` a velocity that runs into nobody. It swerves from those in the next `foresight` metres.
pub(super) fn steer(
    wanted: Vec3,
    foresight: f32,
    now: &Situation,
    around: Surroundings,
    level: &mut dyn Clearance,
) -> Steered {
    let others = || {
        around
            .walkers
            .iter()
            .filter(|other| shares_level(&now.bulk, &other.bulk))
    };
    let horizon = HORIZON.min(foresight / now.speed.max(0.01));
    let meetings = others().filter_map(|other| swerve(wanted, &now.bulk, other, horizon));
    let sideways = meetings
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Vec3::ZERO, |meeting| meeting.1);
    // At a low frame rate, one step may be long enough to pass somebody.
    let step = [now.bulk.feet, now.bulk.feet + wanted * now.delta];
    let is_in_reach = |other: &&&Walker| {
        is_near_line(
            &step,
            other.bulk.feet.with_y(step[0].y),
            now.bulk.radius + other.bulk.radius + BERTH,
        )
    };
    let gaps = || {
        let walkers = others().filter(is_in_reach).map(|other| {
            let towards = (other.bulk.feet - now.bulk.feet)
                .with_y(0.0)
                .normalize_or_zero();
            (now.bulk.level_gap(&other.bulk), towards, Some(other.id))
        });
        let obstacles = around
            .obstacles
            .iter()
            .filter_map(|obstacle| obstacle.gap(&now.bulk));
        walkers.chain(obstacles.map(|(gap, towards)| (gap, towards, None)))
    };
    // Half of a gap, as the other may close the rest on the same frame.
    let excess = |velocity: Vec3, gap: f32, towards: Vec3| {
        velocity.dot(towards) - (gap - SKIN).max(0.0) / (2.0 * now.delta)
    };
    let slide = |velocity: Vec3| {
        let slid = gaps().fold(velocity, |velocity, (gap, towards, _)| {
            velocity - towards * excess(velocity, gap, towards).max(0.0)
        });
        let is_wedged = gaps().any(|(gap, towards, _)| excess(slid, gap, towards) > 0.01);
        if is_wedged || slid.dot(wanted) <= 0.0 {
            Vec3::ZERO
        } else {
            slid
        }
    };
    let mut velocity = slide((wanted + sideways).normalize_or_zero() * wanted.length());
    let direction = velocity.normalize_or_zero();
    let (feet, ahead) = (now.bulk.feet, direction * now.bulk.radius);
    // Off its path, nothing else says that there is a floor, or whose room it is.
    if velocity != Vec3::ZERO
        && direction.dot(wanted.normalize_or_zero()) < 0.98
        && (level.floor(feet + ahead).is_none() || !level.keeps_to_room(feet, feet + ahead / 2.0))
    {
        let is_free = slide(wanted) == wanted;
        velocity = if is_free { wanted } else { Vec3::ZERO };
    }
    let in_the_way = gaps()
        .map(|(gap, towards, id)| (excess(wanted, gap, towards), id))
        .filter(|&(excess, _)| excess > 0.0)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    Steered {
        velocity,
        blocker: in_the_way.and_then(|(_, id)| id),
        is_hindered: in_the_way.is_some() || velocity.length() < 0.99 * wanted.length(),
    }
}

/// Seconds until the two would meet, and the velocity to add so that they pass.
fn swerve(wanted: Vec3, bulk: &Bulk, other: &Walker, horizon: f32) -> Option<(f32, Vec3)> {
    let offset = (other.bulk.feet - bulk.feet).with_y(0.0);
    let closing = wanted - other.velocity;
    let seconds = offset.dot(closing) / closing.length_squared().max(0.01);
    let miss = offset - closing * seconds;
    let lack = bulk.radius + other.bulk.radius + BERTH - miss.length();
    if !(0.0..horizon).contains(&seconds) || lack <= 0.0 {
        return None;
    }
    // Two who meet exactly head on both keep right.
    let right = closing.cross(Vec3::Y).normalize_or_zero();
    let away = (right * 0.02 - miss).normalize_or(right);
    Some((
        seconds,
        away * (lack / seconds.max(0.2)).min(wanted.length()),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Open floor, on which the body may not go beyond this x.
    struct Border(f32);

    impl Clearance for Border {
        fn floor(&mut self, point: Vec3) -> Option<Vec3> {
            Some(point)
        }

        fn fits(&mut self, _: Vec3, _: f32) -> bool {
            true
        }

        fn keeps_to_room(&mut self, _: Vec3, to: Vec3) -> bool {
            to.x < self.0
        }

        fn knee_height(&self) -> f32 {
            0.0
        }
    }

    #[test]
    fn nobody_slides_round_another_into_a_room_that_is_forbidden() {
        let now = Situation {
            bulk: Bulk::person(Vec3::ZERO),
            speed: 3.0,
            delta: 1.0 / 60.0,
            ..Situation::default()
        };
        let other = Walker {
            bulk: Bulk::person(Vec3::new(-0.3, 0.0, 0.75)),
            ..Walker::default()
        };
        let around = Surroundings {
            walkers: &[&other],
            obstacles: &[],
        };
        let sideways = |border| {
            steer(Vec3::Z * 3.0, 1.0, &now, around, &mut Border(border))
                .velocity
                .x
        };
        assert!(sideways(5.0) > 0.5 && sideways(0.1) == 0.0);
    }
}
