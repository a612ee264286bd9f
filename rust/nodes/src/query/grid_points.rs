use prowl_tree::prelude::*;
use prowl_world::query::grid;

use super::making::lay_out;
use super::points::Query;
use super::subjects::{Targets, nothing_to_go_by, subjects};

node! {
    /// A step of a `FindPosition`: adds points on the ground in a grid. Those that fall just inside a
    /// wall are moved out, to stand beside it.
    GridPoints: Action, label "Points on a grid within {radius} m[ of {around}]" {
        /// A node, a position, or an array of those. Left out, it is the agent.
        around: Option<Param<Targets>>,
        /// How far the grid reaches.
        radius: Param<f32> => default("8.0").min(0.0).unit("m"),
        /// Between points.
        spacing: Param<f32> => default("1.5").min(0.01).unit("m"),
        query: Query,
    }
}

impl Behaviour for GridPoints {
    fn tick(&self, cx: &mut Tick) -> Status {
        let sizes = cx.read(&self.radius).zip(cx.read(&self.spacing));
        let Some((centres, (radius, spacing))) = subjects(cx, &self.around, &None).zip(sizes)
        else {
            return nothing_to_go_by(cx);
        };
        let grids = centres
            .iter()
            .map(|centre| (centre.feet, grid(radius, spacing)));
        lay_out(cx, self.query, grids)
    }
}
