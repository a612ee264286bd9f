//! Finding and playing a character's audio players.

use crate::engine::prelude::*;

/// The three audio players share `play` but no base class.
fn is_player(node: &Gd<Node>) -> bool {
    let is_of_kind = |kind| node.is_class(&format!("AudioStreamPlayer{kind}"));
    ["", "2D", "3D"].into_iter().any(is_of_kind)
}

/// The audio player under `root` called `name`, ignoring case and underscores.
pub fn find(root: &Gd<Node>, name: &str) -> Option<Gd<Node>> {
    let plain = |name: &str| name.replace(['_', ' '], "").to_lowercase();
    let wanted = plain(name);
    descendants(root)
        .filter(is_player)
        .find(|node| plain(&node.get_name().to_string()) == wanted)
}

/// Plays `node`. Gives whether it is an audio player.
pub fn play(mut node: Gd<Node>) -> bool {
    let is_player = is_player(&node);
    if is_player && node.is_inside_tree() {
        node.call("play", &[]);
    }
    is_player
}
