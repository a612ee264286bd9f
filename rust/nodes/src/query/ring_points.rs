use prowl_tree::prelude::*;
use prowl_world::query::Ring;

use super::making::lay_out;
use super::points::Query;
use super::subjects::{Targets, ahead_of, nothing_to_go_by, subjects};
use crate::hunting::read_if_given;

node! {
    /// A step of a `FindPosition`: adds points on the ground in a circle, a band of circles, or an arc of those.
    RingPoints: Action, label "Points on a ring of {radius} m[ round {around}]" {
        /// A node, a position, or an array of those. Left out, it is the agent.
        around: Option<Param<Targets>>,
        /// Of the outermost circle.
        radius: Param<f32> => default("8.0").min(0.0).unit("m"),
        /// More circles are added inside it, down to this radius.
        inner_radius: Option<Param<f32>> => min(0.0).unit("m"),
        /// Between points, and between circles.
        spacing: Param<f32> => default("1.5").min(0.01).unit("m"),
        /// How much of each circle is used.
        arc: Param<f32> => default("360.0").min(0.0).max(360.0).unit("°"),
        /// A node or a position that the arc is centred on. Left out, it is the way that `around` faces.
        towards: Option<Param<Vec3>>,
        query: Query,
    }
}

impl RingPoints {
    fn make(&self, cx: &mut Tick) -> Option<Status> {
        let (radius, towards) = (
            cx.read(&self.radius)?.max(0.0),
            read_if_given(cx, &self.towards)?,
        );
        let ring = Ring {
            radius,
            inner_radius: read_if_given(cx, &self.inner_radius)?.unwrap_or(radius),
            spacing: cx.read(&self.spacing)?,
            arc: cx.read(&self.arc)?.to_radians(),
            heading: glam::Vec2::NEG_Y,
        };
        let is_whole = cx.read(&self.arc)? >= 360.0;
        let mut rings = Vec::new();
        for centre in subjects(cx, &self.around, &None)? {
            let heading = if is_whole {
                Some(ring.heading)
            } else {
                ahead_of(cx, &centre, towards)
            };
            let Some(heading) = heading else {
                return Some(cx.fault("a position faces no way; give `towards`"));
            };
            rings.push((centre.feet, Ring { heading, ..ring }.points()));
        }
        Some(lay_out(cx, self.query, rings))
    }
}

impl Behaviour for RingPoints {
    fn tick(&self, cx: &mut Tick) -> Status {
        self.make(cx).unwrap_or_else(|| nothing_to_go_by(cx))
    }
}
