//! Where each node of a tree is drawn. Files hold no positions.
//!
//! Branches are packed as closely as their outlines allow, and a parent is centred on its children.

use glam::Vec2;

/// A node to be placed. Parents come before their children.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// Its parent's index. A card whose parent does not come before it is a root.
    pub parent: Option<usize>,
    /// The room that it needs, in pixels.
    pub size: Vec2,
    /// Whether it sits directly on top of its child, if it has just one.
    pub stacks: bool,
}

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

/// Cards on top of each other, placed as one. Depth runs from parent to child, and breadth across.
#[derive(Default)]
struct Stack {
    cards: Vec<usize>,
    size: Vec2,
    parent: Option<usize>,
    children: Vec<usize>,
    depth: f32,
    /// Where its lines meet it: at first from its parent's, and in the end from the origin.
    breadth: f32,
}

/// How far a branch reaches to each side, up to the depth `end`.
#[derive(Clone, Copy)]
struct Band {
    end: f32,
    low: f32,
    high: f32,
}

/// Places every card. None overlap.
pub fn arrange(cards: &[Card], style: Style) -> Vec<Placed> {
    let mut stacks = stack_up(cards);
    // A stack's length in depth, and its reach to each side of its lines.
    let extent = |stack: &Stack| match (style.is_top_down, stack.cards.last()) {
        (false, Some(&last)) => {
            let below = cards[last].size.y / 2.0;
            (stack.size.x, below - stack.size.y, below)
        }
        _ => (stack.size.y, -stack.size.x / 2.0, stack.size.x / 2.0),
    };
    for index in 0..stacks.len() {
        if let Some(parent) = stacks[index].parent.map(|parent| &stacks[parent]) {
            stacks[index].depth = parent.depth + extent(parent).0 + style.level_gap;
        }
    }

    let mut outlines: Vec<Vec<Band>> = vec![Vec::new(); stacks.len()];
    for index in (0..stacks.len()).rev() {
        let children = std::mem::take(&mut stacks[index].children);
        let (below, spread) = pack(&children, &mut stacks, &mut outlines, style.sibling_gap);
        let (length, low, high) = extent(&stacks[index]);
        let end = stacks[index].depth + length + style.level_gap / 4.0;
        outlines[index].push(Band { end, low, high });
        if !children.is_empty() {
            let lines = Band {
                end: end + style.level_gap * 0.75,
                low: low.min(-spread),
                high: high.max(spread),
            };
            outlines[index].push(lines);
            outlines[index].extend(below);
        }
    }
    let roots: Vec<_> = (0..stacks.len())
        .filter(|&index| stacks[index].parent.is_none())
        .collect();
    pack(&roots, &mut stacks, &mut outlines, style.sibling_gap);

    let mut placed = vec![Placed::default(); cards.len()];
    for index in 0..stacks.len() {
        stacks[index].breadth += stacks[index].parent.map_or(0.0, |at| stacks[at].breadth);
        let stack = &stacks[index];
        let mut position = Vec2::new(stack.depth, stack.breadth + extent(stack).1);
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

fn stack_up(cards: &[Card]) -> Vec<Stack> {
    let parent_of = |index: usize| cards[index].parent.filter(|&parent| parent < index);
    let mut child_counts = vec![0_usize; cards.len()];
    (0..cards.len())
        .filter_map(parent_of)
        .for_each(|parent| child_counts[parent] += 1);
    let mut stacks: Vec<Stack> = Vec::new();
    let mut stack_of: Vec<usize> = Vec::with_capacity(cards.len());
    for (index, card) in cards.iter().enumerate() {
        let at = match parent_of(index) {
            Some(parent) if cards[parent].stacks && child_counts[parent] == 1 => stack_of[parent],
            parent => {
                let (at, parent) = (stacks.len(), parent.map(|parent| stack_of[parent]));
                if let Some(parent) = parent {
                    stacks[parent].children.push(at);
                }
                stacks.push(Stack {
                    parent,
                    ..Stack::default()
                });
                at
            }
        };
        let stack = &mut stacks[at];
        stack.cards.push(index);
        stack.size = Vec2::new(stack.size.x.max(card.size.x), stack.size.y + card.size.y);
        stack_of.push(at);
    }
    stacks
}

/// Sets siblings side by side about 0. Gives their joint outline, and how far out the last one is.
fn pack(
    siblings: &[usize],
    stacks: &mut [Stack],
    outlines: &mut [Vec<Band>],
    gap: f32,
) -> (Vec<Band>, f32) {
    let (mut joint, mut offset) = (Vec::new(), 0.0);
    for &sibling in siblings {
        let mut outline = std::mem::take(&mut outlines[sibling]);
        offset = side_by_side(&joint, &outline)
            .filter_map(|(_, before, after)| Some(before?.high + gap - after?.low))
            .fold(0.0, f32::max);
        stacks[sibling].breadth = offset;
        shift(&mut outline, offset);
        joint = side_by_side(&joint, &outline)
            .filter_map(|(end, before, after)| {
                let (low, high) = (before.or(after)?.low, after.or(before)?.high);
                Some(Band { end, low, high })
            })
            .collect();
    }
    let spread = offset / 2.0;
    for &sibling in siblings {
        stacks[sibling].breadth -= spread;
    }
    shift(&mut joint, -spread);
    (joint, spread)
}

fn shift(outline: &mut [Band], by: f32) {
    for band in outline {
        band.low += by;
        band.high += by;
    }
}

/// Walks down two outlines that start at one depth. Gives each stretch's end, and each outline's band there.
fn side_by_side<'a>(
    mut first: &'a [Band],
    mut second: &'a [Band],
) -> impl Iterator<Item = (f32, Option<&'a Band>, Option<&'a Band>)> {
    std::iter::from_fn(move || {
        let bands = (first.first(), second.first());
        let ends = bands.0.into_iter().chain(bands.1).map(|band| band.end);
        let end = ends.min_by(f32::total_cmp)?;
        for outline in [&mut first, &mut second] {
            if outline
                .first()
                .is_some_and(|band| band.end.total_cmp(&end).is_le())
            {
                *outline = &outline[1..];
            }
        }
        Some((end, bands.0, bands.1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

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
