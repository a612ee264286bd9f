//! Mirroring a 2D body's sprites, unless the game does so itself.

use godot::classes::{AnimatedSprite2D, Polygon2D, Skeleton2D, Sprite2D};

use crate::engine::prelude::*;

/// Sprites under one part that are watched for the game's own flipping.
const WATCHED: usize = 3;

pub fn is_sprite(node: &Gd<Node>) -> bool {
    is::<Sprite2D>(node) || is::<AnimatedSprite2D>(node) || is::<Skeleton2D>(node)
}

/// The two ways in which a node can be mirrored: by `flip_h`, and by its scale.
type Handedness = [bool; 2];

fn handedness(node: &Gd<Node2D>) -> Handedness {
    let is_flipped = match_class! { node.clone(),
        sprite @ Sprite2D => sprite.is_flipped_h(),
        sprite @ AnimatedSprite2D => sprite.is_flipped_h(),
        _ => false,
    };
    [is_flipped, node.get_transform().determinant() < 0.0]
}

#[derive(Clone, Copy, PartialEq)]
enum Means {
    /// A sprite with nothing under it has `flip_h`.
    Property,
    Scale,
    /// It is under a part that is flipped, and is only watched.
    Carried,
}

struct Part {
    id: u64,
    means: Means,
    /// As the scene had it.
    own: Handedness,
}

impl Part {
    fn expected(&self, is_flipped: bool) -> Handedness {
        let turned = |means| is_flipped && self.means == means;
        [
            self.own[0] != turned(Means::Property),
            self.own[1] != turned(Means::Scale),
        ]
    }

    /// Moves it to the body's other side.
    fn turn(&self, is_flipped: bool) {
        let Some(mut node) = lookup::<Node2D>(self.id).filter(|_| self.means != Means::Carried)
        else {
            return;
        };
        let mirrored = |vector: Vector2| Vector2::new(-vector.x, vector.y);
        let (position, rotation, scale) =
            (node.get_position(), node.get_rotation(), node.get_scale());
        let (now, wanted) = (handedness(&node), self.expected(is_flipped));
        if position.x != 0.0 || rotation != 0.0 {
            node.set_position(mirrored(position));
            node.set_rotation(-rotation);
        }
        if self.means == Means::Scale {
            if now[1] != wanted[1] {
                node.set_scale(mirrored(scale));
            }
            return;
        }
        let offset = node.get("offset").try_to().unwrap_or_default();
        node.set("offset", &mirrored(offset).to_variant());
        node.set("flip_h", &wanted[0].to_variant());
    }
}

/// A body's sprites, which face right as they stand in the scene.
#[derive(Default)]
pub struct Flip {
    parts: Vec<Part>,
    is_flipped: bool,
    /// Whether the game has been seen to flip any.
    is_taken: bool,
    /// Whether to flip even then.
    insists: bool,
}

impl Flip {
    /// Finds what shows under `body`.
    pub fn survey(&mut self, body: &Gd<Node2D>) {
        let was_flipped = self.is_flipped;
        self.set(false);
        let known = std::mem::take(&mut self.parts);
        let shows = |node: &Gd<Node>| is_sprite(node) || is::<Polygon2D>(node);
        for child in body.get_children().iter_shared() {
            let Some(top) = child
                .as_a::<Node2D>()
                .filter(|top| !top.is_set_as_top_level())
            else {
                continue;
            };
            if !family(&child).any(|node| shows(&node)) {
                continue;
            }
            let is_plain = child.get_child_count() == 0 && child.get("centered").booleanize();
            let means = if is_plain {
                Means::Property
            } else {
                Means::Scale
            };
            let under = descendants(&child).filter(is_sprite).take(WATCHED);
            let under = under.filter_map(|node| Some((node.as_a::<Node2D>()?, Means::Carried)));
            self.parts.extend(
                [(top, means)]
                    .into_iter()
                    .chain(under)
                    .map(|(node, means)| Part {
                        id: id_of(&node),
                        means,
                        own: (known.iter().find(|part| part.id == id_of(&node)))
                            .map_or_else(|| handedness(&node), |part| part.own),
                    }),
            );
        }
        self.set(was_flipped);
    }

    /// Flips them, or flips them back.
    pub fn set(&mut self, is_flipped: bool) {
        if is_flipped != self.is_flipped && !self.is_games() {
            self.watch();
            self.apply(is_flipped && !self.is_games());
        }
    }

    /// Undoes the flip if the game has made its own. Call it on each frame.
    pub fn keep(&mut self, insists: bool) {
        self.insists = insists;
        if self.is_flipped {
            self.watch();
            self.apply(!self.is_games());
        }
    }

    fn is_games(&self) -> bool {
        self.is_taken && !self.insists
    }

    fn apply(&mut self, is_flipped: bool) {
        if std::mem::replace(&mut self.is_flipped, is_flipped) != is_flipped {
            self.parts.iter().for_each(|part| part.turn(is_flipped));
        }
    }

    fn watch(&mut self) {
        let is_changed = |part: &Part| {
            lookup(part.id).is_some_and(|node| handedness(&node) != part.expected(self.is_flipped))
        };
        self.is_taken |= !self.insists && self.parts.iter().any(is_changed);
    }
}
