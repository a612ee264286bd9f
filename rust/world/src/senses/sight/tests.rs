use glam::vec3;
use smallvec::smallvec;

use super::*;

const STEP: f32 = 0.05;
const EYE: Eye = Eye {
    position: Vec3::ZERO,
    forward: Vec3::NEG_Z,
};

fn at(id: u64, x: f32, ahead: f32) -> Candidate {
    let position = vec3(x, 0.0, -ahead);
    let points = smallvec![position + Vec3::Y * 0.2, position];
    Candidate {
        id,
        position,
        points,
        visibility: 1.0,
    }
}

fn watch(sight: &mut Sight, targets: &[Candidate], seconds: f32, clear: bool) -> Vec<SightChange> {
    (0..(seconds / STEP).round() as usize)
        .flat_map(|_| sight.look(&Vision::default(), EYE, targets, STEP, |_, _| clear))
        .collect()
}

fn looks_to_notice(target: Candidate, is_clear: fn(u64, Vec3) -> bool) -> Option<usize> {
    let (mut sight, targets) = (Sight::default(), [target]);
    (1..1000).find(|_| {
        sight.look(&Vision::default(), EYE, &targets, STEP, is_clear);
        sight.focus().is_some()
    })
}

fn in_the_open(target: Candidate) -> Option<usize> {
    looks_to_notice(target, |_, _| true)
}

#[test]
fn distance_angle_darkness_and_cover_each_slow_noticing() {
    let plain = in_the_open(at(1, 0.0, 5.0)).unwrap();
    let dim = Candidate {
        visibility: 0.3,
        ..at(1, 0.0, 5.0)
    };
    assert!(in_the_open(at(1, 0.0, 18.0)).unwrap() > plain);
    assert!(in_the_open(at(1, 4.9, 1.0)).unwrap() > plain);
    assert!(in_the_open(dim).unwrap() > plain);
    assert!(looks_to_notice(at(1, 0.0, 5.0), |_, point| point.y > 0.1).unwrap() > plain);
}

#[test]
fn nothing_is_seen_behind_too_far_covered_invisible_or_nowhere() {
    assert_eq!(in_the_open(at(1, 0.0, -3.0)), None);
    assert_eq!(in_the_open(at(1, 0.0, 20.5)), None);
    assert_eq!(in_the_open(at(1, f32::NAN, 3.0)), None);
    assert_eq!(looks_to_notice(at(1, 0.0, 1.0), |_, _| false), None);
    for visibility in [0.0, -1.0, f32::NAN] {
        assert_eq!(
            in_the_open(Candidate {
                visibility,
                ..at(1, 0.0, 3.0)
            }),
            None
        );
    }
}

#[test]
fn dark_and_far_enough_a_target_is_never_seen_and_a_seen_one_is_lost() {
    let dim = |metres| Candidate {
        visibility: 0.06,
        ..at(1, 0.0, metres)
    };
    assert!(in_the_open(dim(3.5)).is_some());
    assert_eq!(in_the_open(dim(4.5)), None);
    for (metres, is_kept) in [(4.5, true), (5.5, false)] {
        let mut sight = Sight::holding(&dim(metres));
        sight.look(&Vision::default(), EYE, &[dim(metres)], 2.0, |_, _| true);
        assert_eq!(sight.focus().is_some(), is_kept);
    }
}

#[test]
fn a_target_within_touch_is_sensed_from_behind_in_the_dark() {
    assert!(
        in_the_open(Candidate {
            visibility: 0.0,
            ..at(1, 0.0, -0.8)
        })
        .is_some()
    );
}

#[test]
fn no_notice_time_sees_at_the_first_look() {
    let vision = Vision {
        notice_time: 0.0,
        ..Vision::default()
    };
    let changes = Sight::default().look(&vision, EYE, &[at(1, 0.0, 19.0)], 0.0, |_, _| true);
    assert_eq!(changes, [SightChange::Seen(1)]);
}

#[test]
fn memory_bridges_cover_without_tracking_the_target() {
    let mut sight = Sight::default();
    assert_eq!(
        watch(&mut sight, &[at(1, 0.0, 5.0)], 1.0, true),
        [SightChange::Seen(1)]
    );
    let moved = [at(1, 3.0, 9.0)];
    assert_eq!(watch(&mut sight, &moved, 0.9, false), []);
    assert_eq!(sight.focus().unwrap().position, vec3(0.0, 0.0, -5.0));
    assert_eq!(
        watch(&mut sight, &moved, 0.2, false),
        [SightChange::Lost(1)]
    );
    assert!(sight.contact(1).unwrap().awareness > 0.9);
    watch(&mut sight, &moved, 6.0, false);
    assert_eq!(sight, Sight::default());
}

#[test]
fn sight_is_lost_farther_out_than_it_is_gained() {
    let mut sight = Sight::default();
    watch(&mut sight, &[at(1, 0.0, 5.0)], 1.0, true);
    assert_eq!(watch(&mut sight, &[at(1, 0.0, 24.0)], 3.0, true), []);
    assert_eq!(
        watch(&mut sight, &[at(1, 0.0, 26.0)], 3.0, true),
        [SightChange::Lost(1)]
    );
}

#[test]
fn focus_moves_only_to_a_clearly_nearer_target() {
    let mut sight = Sight::default();
    let mut focus_with_rival_at = |ahead| {
        watch(
            &mut sight,
            &[at(1, 0.0, 10.0), at(2, 0.0, ahead)],
            2.0,
            true,
        );
        sight.focus().unwrap().id
    };
    assert_eq!(focus_with_rival_at(12.0), 1);
    assert_eq!(focus_with_rival_at(9.0), 1);
    assert_eq!(focus_with_rival_at(5.0), 2);
}

#[test]
fn a_target_that_stops_being_a_candidate_is_lost_at_once() {
    let mut sight = Sight::default();
    watch(&mut sight, &[at(1, 0.0, 5.0)], 1.0, true);
    assert_eq!(watch(&mut sight, &[], STEP, true), [SightChange::Lost(1)]);
    assert_eq!(sight.focus(), None);
}

#[test]
fn renaming_keeps_the_focus_and_drops_the_nameless() {
    let mut sight = Sight::default();
    watch(&mut sight, &[at(1, 0.0, 5.0), at(2, 0.0, 9.0)], 1.0, true);
    sight.rename(|id| (id == 1).then_some(7));
    assert_eq!((sight.focus().unwrap().id, sight.contacts().len()), (7, 1));
}

#[test]
fn a_glimpse_lasts_from_catching_the_eye_until_noticing_or_losing() {
    let (mut sight, far) = (Sight::default(), [at(1, 0.0, 19.0)]);
    let mut glimpse_after = |seconds, clear| {
        watch(&mut sight, &far, seconds, clear);
        sight.has_glimpse()
    };
    assert!(!glimpse_after(0.05, true));
    assert!(glimpse_after(0.4, true));
    assert!(!glimpse_after(0.05, false));
    assert!(glimpse_after(0.05, true));
    assert!(!glimpse_after(1.0, true));
}
