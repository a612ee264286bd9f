//! Joins each decorator's card to its child's, so that they are placed as one.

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

/// Cards on top of each other. Parents come before their children.
#[derive(Default)]
pub(super) struct Stack {
    pub cards: Vec<usize>,
    pub size: Vec2,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

pub(super) fn stack_up(cards: &[Card]) -> Vec<Stack> {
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
