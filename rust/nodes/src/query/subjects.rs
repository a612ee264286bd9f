//! What a step measures from: the agent, a node, a position, or several.

use glam::{Vec2, Vec3Swizzles};
use prowl_tree::prelude::*;
use prowl_tree::runtime::ParamType;
use prowl_world::query::Candidate;

use crate::hunting::reach::bulk_of;
use crate::hunting::sense;
use crate::parts::{Body, Scouting};

/// A node, a position, or an array of those.
#[derive(Clone, Debug)]
pub(super) struct Targets(pub Vec<Target>);

impl ParamType for Targets {
    const TYPES: &'static [ValueType] = &[
        ValueType::Node,
        ValueType::Vector3,
        ValueType::Vector2,
        ValueType::Array,
    ];

    fn from_value(value: Value, cx: &mut Look<'_>) -> Option<Self> {
        Some(Self(match value.into_plain() {
            Value::Array(items) => items
                .iter()
                .filter_map(|item| Target::from_value(item.clone(), cx))
                .collect(),
            one => vec![Target::from_value(one, cx)?],
        }))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub feet: Vec3,
    pub node: Option<NodeRef>,
}

impl Subject {
    pub fn of(cx: &mut Look, target: Target) -> Option<Self> {
        let (feet, node) = match target {
            Target::Node(node) => (bulk_of(cx, node)?.feet, Some(node)),
            Target::Point(point) => (cx.locate(point), None),
        };
        Some(Self { feet, node })
    }

    pub fn agent(cx: &mut Look) -> Option<Self> {
        let agent = cx.host().agent();
        agent
            .and_then(|agent| Self::of(cx, Target::Node(agent)))
            .or_else(|| {
                let feet = cx.part::<dyn Body>()?.position();
                Some(Self { feet, node: agent })
            })
    }
}

/// Those of `given` and the members of `group` or, with neither, the agent. `None` if a key is unset.
pub(super) fn subjects(
    cx: &mut Look,
    given: &Option<Param<Targets>>,
    group: &Option<Text>,
) -> Option<Vec<Subject>> {
    let mut targets = match (given, group) {
        (None, None) => return Some(vec![Subject::agent(cx)?]),
        (None, Some(_)) => Vec::new(),
        (Some(given), _) => cx.read(given)?.0,
    };
    if let Some(group) = group {
        let members = sense(cx, |senses| senses.members(Some(group)))?;
        targets.extend(members.into_iter().map(Target::Node));
    }
    Some(
        targets
            .into_iter()
            .filter_map(|target| Subject::of(cx, target))
            .collect(),
    )
}

pub(super) fn nothing_to_go_by(cx: &mut Look) -> Status {
    cx.fail_because(|_| "a key that it reads is unset".to_owned())
}

/// The level direction from `subject` to `towards` or, with none, the way that it faces.
pub(super) fn ahead_of(cx: &mut Look, subject: &Subject, towards: Option<Vec3>) -> Option<Vec2> {
    let way = match towards {
        Some(towards) => towards - subject.feet,
        None if subject.node == cx.host().agent() => cx.part::<dyn Body>()?.forward(),
        None => cx.part::<dyn Scouting>()?.forward_of(subject.node?)?,
    };
    Some(way.xz().normalize_or(Vec2::NEG_Y))
}

impl From<Subject> for Candidate {
    fn from(subject: Subject) -> Self {
        Self {
            node: subject.node.map(|node| node.0),
            ..Self::at(subject.feet)
        }
    }
}
