//! Reading the shape of an `AnimationTree`.

use glam::Vec2;
use godot::classes::animation::LoopMode;
use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::animation_node_state_machine_transition::{AdvanceMode, SwitchMode};
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendSpace1D, AnimationNodeBlendSpace2D,
    AnimationNodeBlendTree, AnimationNodeStateMachine, AnimationTree,
};
use prowl_world::rig::graph::{Graph, Kind, Part, Step};

use super::{animation_in, timing};
use crate::engine::prelude::*;

/// Ends the reading of a tree that holds itself.
const MOST_PARTS: usize = 4096;

/// A node that is yet to be read.
struct Found {
    node: Gd<AnimationNode>,
    path: String,
    slot: String,
    /// The blend tree that it is in, that tree's path, and its name there.
    within: Option<(Gd<AnimationNodeBlendTree>, String, StringName)>,
}

pub fn read(tree: &Gd<AnimationTree>) -> Graph {
    let mut graph = Graph::default();
    let root = tree.get_tree_root().map(|root| Found {
        node: root.upcast(),
        path: "parameters/".into(),
        slot: String::new(),
        within: None,
    });
    let mut queue: std::collections::VecDeque<_> = root.map(|r| (r, None)).into_iter().collect();
    while let Some((found, feeds)) = queue.pop_front() {
        if graph.parts().len() == MOST_PARTS {
            break;
        }
        let (kind, inputs) = found.open(tree);
        let name = found.within.map(|(.., name)| name.to_string());
        let part = Part {
            path: found.path,
            slot: found.slot,
            name: name.unwrap_or_default(),
            kind,
        };
        let part = graph.add(part, feeds);
        let inputs = inputs.into_iter().enumerate();
        queue
            .extend(inputs.filter_map(|(input, found)| Some((found?, Some(Step { part, input })))));
    }
    graph
}

impl Found {
    /// What the node does, and what is connected to each of its inputs.
    fn open(&self, tree: &Gd<AnimationTree>) -> (Kind, Vec<Option<Self>>) {
        let space = |points: Vec<(Vec2, Option<Gd<AnimationNode>>)>| {
            let (points, nodes): (Vec<_>, Vec<_>) = points.into_iter().unzip();
            let nodes = nodes.into_iter().enumerate();
            let inputs = nodes.map(|(i, node)| Some(self.child(node?, &i.to_string(), "")));
            let parameter = "blend_position";
            (Kind::Blend { parameter, points }, inputs.collect())
        };
        match_class! { self.node.clone(),
            leaf @ AnimationNodeAnimation => (clip(tree, &leaf), Vec::new()),
            machine @ AnimationNodeStateMachine => self.machine(&machine),
            line @ AnimationNodeBlendSpace1D => space(
                (0..line.get_blend_point_count())
                    .map(|i| {
                        let at = Vec2::X * line.get_blend_point_position(i);
                        (at, line.get_blend_point_node(i).map(Gd::upcast))
                    })
                    .collect(),
            ),
            plane @ AnimationNodeBlendSpace2D => space(
                (0..plane.get_blend_point_count())
                    .map(|i| {
                        let at = plane.get_blend_point_position(i);
                        (Vec2::new(at.x, at.y), plane.get_blend_point_node(i).map(Gd::upcast))
                    })
                    .collect(),
            ),
            blend @ AnimationNodeBlendTree => {
                (Kind::Through, vec![connected(&blend, &self.path, &"output".into(), 0)])
            },
            other => (kind_of(&other), self.connections()),
        }
    }

    fn child(&self, node: Gd<AnimationNode>, name: &str, slot: &str) -> Self {
        Self {
            node,
            path: format!("{}{name}/", self.path),
            slot: slot.into(),
            within: None,
        }
    }

    fn connections(&self) -> Vec<Option<Self>> {
        let is_named = self.node.is_class("AnimationNodeTransition");
        let input = |input| {
            let (blend, path, name) = self.within.as_ref()?;
            let mut found = connected(blend, path, name, input)?;
            if is_named {
                found.slot = self.node.get_input_name(input).to_string();
            }
            Some(found)
        };
        (0..self.node.get_input_count()).map(input).collect()
    }

    fn machine(&self, machine: &Gd<AnimationNodeStateMachine>) -> (Kind, Vec<Option<Self>>) {
        let mut states: Vec<StringName> = machine.get_node_list().iter_shared().collect();
        states.retain(|state| *state != "Start" && *state != "End");
        let exits = |from: StringName| {
            (0..machine.get_transition_count())
                .filter(move |&i| machine.get_transition_from(i) == from)
                .filter_map(|i| Some((machine.get_transition(i)?, machine.get_transition_to(i))))
        };
        let place = |state: &StringName| states.iter().position(|other| other == state);
        let starts_itself =
            exits("Start".into()).any(|(exit, _)| exit.get_advance_mode() == AdvanceMode::AUTO);
        let first = exits("Start".into()).find_map(|(_, to)| place(&to));
        let mut opening = Vec::new();
        let mut next = first.or((!states.is_empty()).then_some(0));
        while let Some(state) = next.filter(|state| !opening.contains(state)) {
            opening.push(state);
            next = exits(states[state].clone()).find_map(|(exit, to)| {
                let is_certain = exit.get_advance_mode() == AdvanceMode::AUTO
                    && exit.get_switch_mode() == SwitchMode::AT_END
                    && exit.get_advance_condition().is_empty()
                    && exit.get_advance_expression().is_empty();
                place(&to).filter(|_| is_certain)
            });
        }
        let kind = Kind::Machine {
            opening,
            starts_itself,
            is_grouped: machine.get_state_machine_type() == StateMachineType::GROUPED,
        };
        let input = |state: &StringName| {
            let name = state.to_string();
            Some(self.child(machine.get_node(state)?, &name, &name))
        };
        (kind, states.iter().map(input).collect())
    }
}

/// The node that feeds an input of the node `name` in a blend tree.
fn connected(
    blend: &Gd<AnimationNodeBlendTree>,
    path: &str,
    name: &StringName,
    input: i32,
) -> Option<Found> {
    // The engine lists connections only as this stored property: to, input, from, and so on.
    let list: AnyArray = blend.get("node_connections").try_to().ok()?;
    let list: Vec<Variant> = list.iter_shared().collect();
    let connection = list.chunks_exact(3).find(|connection| {
        connection[0]
            .try_to::<StringName>()
            .is_ok_and(|to| to == *name)
            && connection[1].try_to::<i32>().is_ok_and(|own| own == input)
    })?;
    let from: StringName = connection[2].try_to().ok()?;
    Some(Found {
        node: blend.get_node(&from)?,
        path: format!("{path}{from}/"),
        slot: String::new(),
        within: Some((blend.clone(), path.into(), from)),
    })
}

fn kind_of(node: &Gd<AnimationNode>) -> Kind {
    let layer = |parameter, base| Kind::Layer { parameter, base };
    let blend = |amounts: &[f32]| Kind::Blend {
        parameter: "blend_amount",
        points: amounts.iter().map(|&amount| Vec2::X * amount).collect(),
    };
    match node.get_class().to_string().as_str() {
        "AnimationNodeOneShot" => Kind::OneShot,
        "AnimationNodeTransition" => Kind::Transition,
        "AnimationNodeTimeScale" => Kind::TimeScale,
        "AnimationNodeBlend2" if node.is_filter_enabled() => layer("blend_amount", 0),
        "AnimationNodeBlend2" => blend(&[0.0, 1.0]),
        "AnimationNodeBlend3" => blend(&[-1.0, 0.0, 1.0]),
        "AnimationNodeAdd2" => layer("add_amount", 0),
        "AnimationNodeAdd3" => layer("add_amount", 1),
        "AnimationNodeSub2" => layer("sub_amount", 0),
        _ => Kind::Through,
    }
}

fn clip(tree: &Gd<AnimationTree>, leaf: &Gd<AnimationNodeAnimation>) -> Kind {
    let animation = leaf.get_animation();
    let (seconds, loops) = if leaf.is_using_custom_timeline() {
        let loops = leaf.get_loop_mode() != LoopMode::NONE;
        (leaf.get_timeline_length(), loops)
    } else {
        animation_in(tree.upcast_ref(), &animation).map_or((0.0, true), |keys| timing(&keys))
    };
    Kind::Clip {
        animation: animation.to_string(),
        seconds,
        loops,
    }
}
