use prowl_tree::prelude::*;

use super::making::add;
use super::points::Query;
use super::subjects::{Subject, Targets, nothing_to_go_by, subjects};
use crate::hunting::{read_if_given, sense};
use crate::parts::Senses;

node! {
    /// A step of a `FindPosition`: adds a point for each member of a group, such as markers or pickups,
    /// whether or not the agent senses it.
    GroupPoints: Action, label "Points of {group}[ within {radius} m][ of {around}]", needs [Senses] {
        /// The group.
        group: Param<Text>,
        /// Members that are farther from `around` are left out.
        radius: Option<Param<f32>> => min(0.0).unit("m"),
        /// A node, a position, or an array of those. Left out, it is the agent.
        around: Option<Param<Targets>>,
        query: Query,
    }
}

impl GroupPoints {
    fn members(&self, cx: &mut Tick) -> Option<Vec<Subject>> {
        let (group, radius) = (cx.read(&self.group)?, read_if_given(cx, &self.radius)?);
        let centres = subjects(cx, &self.around, &None)?;
        let is_near = |member: &Subject| {
            radius.is_none_or(|radius| {
                centres
                    .iter()
                    .any(|centre| centre.feet.distance(member.feet) <= radius)
            })
        };
        let members = sense(cx, |senses| senses.members(Some(&group)))?.into_iter();
        let members = members.filter_map(|member| Subject::of(cx, Target::Node(member)));
        Some(members.filter(is_near).collect())
    }
}

impl Behaviour for GroupPoints {
    fn tick(&self, cx: &mut Tick) -> Status {
        match self.members(cx) {
            Some(members) => add(cx, self.query, members.into_iter().map(Into::into)),
            None => nothing_to_go_by(cx),
        }
    }
}
