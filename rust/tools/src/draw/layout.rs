//! Where each node of a tree is drawn. Files hold no positions.
//!
//! Depth runs from parent to child, and breadth across. A parent is centred on its children.

use glam::Vec2;

use super::contour::{Band, pack};
use super::stack::{Card, Stack, stack_up};

/// How a tree is spread out.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Children go below their parent, not to its right.
    pub is_top_down: bool,
    /// Pixels between a parent and its children.
    pub level_gap: f32,
    /// The least pixels between branches.
    pub sibling_gap: f32,
}

/// A card's rectangle. The cards of a stack all get the width of the widest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placed {
    /// Its top left corner.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

/// Places every card. None overlap.
pub fn arrange(cards: &[Card], style: Style) -> Vec<Placed> {
    let stacks = stack_up(cards);
    // A stack's length in depth, and its reach to each side of its lines.
    let extent = |stack: &Stack| match (style.is_top_down, stack.cards.last()) {
        (false, Some(&last)) => {
            let below = cards[last].size.y / 2.0;
            (stack.size.x, below - stack.size.y, below)
        }
        _ => (stack.size.y, -stack.size.x / 2.0, stack.size.x / 2.0),
    };
    let mut depths = vec![0.0; stacks.len()];
    for (index, stack) in stacks.iter().enumerate() {
        if let Some(parent) = stack.parent {
            depths[index] = depths[parent] + extent(&stacks[parent]).0 + style.level_gap;
        }
    }

    // Where each stack's lines meet it: at first from its parent's, and in the end from the origin.
    let mut breadths = vec![0.0; stacks.len()];
    let mut contours = vec![Vec::new(); stacks.len()];
    for (index, stack) in stacks.iter().enumerate().rev() {
        let below = pack(
            &stack.children,
            &mut contours,
            &mut breadths,
            style.sibling_gap,
        );
        let (length, low, high) = extent(stack);
        let end = depths[index] + length + style.level_gap / 4.0;
        contours[index].push(Band { end, low, high });
        if let Some(&last) = stack.children.last() {
            let lines = Band {
                end: end + style.level_gap * 0.75,
                low: low.min(-breadths[last]),
                high: high.max(breadths[last]),
            };
            contours[index].push(lines);
            contours[index].extend(below);
        }
    }
    let roots: Vec<_> = (0..stacks.len())
        .filter(|&index| stacks[index].parent.is_none())
        .collect();
    pack(&roots, &mut contours, &mut breadths, style.sibling_gap);

    let mut placed = vec![Placed::default(); cards.len()];
    for (index, stack) in stacks.iter().enumerate() {
        breadths[index] += stack.parent.map_or(0.0, |parent| breadths[parent]);
        let mut position = Vec2::new(depths[index], breadths[index] + extent(stack).1);
        if style.is_top_down {
            position = Vec2::new(position.y, position.x);
        }
        for &card in &stack.cards {
            let size = Vec2::new(stack.size.x, cards[card].size.y);
            placed[card] = Placed { position, size };
            position.y += size.y;
        }
    }
    placed
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const ACROSS: Style = Style {
        is_top_down: false,
        level_gap: 40.0,
        sibling_gap: 10.0,
    };

    fn card(parent: Option<usize>, width: f32, stacks: bool) -> Card {
        let size = Vec2::new(width, 20.0);
        Card {
            parent,
            size,
            stacks,
        }
    }

    #[test]
    fn a_parent_is_centred_and_a_decorator_sits_on_its_child() {
        let cards = [
            card(None, 100.0, false),
            card(Some(0), 50.0, false),
            card(Some(0), 80.0, true),
            card(Some(2), 60.0, false),
        ];
        let placed = arrange(&cards, ACROSS);
        let corners: Vec<_> = placed.iter().map(|at| at.position.to_array()).collect();
        assert_eq!(
            corners,
            [[0.0, -10.0], [140.0, -35.0], [140.0, -5.0], [140.0, 15.0]]
        );
        assert_eq!(placed[3].size.x, 80.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn cards_never_overlap_and_siblings_keep_their_order(
            shape in prop::collection::vec((0..6_usize, 20..300_u16, any::<bool>()), 1..80),
            is_top_down: bool,
        ) {
            let cards: Vec<_> = shape.iter().enumerate()
                .map(|(index, &(back, width, stacks))| card(index.checked_sub(1 + back), width.into(), stacks))
                .collect();
            let placed = arrange(&cards, Style { is_top_down, ..ACROSS });
            let across = usize::from(!is_top_down);
            for (later, b) in placed.iter().enumerate() {
                for (earlier, a) in placed[..later].iter().enumerate() {
                    let shared = (a.position + a.size).min(b.position + b.size) - a.position.max(b.position);
                    prop_assert!(shared.min_element() < 0.01, "{earlier} and {later} overlap");
                    if cards[earlier].parent == cards[later].parent {
                        prop_assert!(a.position[across] < b.position[across]);
                    }
                }
            }
        }
    }
}
