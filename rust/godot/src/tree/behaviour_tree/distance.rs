//! Slows the trees that are far from every player, for those that ask for it.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::BehaviourTree;
use crate::engine::prelude::*;

/// Steps in which every tree's distance is measured once.
const STEPS_FOR_ALL: usize = 15;

#[derive(Default)]
struct Queue(VecDeque<NodeRef>);

/// Measures `tree` from now on, until it leaves the scene tree or no longer asks.
pub fn follow(tree: NodeRef) {
    global::<Queue>().borrow_mut().0.push_front(tree);
}

pub(super) fn measure_some() {
    let (queue, mut players) = (global::<Queue>(), Players::default());
    let count = queue.borrow().0.len().div_ceil(STEPS_FOR_ALL);
    for _ in 0..count {
        let Some(id) = queue.borrow_mut().0.pop_front() else {
            return;
        };
        let Some(mut tree) = lookup::<BehaviourTree>(id) else {
            continue;
        };
        let agent = super::runner_of(id).and_then(|runner| lookup::<Node>(runner.agent()?));
        if tree
            .bind_mut()
            .measure(|group| agent.and_then(|agent| players.nearest(&agent, group)))
        {
            queue.borrow_mut().0.push_back(id);
        }
    }
}

/// The members of each group that was asked for in this step, with their worlds.
#[derive(Default)]
struct Players(HashMap<StringName, Vec<Location>>);

/// A world, and a position in it.
type Location = (Option<InstanceId>, Vec3);

impl Players {
    fn nearest(&mut self, agent: &Gd<Node>, group: &StringName) -> Option<f32> {
        let (world, position) = locate(agent)?;
        let players = self.0.entry(group.clone()).or_insert_with(|| {
            let members = agent.get_tree().get_nodes_in_group(group);
            let located = members.iter_shared().filter_map(|member| locate(&member));
            located.collect()
        });
        players
            .iter()
            .filter(|(other, _)| *other == world)
            .map(|(_, at)| at.distance(position))
            .min_by(f32::total_cmp)
    }
}

fn locate(node: &Gd<Node>) -> Option<Location> {
    let position = global_position(node.clone())?;
    Some((world_id(node), position))
}
