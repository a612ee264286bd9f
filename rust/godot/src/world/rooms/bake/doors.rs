//! What a bake puts in a doorway: an archway, a scene, or a `Door` that works the game's own.

use godot::classes::{PackedScene, StaticBody2D, StaticBody3D};
use prowl_world::rooms::Doorway;

use crate::engine::prelude::*;
use crate::world::rooms::door::{ANIMATED, ARCHWAY};
use crate::world::rooms::{Door, Door2D, DoorControls, GraphNode};

/// Metres from a doorway's edge within which a door's origin lies, be that its hinge or its middle.
const BESIDE: f32 = 0.6;
/// Metres in the width of the widest leaf. A wider body is the wall round it.
const WIDEST_LEAF: f32 = 3.0;

#[derive(Default)]
pub(super) struct Doors {
    scene: Option<Gd<PackedScene>>,
    own: Vec<(Spatial, Gd<DoorControls>)>,
}

impl Doors {
    pub fn of(graph: &GraphNode, level: &Gd<Node>) -> Self {
        let path_of = |controls: Gd<DoorControls>| {
            Some((controls.clone().bind().scene.as_ref()?.get_path(), controls))
        };
        let kinds: Vec<_> = graph
            .bind()
            .bake_own_doors
            .iter_shared()
            .flatten()
            .filter_map(path_of)
            .collect();
        let with_controls = |node: Spatial| {
            let path = Some(node.node().get_scene_file_path()).filter(|path| !path.is_empty())?;
            Some((node, kinds.iter().find(|kind| kind.0 == path)?.1.clone()))
        };
        let own = (!kinds.is_empty()).then(|| {
            descendants(level)
                .filter_map(|node| Spatial::of(&node))
                .filter_map(with_controls)
                .collect()
        });
        Self {
            scene: graph.bind().bake_door_scene.clone(),
            own: own.unwrap_or_default(),
        }
    }

    /// The fixed bodies and shapes of the game's own doors, which are no walls.
    pub fn leaves(&self) -> Vec<Gd<Node>> {
        let is_leaf = |node: &Gd<Node>| {
            let is_body = is::<StaticBody3D>(node) || is::<StaticBody2D>(node);
            match Spatial::of(node).filter(|_| is_body) {
                Some(body) => body
                    .bulk()
                    .is_none_or(|bulk| bulk.radius * 2.0 <= WIDEST_LEAF),
                None => node.is_class("VisualInstance3D"),
            }
        };
        self.own
            .iter()
            .flat_map(|(door, _)| family(&door.node()))
            .filter(is_leaf)
            .collect()
    }

    /// `motion` takes a node to where it was when the level was read.
    fn own_in(
        &self,
        doorway: &Doorway,
        motion: Transform3D,
    ) -> Option<&(Spatial, Gd<DoorControls>)> {
        let offset = |door: &Spatial| to_core(motion * to_godot(door.origin())) - doorway.centre;
        let gap = |door: &Spatial| offset(door).with_y(0.0).length();
        let is_there = |door: &Spatial| {
            gap(door) <= doorway.width / 2.0 + BESIDE
                && (-BESIDE..doorway.height).contains(&offset(door).y)
        };
        self.own
            .iter()
            .filter(|own| is_there(&own.0))
            .min_by(|a, b| gap(&a.0).total_cmp(&gap(&b.0)))
    }

    pub fn new_node(
        &self,
        doorway: &Doorway,
        motion: Transform3D,
        dimension: Dimension,
    ) -> Gd<Node> {
        let scene = self
            .scene
            .as_ref()
            .filter(|_| self.own_in(doorway, motion).is_none());
        scene
            .and_then(|scene| scene.instantiate())
            .unwrap_or_else(|| {
                let mut archway: Gd<Node> = match dimension {
                    Dimension::Two => Door2D::new_alloc().upcast(),
                    Dimension::Three => Door::new_alloc().upcast(),
                };
                archway.set("kind", &ARCHWAY.to_variant());
                archway
            })
    }

    /// The properties by which a `Door` under `parent` adopts the game's door in `doorway`.
    pub fn adoption(
        &self,
        doorway: &Doorway,
        motion: Transform3D,
        parent: &Gd<Node>,
    ) -> Vec<(String, Variant)> {
        let properties = self.own_in(doorway, motion).map(|(door, controls)| {
            let path = NodePath::from(&format!("../{}", parent.get_path_to(&door.node())));
            [
                ("kind", ANIMATED.to_variant()),
                ("close_after", 0.0.to_variant()),
                ("adopted", path.to_variant()),
                ("controls", controls.to_variant()),
            ]
        });
        properties
            .into_iter()
            .flatten()
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }
}
