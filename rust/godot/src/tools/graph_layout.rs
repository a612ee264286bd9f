//! The core's layout, for the graph control in `addons/prowl/ui`.

use godot::prelude::*;
use prowl_tools::draw::{Card, Style, arrange};

/// Places the nodes of a tree for Prowl's graph views. It is not meant for games to call.
#[derive(GodotClass)]
#[class(no_init, tool)]
struct ProwlGraphLayout;

#[godot_api]
impl ProwlGraphLayout {
    /// A rectangle for each of `sizes`. `parents` holds earlier indices, or -1. A node with 1 in
    /// `stacks` sits on its only child. `gaps` is the pixels between levels, then between siblings.
    #[func]
    fn arrange(
        parents: PackedInt32Array,
        sizes: PackedVector2Array,
        stacks: PackedByteArray,
        gaps: Vector2,
        top_down: bool,
    ) -> Array<Rect2> {
        let card = |(index, size): (usize, &Vector2)| Card {
            parent: parents.get(index).and_then(|parent| parent.try_into().ok()),
            size: glam::Vec2::new(size.x, size.y),
            stacks: stacks.get(index) == Some(1),
        };
        let cards: Vec<_> = sizes.as_slice().iter().enumerate().map(card).collect();
        let style = Style {
            is_top_down: top_down,
            level_gap: gaps.x,
            sibling_gap: gaps.y,
        };
        arrange(&cards, style)
            .into_iter()
            .map(|at| Rect2::from_components(at.position.x, at.position.y, at.size.x, at.size.y))
            .collect()
    }
}
