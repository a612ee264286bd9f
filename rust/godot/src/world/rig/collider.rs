//! Shortening a body's collision shapes from the top, and putting them back.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionShape3D, CylinderShape3D, PhysicsBody3D,
    PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D, Shape3D,
};

use super::bend::DoorBendModifier3D;
use crate::engine::prelude::*;

/// Metres of change that are not worth rebuilding a shape for.
const SLACK: f32 = 0.005;

/// The colliders that are shortened at the moment.
#[derive(Default)]
pub struct ShortenedColliders {
    shortened: Vec<Shortened>,
}

struct Shortened {
    node: InstanceId,
    /// Often shared with other NPCs, so it is swapped out and never altered.
    original: Gd<Shape3D>,
    stand_in: Gd<Shape3D>,
    /// In the node's own units.
    lost: f32,
}

/// An upright collider's extent in the world.
pub struct Span {
    pub bottom: f32,
    pub top: f32,
}

impl ShortenedColliders {
    pub fn is_active(&self) -> bool {
        !self.shortened.is_empty()
    }

    /// From the lowest of `body`'s colliders to the highest, as they are when he stands upright.
    pub fn full_span(&self, body: &Gd<Node>) -> Option<Span> {
        let spans = colliders(body).filter_map(|node| {
            let mut span = span_of(&node)?;
            let shortened = self.shortened.iter().find(|s| s.node == node.instance_id());
            span.top += shortened.map_or(0.0, |shortened| shortened.lost) * scale_of(&node);
            Some(span)
        });
        spans.reduce(|a, b| Span {
            bottom: a.bottom.min(b.bottom),
            top: a.top.max(b.top),
        })
    }

    /// Brings the top of each collider of `body` down to the world height `ceiling`.
    pub fn fit_under(&mut self, body: &Gd<Node>, ceiling: f32) {
        for mut node in colliders(body) {
            let (Some(span), Some(shape)) = (span_of(&node), node.get_shape()) else {
                continue;
            };
            let Some((height, least)) = height_of(&shape) else {
                continue;
            };
            let cut = ((span.top - ceiling) / scale_of(&node)).min(height - least);
            if cut.is_nan() || cut < SLACK {
                continue;
            }
            let known = self.shortened.iter().position(|s| s.stand_in == shape);
            let index = known.unwrap_or_else(|| {
                let stand_in = shape.duplicate_resource();
                node.set_shape(&stand_in);
                let node = node.instance_id();
                self.shortened.push(Shortened {
                    node,
                    original: shape,
                    stand_in,
                    lost: 0.0,
                });
                self.shortened.len() - 1
            });
            let shortened = &mut self.shortened[index];
            set_height(&shortened.stand_in, height - cut);
            shortened.lost += cut;
            raise(&mut node, -cut / 2.0);
        }
    }

    /// Puts back each collider that has room to grow, so that none is wedged into a lintel.
    pub fn restore_where_free(&mut self) {
        let free = self
            .shortened
            .extract_if(.., |shortened| shortened.is_blocked() != Some(true));
        free.for_each(Shortened::restore);
    }

    pub fn restore(&mut self) {
        self.shortened.drain(..).for_each(Shortened::restore);
    }
}

impl Shortened {
    fn restore(self) {
        let node = lookup::<CollisionShape3D>(self.node);
        // A shape that the game has put there since is the game's business.
        if let Some(mut node) =
            node.filter(|node| node.get_shape().as_ref() == Some(&self.stand_in))
        {
            node.set_shape(&self.original);
            raise(&mut node, self.lost / 2.0);
        }
    }

    /// Whether anything solid is in the space that the shape would grow into.
    fn is_blocked(&self) -> Option<bool> {
        let node = lookup::<CollisionShape3D>(self.node).filter(|n| n.is_inside_tree())?;
        let body = node.get_parent()?.try_cast::<PhysicsBody3D>().ok()?;
        let mut space = node.get_world_3d()?.get_direct_space_state()?;
        let (height, _) = height_of(&self.stand_in)?;
        let mut probe = CylinderShape3D::new_gd();
        // Narrower than the body, so that a wall he is brushing does not count.
        probe.set_radius(width_of(&self.stand_in) * 0.9 / 2.0);
        probe.set_height(self.lost);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&probe);
        let above = Vector3::UP * (height + self.lost) / 2.0;
        query.set_transform(node.get_global_transform().translated_local(above));
        query.set_collision_mask(body.get_collision_mask());
        query.set_exclude(&array![body.get_rid()]);
        let hits = space.intersect_shape_ex(&query).max_results(1).done();
        // In Godot Physics a mesh is not met from behind, as by a probe whose middle is in the lintel.
        let placed = node.get_global_transform();
        let top = placed * (Vector3::UP * (height / 2.0 + self.lost));
        let mut ray = PhysicsRayQueryParameters3D::create(placed.origin, top)?;
        ray.set_collision_mask(body.get_collision_mask());
        ray.set_exclude(&array![body.get_rid()]);
        Some(!hits.is_empty() || !space.intersect_ray(&ray).is_empty())
    }
}

/// Metres that the colliders of `body` span, if it has nothing to duck with.
pub fn unbending_height(body: &Gd<Node>) -> Option<f32> {
    let ducks = component::<DoorBendModifier3D>(body, Among::Subtree).is_some();
    let span = ShortenedColliders::default()
        .full_span(body)
        .filter(|_| !ducks)?;
    Some(span.top - span.bottom)
}

/// Whether `body` has a collider that cannot be shortened and none that can.
pub fn has_only_rigid_shapes(body: &Gd<Node>) -> bool {
    colliders(body).next().is_some() && colliders(body).all(|node| span_of(&node).is_none())
}

fn colliders(body: &Gd<Node>) -> impl Iterator<Item = Gd<CollisionShape3D>> + use<> {
    let children: Vec<_> = body.get_children().iter_shared().collect();
    let shapes = children
        .into_iter()
        .filter_map(|child| child.try_cast::<CollisionShape3D>().ok());
    shapes.filter(|node| node.is_inside_tree() && !node.is_disabled())
}

fn span_of(node: &Gd<CollisionShape3D>) -> Option<Span> {
    let transform = node.get_global_transform();
    let axis = transform.basis.col_b();
    let half = height_of(&node.get_shape()?)?.0 * axis.y / 2.0;
    let middle = transform.origin.y;
    (axis.y > axis.length() * 0.9).then_some(Span {
        bottom: middle - half,
        top: middle + half,
    })
}

fn scale_of(node: &Gd<CollisionShape3D>) -> f32 {
    node.get_global_basis().col_b().y
}

fn raise(node: &mut Gd<CollisionShape3D>, by: f32) {
    let moved = node.get_transform().translated_local(Vector3::UP * by);
    node.set_position(moved.origin);
}

/// A shape's height, and the least that it can be.
fn height_of(shape: &Gd<Shape3D>) -> Option<(f32, f32)> {
    match_class! { shape.clone(),
        capsule @ CapsuleShape3D => Some((capsule.get_height(), capsule.get_radius() * 2.0)),
        cylinder @ CylinderShape3D => Some((cylinder.get_height(), 0.1)),
        cuboid @ BoxShape3D => Some((cuboid.get_size().y, 0.1)),
        _ => None,
    }
}

fn width_of(shape: &Gd<Shape3D>) -> f32 {
    match_class! { shape.clone(),
        capsule @ CapsuleShape3D => capsule.get_radius() * 2.0,
        cylinder @ CylinderShape3D => cylinder.get_radius() * 2.0,
        cuboid @ BoxShape3D => cuboid.get_size().x.min(cuboid.get_size().z),
        _ => 0.0,
    }
}

fn set_height(shape: &Gd<Shape3D>, height: f32) {
    match_class! { shape.clone(),
        mut capsule @ CapsuleShape3D => capsule.set_height(height),
        mut cylinder @ CylinderShape3D => cylinder.set_height(height),
        mut cuboid @ BoxShape3D => {
            let size = Vector3 { y: height, ..cuboid.get_size() };
            cuboid.set_size(size);
        },
        _ => {},
    }
}
