//! Asking either physics server for the convex shapes in a place.

use glam::Affine3A;
use godot::classes::physics_server_2d::{BodyState as State2D, ShapeType as Shape2D};
use godot::classes::physics_server_3d::{BodyState as State3D, ShapeType as Shape3D};
use godot::classes::{
    BoxShape3D, PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D,
    PhysicsPointQueryParameters3D, PhysicsServer2D, PhysicsServer3D, PhysicsShapeQueryParameters2D,
    PhysicsShapeQueryParameters3D, RectangleShape2D,
};
use prowl_crowd::Obstacle;

use super::scenery::FLAT_HEIGHT;
use crate::engine::prelude::*;

/// The most shapes that one query finds.
const MOST_SHAPES: i32 = 1024;

pub(super) struct Found {
    pub node: u64,
    pub body: Rid,
    pub shape: i32,
}

/// All that is within a radius of the hull of some points, in metres.
pub(super) struct Solid(Vec<Vec3>, f32);

impl Solid {
    pub fn placed(&self, placement: Affine3A) -> Option<Obstacle> {
        let points = self
            .0
            .iter()
            .map(|&point| placement.transform_point3(point));
        Obstacle::around(&Vec::from_iter(points), self.1)
    }
}

/// With the layers that are asked about.
pub(super) enum Space {
    Two(Gd<PhysicsDirectSpaceState2D>, u32),
    Three(Gd<PhysicsDirectSpaceState3D>, u32),
}

impl Space {
    pub fn of(node: &Spatial, mask: u32) -> Option<Self> {
        Some(match node {
            Spatial::Two(node) => Self::Two(space_2d_of(&node.get_world_2d()?)?, mask),
            Spatial::Three(node) => Self::Three(space_of(&node.get_world_3d()?)?, mask),
        })
    }

    /// The shapes in a cube.
    pub fn around(&mut self, centre: Vec3, side: f32) -> Vec<Found> {
        let hits = match self {
            Self::Two(space, mask) => {
                let (mut square, mut query) = (
                    RectangleShape2D::new_gd(),
                    PhysicsShapeQueryParameters2D::new_gd(),
                );
                square.set_size(to_pixels(Vec3::splat(side)));
                query.set_shape(&square);
                query.set_transform(Transform2D::IDENTITY.translated(to_pixels(centre)));
                query.set_collision_mask(*mask);
                space
                    .intersect_shape_ex(&query)
                    .max_results(MOST_SHAPES)
                    .done()
            }
            Self::Three(space, mask) => {
                let (mut cube, mut query) = (
                    BoxShape3D::new_gd(),
                    PhysicsShapeQueryParameters3D::new_gd(),
                );
                cube.set_size(Vector3::splat(side));
                query.set_shape(&cube);
                query.set_transform(Transform3D::IDENTITY.translated(to_godot(centre)));
                query.set_collision_mask(*mask);
                space
                    .intersect_shape_ex(&query)
                    .max_results(MOST_SHAPES)
                    .done()
            }
        };
        found_in(&hits)
    }

    /// Whether `point`, which is in its outline, is inside the shape itself.
    pub fn holds(&mut self, found: &Found, point: Vec3) -> bool {
        let Self::Three(space, mask) = self else {
            return true;
        };
        let mut query = PhysicsPointQueryParameters3D::new_gd();
        query.set_position(to_godot(point));
        query.set_collision_mask(*mask);
        let hits = found_in(&space.intersect_point(&query));
        hits.iter()
            .any(|hit| (hit.body, hit.shape) == (found.body, found.shape))
    }

    /// A shape that has just been found, in the space of its node, which has this `placement`. `None` unless it is convex.
    pub fn solid_of(&self, found: &Found, placement: Affine3A) -> Option<Solid> {
        let Solid(points, radius) = match self {
            Self::Two(..) => flat_solid(found),
            Self::Three(..) => solid(found),
        }?;
        let to_own = placement.inverse();
        Some(Solid(
            points
                .into_iter()
                .map(|point| to_own.transform_point3(point))
                .collect(),
            radius,
        ))
    }
}

fn found_in(hits: &Array<VarDictionary>) -> Vec<Found> {
    let [node, body, shape] = ["collider_id", "rid", "shape"].map(|key| key.to_variant());
    let found = |hit: VarDictionary| {
        Some(Found {
            node: hit.get_or_nil(&node).try_to::<i64>().ok()?.cast_unsigned(),
            body: hit.get_or_nil(&body).try_to().ok()?,
            shape: hit.get_or_nil(&shape).try_to().ok()?,
        })
    };
    hits.iter_shared().filter_map(found).collect()
}

/// In the world's space.
fn solid(&Found { body, shape, .. }: &Found) -> Option<Solid> {
    let server = PhysicsServer3D::singleton();
    let rid = server.body_get_shape(body, shape);
    let (kind, data) = (server.shape_get_type(rid), || server.shape_get_data(rid));
    let sizes = || {
        let data = data().try_to::<VarDictionary>().ok()?;
        Some((
            field_of::<f32>(&data, "radius")?,
            field_of::<f32>(&data, "height")? / 2.0,
        ))
    };
    let signs = [1.0, -1.0];
    let (points, radius): (Vec<Vec3>, f32) = match kind {
        Shape3D::SPHERE => (vec![Vec3::ZERO], data().try_to().ok()?),
        Shape3D::BOX => {
            let half = to_core(data().try_to().ok()?);
            let corner = |at: usize| half * Vec3::from([0, 1, 2].map(|axis| signs[at >> axis & 1]));
            ((0..8).map(corner).collect(), 0.0)
        }
        Shape3D::CAPSULE => {
            let (radius, half) = sizes()?;
            (
                signs.map(|sign| Vec3::Y * sign * (half - radius)).into(),
                radius,
            )
        }
        Shape3D::CYLINDER => {
            let (radius, half) = sizes()?;
            let rim =
                (0..12u8).map(|step| (f32::from(step) * std::f32::consts::FRAC_PI_6).sin_cos());
            let rims = rim.flat_map(|(x, z)| {
                signs.map(|sign| Vec3::new(x * radius, sign * half, z * radius))
            });
            (rims.collect(), 0.0)
        }
        Shape3D::CONVEX_POLYGON => {
            let points = data().try_to::<PackedVector3Array>().ok()?;
            (
                points.as_slice().iter().copied().map(to_core).collect(),
                0.0,
            )
        }
        _ => return None,
    };
    let placed: Transform3D = server
        .body_get_state(body, State3D::TRANSFORM)
        .try_to()
        .ok()?;
    let placed = affine(placed * server.body_get_shape_transform(body, shape));
    let points = points
        .into_iter()
        .map(|point| placed.transform_point3(point));
    Some(Solid(
        points.collect(),
        radius * placed.matrix3.x_axis.length(),
    ))
}

/// In the world's space, as a prism.
fn flat_solid(&Found { body, shape, .. }: &Found) -> Option<Solid> {
    let server = PhysicsServer2D::singleton();
    let rid = server.body_get_shape(body, shape);
    let data = || server.shape_get_data(rid);
    let (points, radius): (Vec<Vector2>, f32) = match server.shape_get_type(rid) {
        Shape2D::CIRCLE => (vec![Vector2::ZERO], data().try_to().ok()?),
        Shape2D::RECTANGLE => {
            let half: Vector2 = data().try_to().ok()?;
            let other = Vector2::new(half.x, -half.y);
            (vec![half, other, -half, -other], 0.0)
        }
        Shape2D::CAPSULE => {
            let Vector2 { x, y } = data().try_to().ok()?;
            // Servers differ in whether the radius or the height comes first.
            let (radius, end) = (x.min(y), Vector2::DOWN * (x.max(y) / 2.0 - x.min(y)));
            (vec![end, -end], radius)
        }
        Shape2D::CONVEX_POLYGON => (data().try_to::<PackedVector2Array>().ok()?.to_vec(), 0.0),
        Shape2D::SEGMENT => {
            let ends: Rect2 = data().try_to().ok()?;
            (vec![ends.position, ends.size], 1.0)
        }
        _ => return None,
    };
    let placed: Transform2D = server
        .body_get_state(body, State2D::TRANSFORM)
        .try_to()
        .ok()?;
    let placed = placed * server.body_get_shape_transform(body, shape);
    let upright = |point| [0.0, FLAT_HEIGHT].map(|height| to_metres(placed * point).with_y(height));
    Some(Solid(
        points.into_iter().flat_map(upright).collect(),
        radius * placed.a.length() / pixels_per_metre(),
    ))
}
