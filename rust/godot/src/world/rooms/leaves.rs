//! The moving parts of a door.

use glam::Vec2;
use godot::classes::{
    AnimationPlayer, CollisionPolygon2D, CollisionShape2D, CollisionShape3D, CsgShape3D,
};
use prowl_world::bulk::Bulk;
use prowl_world::rooms::{Swing, angle_clear_of};

use super::bodies::{agents_near, bulk_of_agent, is_body_in_box};
use super::door::{ANIMATED, HINGED, SLIDING};
use super::placing::{door_axes, global_of, lifted, local_of, place};
use crate::engine::prelude::*;

/// Metres from an open leaf within which an agent finds it yielding.
const BERTH: f32 = 0.7;
/// Metres beyond a door's width within which an agent's origin may be, if it is that near a leaf.
const SURROUNDINGS: f32 = 4.0;
/// Metres that a leaf keeps from the body that pushes it.
const CLEARANCE: f32 = 0.05;
/// Radians a second at which a leaf that was pushed aside comes back.
const SPRING: f32 = 3.0;
/// Metres that a 2D leaf is taken to be high.
const FLAT_HEIGHT: f32 = 2.0;
/// The animation that a door of the animated kind is moved along.
pub(super) const ANIMATION: &str = "open";

/// How a door's leaves are to stand.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub kind: i32,
    pub swing: Swing,
    /// Metres between the jambs.
    pub width: f32,
    /// Radians through which a hinged leaf turns.
    pub angle: f32,
    pub open_layer: u32,
}

impl Pose {
    /// Metres from the door within which an agent may be at a leaf.
    pub fn reach(&self) -> f32 {
        self.width * 1.5 + SURROUNDINGS
    }
}

struct Leaf {
    node: Spatial,
    shut: Transform3D,
    /// The box round its colliders, in its own space.
    bounds: Option<Aabb>,
    /// Radians by which it stands open, and how many of them are because it was pushed.
    angle: f32,
    push: f32,
}

impl Leaf {
    fn of(node: Spatial) -> Self {
        Self {
            shut: local_of(&node),
            bounds: solid_bounds(&node),
            angle: 0.0,
            push: 0.0,
            node,
        }
    }

    fn across(&self) -> Vector3 {
        door_axes(self.node.dimension())[0]
    }

    /// 1 for a leaf that hangs on the side that is [`Self::across`], and otherwise -1.
    fn outward(&self) -> f32 {
        if self.shut.origin.dot(self.across()) > 0.0 {
            1.0
        } else {
            -1.0
        }
    }

    fn turn(&mut self, door: &Spatial, pose: Pose, length: f32, agents: &[Bulk]) -> Transform3D {
        let side = pose.swing.pose().signum();
        let wanted = pose.angle * pose.swing.pose().abs();
        let slack = SPRING * door.node().get_physics_process_delta_time() as f32;
        let mut angle = (wanted + self.push - self.push.clamp(-slack, slack)).max(0.0);
        let [across, front] = door_axes(door.dimension());
        for agent in agents {
            let offset = to_godot(door.transform().inverse().transform_point3(agent.feet))
                - self.shut.origin;
            let centre = Vec2::new(
                -self.outward() * offset.dot(across),
                side * offset.dot(front),
            );
            if offset.y.abs() < agent.height {
                angle = angle_clear_of(angle, self.angle, length, centre, agent.radius + CLEARANCE);
            }
        }
        (self.angle, self.push) = (angle, angle - wanted);
        let turn = Basis::from_axis_angle(Vector3::UP, self.outward() * side * angle);
        Transform3D::new(turn * self.shut.basis, self.shut.origin)
    }

    fn is_near(&self, agent: &Bulk) -> bool {
        self.bounds.is_some_and(|bounds| {
            let middle = to_godot(
                self.node
                    .transform()
                    .inverse()
                    .transform_point3(agent.at(0.5)),
            );
            bounds.grow(agent.radius + BERTH).contains_point(middle)
        })
    }

    fn is_in_a_body(&self, door: &Spatial) -> bool {
        self.bounds.is_some_and(|bounds| {
            let leaf = global_of(&self.node);
            let placed = leaf.translated_local(bounds.center());
            let size = bounds.size * placed.basis.get_scale().abs();
            is_body_in_box(door, placed.orthonormalized(), size)
        })
    }
}

/// The leaves of a door that is not shut. They are solid only while they stand still and clear of
/// every body, so that they shove nobody through a wall. Nor are they while an agent is by, as the
/// navmesh does not know where they are: they swing out of its way instead.
pub(super) struct Leaves {
    leaves: Vec<Leaf>,
    /// Each solid part, and its collision layer while the door is shut.
    layers: Vec<(Gd<Node>, u32)>,
    /// Whether they are solid, and what they have of the door's open layer.
    state: (bool, u32),
    shown_openness: f32,
}

impl Leaves {
    /// Takes note of the leaves of a shut door.
    pub fn release(door: &Gd<Node>) -> Self {
        let leaves: Vec<Leaf> = leaves_of(door).into_iter().map(Leaf::of).collect();
        let layer_of = |part: Gd<Node>| {
            let layer = part.get("collision_layer").try_to().ok()?;
            Some((part, layer))
        };
        let parts = leaves.iter().flat_map(|leaf| parts_of(&leaf.node));
        Self {
            layers: parts.filter(is_solid).filter_map(layer_of).collect(),
            leaves,
            state: (true, 0),
            shown_openness: 0.0,
        }
    }

    /// Shuts the leaves that a body has held open, and gives whether there were any. Physics moves them
    /// only on its next step, and solid before then they would shove that body.
    pub fn slip_shut(&mut self) -> bool {
        let is_held = |leaf: &&mut Leaf| leaf.push > 0.0 && is_alive(leaf.node.id());
        let mut has_slipped = false;
        for leaf in self.leaves.iter_mut().filter(is_held) {
            (leaf.angle, leaf.push, has_slipped) = (0.0, 0.0, true);
            place(&mut leaf.node, leaf.shut);
        }
        has_slipped
    }

    /// Puts the leaves back as they were found.
    pub fn restore(mut self, door: &Spatial, kind: i32) {
        self.leaves.retain(|leaf| is_alive(leaf.node.id()));
        if kind == ANIMATED {
            animate(&door.node(), 0.0);
        } else {
            (self.leaves.iter_mut()).for_each(|leaf| place(&mut leaf.node, leaf.shut));
        }
        self.set_layers(true, 0);
    }

    /// Gives whether they will stay as they are until an agent comes within the pose's [reach](Pose::reach).
    pub fn show(&mut self, door: &Spatial, pose: Pose) -> bool {
        let openness = pose.swing.openness();
        let has_moved = std::mem::replace(&mut self.shown_openness, openness) != openness;
        if pose.kind == ANIMATED && has_moved {
            animate(&door.node(), openness);
        }
        self.leaves.retain(|leaf| leaf.node.is_present());
        if !door.is_present() || global_of(door).basis.determinant() == 0.0 {
            return false;
        }
        let agents = agents_near(door, pose.reach());
        let agents: Vec<Bulk> = agents.iter().map(bulk_of_agent).collect();
        let length = pose.width / self.leaves.len() as f32;
        let mut is_still = openness == 1.0;
        for leaf in &mut self.leaves {
            let slide = leaf.across() * leaf.outward() * length * pose.swing.pose().abs();
            let was_pushed = leaf.push != 0.0;
            let placed = match pose.kind {
                HINGED => Some(leaf.turn(door, pose, length, &agents)),
                SLIDING => Some(leaf.shut.translated(slide)),
                _ => None,
            };
            if let Some(placed) = placed {
                place(&mut leaf.node, placed);
            }
            is_still &=
                !has_moved && !was_pushed && !agents.iter().any(|agent| leaf.is_near(agent));
        }
        let is_clear = || self.state.0 || !self.leaves.iter().any(|leaf| leaf.is_in_a_body(door));
        self.set_layers(is_still && is_clear(), pose.open_layer);
        self.state.0 && agents.is_empty()
    }

    fn set_layers(&mut self, is_solid: bool, open_layer: u32) {
        if std::mem::replace(&mut self.state, (is_solid, open_layer)) == (is_solid, open_layer) {
            return;
        }
        self.layers.retain(|(part, _)| part.is_instance_valid());
        for (part, own) in &mut self.layers {
            let layer = open_layer | if is_solid { *own } else { 0 };
            part.set("collision_layer", &layer.to_variant());
        }
    }
}

fn parts_of(leaf: &Spatial) -> impl Iterator<Item = Gd<Node>> + use<> {
    let leaf = leaf.node();
    descendants(&leaf).chain([leaf])
}

fn solid_bounds(leaf: &Spatial) -> Option<Aabb> {
    let placed = Some(global_of(leaf)).filter(|placed| placed.basis.determinant().abs() > 1e-4);
    let to_leaf = placed?.affine_inverse();
    let raised = |rect: Rect2, placed: Transform2D| {
        let [least, size] = [rect.position, rect.size].map(|flat| to_godot(to_metres(flat)));
        to_leaf * lifted(placed) * Aabb::new(least, size + Vector3::UP * FLAT_HEIGHT)
    };
    let bounds = parts_of(leaf).filter_map(|part| {
        match_class! { part,
            part @ CollisionShape3D => bounds_of(part.get_shape()?, to_leaf * part.get_global_transform()),
            part @ CsgShape3D => Some(to_leaf * part.get_global_transform() * part.get_aabb()),
            part @ CollisionShape2D => Some(raised(part.get_shape()?.get_rect(), part.get_global_transform())),
            part @ CollisionPolygon2D => {
                let corners = part.get_polygon().to_vec().into_iter().map(|at| Rect2::new(at, Vector2::ZERO));
                Some(raised(corners.reduce(Rect2::merge)?, part.get_global_transform()))
            },
            _ => None,
        }
    });
    bounds
        .reduce(Aabb::merge)
        .filter(|bounds| bounds.has_volume())
}

/// Whether any leaf of `door` stops a body.
pub(super) fn has_collider(door: &Gd<Node>) -> bool {
    leaves_of(door).iter().flat_map(parts_of).any(|part| {
        is_body(&part)
            || part
                .as_a::<CsgShape3D>()
                .is_some_and(|shape| shape.is_using_collision())
    })
}

fn is_solid(node: &Gd<Node>) -> bool {
    is_body(node) || is::<CsgShape3D>(node)
}

pub(super) fn leaves_of(door: &Gd<Node>) -> Vec<Spatial> {
    let dimension = Spatial::of(door).map_or(Dimension::Three, |door| door.dimension());
    door.get_children()
        .iter_shared()
        .filter(|child| name_starts_with(child, "leaf"))
        .filter_map(|leaf| Spatial::of(&leaf))
        .filter(|leaf| leaf.dimension() == dimension)
        .collect()
}

fn animate(door: &Gd<Node>, openness: f32) {
    let search = door.find_children_ex("*").type_("AnimationPlayer");
    let players = search.owned(false).done();
    let mut players = players.iter_shared().map(Gd::cast::<AnimationPlayer>);
    let Some(mut player) = players.find(|player| player.has_animation(ANIMATION)) else {
        return;
    };
    let length = player
        .get_animation(ANIMATION)
        .map_or(0.0, |animation| animation.get_length());
    player.set_assigned_animation(ANIMATION);
    player
        .seek_ex(f64::from(length * openness))
        .update(true)
        .done();
}
