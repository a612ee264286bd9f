use prowl_tree::prelude::*;
use prowl_world::query::Criterion;

use super::judging::{Judge, Measure};
use super::points::Query;
use super::subjects::{Subject, Targets, nothing_to_go_by, subjects};
use crate::parts::Scouting;

node! {
    /// A step of a `FindPosition`: judges each point by whether someone who stood there would be in plain
    /// view of something, or wholly hidden from it. Characters block no line.
    BySight: Action, label "By sight: {want}[ from {from}][ from {group}]", needs [Scouting] {
        /// Who looks. A node, a position, or an array of those. With neither this nor `group`, it is the agent.
        from: Option<Param<Targets>>,
        /// A group whose members look too, whether or not the agent senses them.
        group: Option<Text>,
        /// `Hidden` is cover, and `Visible` is a line of fire.
        want: Want => default("Hidden"),
        /// Whether that must be so for `All` of several, or for `Any`.
        of: Quantity => default("All"),
        /// Whether the other points are dropped. If not, they only score less.
        required: bool => default("true"),
        /// What it adds to the score of a point that is as wanted, unless it is `required`.
        weight: Param<f32> => default("1.0"),
        /// How far above each point the line ends. Lower it for one who crouches.
        height: Param<f32> => default("1.4").unit("m"),
        /// How far above the feet of whoever looks it starts.
        eye_height: Param<f32> => default("1.5").unit("m"),
        /// The breadth of one who stands there. Both edges are tried as well as the middle, unless it is 0.
        width: Param<f32> => default("0.6").min(0.0).unit("m"),
        /// The physics layers that block a line, as a mask. Left out, they are those of the agent's eyes.
        layers: Option<i64> => min(0.0).max(4294967295.0),
        query: Query,
        next: Local<usize>,
    }
}

choice!(Want { Hidden, Visible });
choice!(Quantity { All, Any });

impl Behaviour for BySight {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.next, 0);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.part::<dyn Scouting>().is_none() {
            return cx.lacks::<dyn Scouting>();
        }
        let heights = cx.read(&self.height).zip(cx.read(&self.eye_height));
        let Some((subjects, (height, eye_height))) =
            subjects(cx, &self.from, &self.group).zip(heights)
        else {
            return nothing_to_go_by(cx);
        };
        let judge = Judge {
            query: self.query,
            next: self.next,
            criterion: cx
                .read(&self.weight)
                .map(|weight| Criterion::whether(self.required, weight)),
        };
        let width = cx.read(&self.width).unwrap_or(0.0);
        let edges: &[f32] = if width > 0.0 {
            &[0.0, 0.5, -0.5]
        } else {
            &[0.0]
        };
        let layers = self.layers.map(|layers| layers as u32);
        judge.run(
            cx,
            (subjects.len() * edges.len()) as i64,
            |cx, candidate| {
                let Some(level) = cx.part::<dyn Scouting>() else {
                    return Measure::Lacking;
                };
                let is_as_wanted = |subject: &Subject| {
                    let (eye, middle) = (
                        subject.feet + Vec3::Y * eye_height,
                        candidate.position + Vec3::Y * height,
                    );
                    let side = (middle - eye).cross(Vec3::Y).normalize_or_zero() * width;
                    // What a point stands for does not hide it.
                    let ignored = candidate.node.map(NodeRef).or(subject.node);
                    let is_clear = |edge: &f32| {
                        level.is_line_clear(eye, middle + side * *edge, layers, ignored)
                    };
                    edges
                        .iter()
                        .all(|edge| is_clear(edge) == (self.want == Want::Visible))
                };
                Measure::Is(f32::from(match self.of {
                    Quantity::All => subjects.iter().all(is_as_wanted),
                    Quantity::Any => subjects.iter().any(is_as_wanted),
                }))
            },
        )
    }
}
