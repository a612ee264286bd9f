use std::f64::consts::{PI, TAU};

use glam::Quat;
use prowl_tree::prelude::*;

use crate::parts::{Body, Ground};

node! {
    /// Turns the agent to one side, to the other and back, so that its eyes sweep the room. Seen from the
    /// side, it looks behind it for the middle half of the time.
    LookAround: Action, label "Look around for {seconds} s", needs [Body] {
        /// How long the sweep takes.
        seconds: Param<f64> => default("3.0").min(0.0).unit("s"),
        /// How far it turns to each side.
        angle: f64 => default("90.0").min(0.0).unit("°"),
        ahead: Scratch,
        ends_at: Local<f64>,
    }
}

impl Behaviour for LookAround {
    fn enter(&self, cx: &mut Tick) {
        let ahead = cx.part::<dyn Body>().map(|body| body.forward());
        cx.keep(self.ahead, ahead.map(Value::from).unwrap_or_default());
        cx.start_timer(self.ends_at, &self.seconds);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(ahead) = cx.kept::<Vec3>(self.ahead) else {
            return cx.lacks::<dyn Body>();
        };
        if cx.has_expired(self.ends_at) {
            return Status::Success;
        }
        let share_left = (cx.get(self.ends_at) - cx.now()) / cx.read(&self.seconds).unwrap_or(0.0);
        let is_side_on = cx
            .part::<dyn Ground>()
            .is_some_and(|ground| ground.platforms().is_some());
        let turn = match is_side_on {
            true => PI * f64::from(self.angle > 0.0 && (0.25..0.75).contains(&share_left)),
            false => self.angle.to_radians() * (share_left * TAU).sin(),
        } as f32;
        if let Some(body) = cx.part::<dyn Body>().filter(|_| turn.is_finite()) {
            let point = body.position() + Quat::from_rotation_y(turn) * ahead;
            body.face(point);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        if let Some(body) = cx.part::<dyn Body>() {
            body.stop_facing();
        }
    }
}

#[cfg(test)]
mod tests {
    use prowl_tree::prelude::*;

    use super::super::test_host::agent;

    #[test]
    fn faces_both_sides_and_then_lets_go() {
        let mut agent = agent("LookAround(seconds: 4)");
        let faced = [(); 5].map(|()| {
            agent.step(1.0);
            agent.host.facing.map(Vec3::round)
        });
        assert_eq!(
            faced,
            [
                Some(Vec3::NEG_Z),
                Some(Vec3::X),
                Some(Vec3::NEG_Z),
                Some(Vec3::NEG_X),
                None
            ]
        );
        assert_eq!(agent.status, Status::Success);
    }
}
