//! Shared boards that a script has made and never added to the scene. Each is known by its first user.

use foldhash::HashSet;
use prowl_tree::save::SavedBoard;
use serde::{Deserialize, Serialize};

use crate::crowd::node::CrowdNode;
use crate::engine::prelude::*;
use crate::engine::saving::warn_of_losses;
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::blackboard::{Blackboard, board_of};
use crate::tree::scene_host::SceneHost;

#[derive(Serialize, Deserialize)]
pub(super) struct LooseBoard {
    /// The user's path, and how many parents up from its own board this one is.
    place: (String, usize),
    board: SavedBoard,
}

pub(super) fn save(root: &Gd<Node>) -> Vec<LooseBoard> {
    let saved = |(place, node): (_, Gd<Blackboard>)| {
        let board = SavedBoard::new(&*board_of(&node)?, &mut SceneHost(node_ref(root)));
        Some(LooseBoard { place, board })
    };
    under(root).into_iter().filter_map(saved).collect()
}

/// If their users' paths have changed, the boards go by their order, as long as there are as many.
pub(super) fn load(root: &Gd<Node>, saved: &[LooseBoard]) {
    if saved.is_empty() || !is_present(root) {
        return;
    }
    let live = under(root);
    let by_place = |one: &LooseBoard| live.iter().position(|(place, _)| *place == one.place);
    let claimed: HashSet<_> = saved.iter().filter_map(by_place).collect();
    let mut spare =
        (0..live.len()).filter(|index| !claimed.contains(index) && live.len() == saved.len());
    let mut losses = Vec::new();
    for one in saved {
        let node = by_place(one)
            .or_else(|| spare.next())
            .map(|index| &live[index].1);
        match node
            .filter(|node| node.is_instance_valid())
            .and_then(board_of)
        {
            Some(board) => losses.extend(one.board.restore(&board, &mut SceneHost(node_ref(root)))),
            None => losses.push(format!("the board that {} shared is gone", one.place.0)),
        }
    }
    if is_present(root) {
        warn_of_losses(root, losses);
    }
}

fn under(root: &Gd<Node>) -> Vec<((String, usize), Gd<Blackboard>)> {
    let board_in = |node: &Gd<Node>, name: &str| node.get(name).try_to::<Gd<Blackboard>>().ok();
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    for user in family(root) {
        let is_tree = is::<BehaviourTree>(&user);
        let own = match user.as_a::<BehaviourTree>() {
            Some(tree) => tree.bind().known_blackboard(),
            None if CrowdNode::of(&user).is_some() => board_in(&user, "blackboard"),
            None => user.as_a(),
        };
        let parent_of = |board: &Gd<Blackboard>| board_in(&board.clone().upcast(), "parent_board");
        for (depth, board) in std::iter::successors(own, parent_of).enumerate() {
            // A tree saves its own board.
            if is_tree && depth == 0 {
                continue;
            }
            if !seen.insert(id_of(&board)) {
                break;
            }
            if !board.is_inside_tree() {
                found.push(((root.get_path_to(&user).to_string(), depth), board));
            }
        }
    }
    found
}
