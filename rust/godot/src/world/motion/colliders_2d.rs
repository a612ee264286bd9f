//! Reading a 2D level's fixed colliders from the physics server, which has those of tiles and of nodes alike.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::{Vec2, Vec3Swizzles};
use godot::classes::physics_server_2d::{BodyMode, BodyState, ShapeType};
use godot::classes::{
    CharacterBody2D, CollisionObject2D, Engine, Geometry2D, PhysicsDirectSpaceState2D,
    PhysicsServer2D, PhysicsShapeQueryParameters2D, RectangleShape2D, TileData, TileMapLayer,
    TileSet,
};
use prowl_world::platforms::{Athlete, Atlas, Course, Scenery, Solid, rounded};

use crate::engine::prelude::*;
use crate::engine::state;

/// Pixels above and below the origin within which a level lies.
const EXTENT: f32 = 131_072.0;
/// The most shapes that one query gives. The engine stops at twice this.
const MOST_HITS: i32 = 1024;

/// A point in pixels, as the core's `platforms` takes it.
pub(super) fn to_flat(point: Vector2) -> Vec2 {
    to_metres(point).xz()
}

/// The convex pieces of a shape, in its own space.
fn pieces_of(shape: Rid) -> Vec<Vec<Vector2>> {
    let server = PhysicsServer2D::singleton();
    let data = server.shape_get_data(shape);
    let round = |half: f32, radius: f32| {
        let corners = rounded([Vec2::Y * half, Vec2::NEG_Y * half], radius).into_iter();
        corners.map(|at| Vector2::new(at.x, at.y)).collect()
    };
    let list = || {
        data.try_to::<PackedVector2Array>()
            .unwrap_or_default()
            .to_vec()
    };
    let piece: Option<Vec<Vector2>> = match server.shape_get_type(shape) {
        ShapeType::CONCAVE_POLYGON => return list().chunks(2).map(Vec::from).collect(),
        ShapeType::CONVEX_POLYGON => Some(list()),
        ShapeType::CIRCLE => data.try_to().ok().map(|radius| round(0.0, radius)),
        ShapeType::CAPSULE => data.try_to().ok().map(|Vector2 { x, y }| {
            let (radius, height) = (x.min(y), x.max(y));
            round(height / 2.0 - radius, radius)
        }),
        ShapeType::RECTANGLE => data.try_to().ok().map(|half: Vector2| {
            vec![
                half,
                -half,
                half * Vector2::new(1.0, -1.0),
                half * Vector2::new(-1.0, 1.0),
            ]
        }),
        // Its two ends are kept as a rectangle's position and size.
        ShapeType::SEGMENT => data
            .try_to()
            .ok()
            .map(|ends: Rect2| vec![ends.position, ends.size]),
        ShapeType::SEPARATION_RAY => data.try_to().ok().and_then(|ray: VarDictionary| {
            Some(vec![
                Vector2::ZERO,
                Vector2::DOWN * ray.get("length")?.try_to::<f32>().ok()?,
            ])
        }),
        ShapeType::WORLD_BOUNDARY => data.try_to().ok().and_then(|line: VarArray| {
            let normal: Vector2 = line.get(0)?.try_to().ok()?;
            let middle = normal * line.get(1)?.try_to::<f32>().ok()?;
            let (along, depth) = (normal.orthogonal() * EXTENT, normal * EXTENT);
            Some(vec![
                middle + along,
                middle - along,
                middle + along - depth,
                middle - along - depth,
            ])
        }),
        _ => None,
    };
    Vec::from_iter(piece)
}

/// The corners of the enabled colliders of `body`, from its origin, as they are turned in the level.
pub(super) fn corners_of(body: &Gd<CollisionObject2D>) -> Vec<Vec2> {
    let turned = Transform2D {
        origin: Vector2::ZERO,
        ..body.get_global_transform()
    };
    let mut corners = Vec::new();
    for owner in body
        .clone()
        .get_shape_owners()
        .as_slice()
        .iter()
        .map(|id| id.cast_unsigned())
    {
        let placed = turned * body.shape_owner_get_transform(owner);
        let shapes = (0..body.shape_owner_get_shape_count(owner))
            .filter(|_| !body.is_shape_owner_disabled(owner))
            .filter_map(|index| body.shape_owner_get_shape(owner, index));
        let points = shapes
            .flat_map(|shape| pieces_of(shape.get_rid()))
            .flatten();
        corners.extend(points.map(|point| to_flat(placed * point)));
    }
    corners
}

/// What stops bodies with one collision mask, in one world.
pub(super) struct Colliders {
    body: Gd<Node2D>,
    mask: u32,
}

/// A body, the index of one of its shapes, and the id of its node.
type Hit = (u64, i32, u64);

impl Colliders {
    pub fn of(body: &Gd<Node2D>) -> Self {
        let solid = body.as_a::<CollisionObject2D>();
        Self {
            body: body.clone(),
            mask: solid.map_or(0, |solid| solid.get_collision_mask()),
        }
    }

    fn gather(&self, space: &mut Gd<PhysicsDirectSpaceState2D>, area: Rect2, hits: &mut Vec<Hit>) {
        let (mut shape, mut query) = (
            RectangleShape2D::new_gd(),
            PhysicsShapeQueryParameters2D::new_gd(),
        );
        shape.set_size(area.size);
        query.set_shape(&shape);
        query.set_collision_mask(self.mask);
        query.set_transform(Transform2D::from_angle_origin(0.0, area.center()));
        let found = space
            .intersect_shape_ex(&query)
            .max_results(MOST_HITS)
            .done();
        if found.len() == MOST_HITS as usize && area.size.y > area.size.x {
            let half = Rect2::new(area.position, area.size / Vector2::new(1.0, 2.0));
            self.gather(space, half, hits);
            let lower = half.position + Vector2::DOWN * half.size.y;
            return self.gather(space, Rect2::new(lower, half.size), hits);
        }
        hits.extend(found.iter_shared().filter_map(|hit| {
            let body = hit.get("rid")?.try_to::<Rid>().ok()?.to_u64();
            Some((
                body,
                hit.get("shape")?.try_to().ok()?,
                collider_of(hit).unwrap_or(0),
            ))
        }));
    }
}

/// Whether it will still be there when a body gets to it.
fn is_fixed(body: Rid, node: Option<&Gd<Node>>) -> bool {
    let server = PhysicsServer2D::singleton();
    let velocity = || server.body_get_state(body, BodyState::LINEAR_VELOCITY);
    match server.body_get_mode(body) {
        BodyMode::STATIC => true,
        BodyMode::KINEMATIC => !node.is_some_and(is::<CharacterBody2D>) && !velocity().booleanize(),
        _ => false,
    }
}

/// The server does not tell, so the node is asked. `middle` is a global point inside the shape.
fn is_one_way(node: &Gd<Node>, (body, index): (Rid, i32), middle: Vector2) -> bool {
    if let Some(node) = node.as_a::<CollisionObject2D>() {
        return node.is_shape_owner_one_way_collision_enabled(node.shape_find_owner(index));
    }
    let in_tile = || {
        let mut map = node.as_a::<Node2D>()?;
        let point = map.to_local(middle);
        let mut ask = |method: &str, arguments: &[Variant]| map.call(method, arguments);
        let cell = ask("local_to_map", vslice![point]);
        let tile = match is::<TileMapLayer>(node) {
            true => ask("get_cell_tile_data", vslice![cell]),
            false => {
                let layer = ask("get_layer_for_body_rid", vslice![body]);
                ask("get_cell_tile_data", vslice![layer, cell])
            }
        };
        let point = point
            - ask("map_to_local", vslice![cell])
                .try_to::<Vector2>()
                .ok()?;
        let tiles: Gd<TileSet> = node.get("tile_set").try_to().ok()?;
        is_one_way_in(
            &tile.try_to().ok()?,
            tiles.get_physics_layers_count(),
            point,
        )
    };
    (is::<TileMapLayer>(node) || node.is_class("TileMap")) && in_tile() == Some(true)
}

/// Whether the polygon of `tile` that holds `point` is one-way, or failing that its first.
fn is_one_way_in(tile: &Gd<TileData>, layers: i32, point: Vector2) -> Option<bool> {
    let polygons = || {
        (0..layers).flat_map(|layer| {
            (0..tile.get_collision_polygons_count(layer)).map(move |index| (layer, index))
        })
    };
    let holds = |&(layer, index): &(i32, i32)| {
        Geometry2D::singleton()
            .is_point_in_polygon(point, &tile.get_collision_polygon_points(layer, index))
    };
    let (layer, index) = polygons().find(holds).or_else(|| polygons().next())?;
    Some(tile.is_collision_polygon_one_way(layer, index))
}

impl Scenery for Colliders {
    fn solids(&mut self, left: f32, right: f32) -> Vec<Solid> {
        let (mut hits, scale) = (Vec::new(), pixels_per_metre());
        let space = self
            .body
            .get_world_2d()
            .and_then(|world| world.get_direct_space_state());
        if let Some(mut space) = space.filter(|_| self.mask != 0) {
            let area =
                Rect2::from_components(left * scale, -EXTENT, (right - left) * scale, 2.0 * EXTENT);
            self.gather(&mut space, area, &mut hits);
        }
        hits.sort_unstable();
        hits.dedup();
        let (server, mut solids) = (PhysicsServer2D::singleton(), Vec::new());
        for shapes in hits.chunk_by(|a, b| a.0 == b.0) {
            let (body, node) = (Rid::new(shapes[0].0), lookup::<Node>(shapes[0].2));
            let pose = server
                .body_get_state(body, BodyState::TRANSFORM)
                .try_to::<Transform2D>();
            let Some(pose) = pose.ok().filter(|_| is_fixed(body, node.as_ref())) else {
                continue;
            };
            for &(_, index, _) in shapes {
                let placed = pose * server.body_get_shape_transform(body, index);
                for piece in pieces_of(server.body_get_shape(body, index)) {
                    let points = piece.iter().map(|&point| placed * point);
                    let middle = points.clone().sum::<Vector2>() / piece.len().max(1) as f32;
                    solids.push(Solid {
                        points: points.map(to_flat).collect(),
                        is_one_way: placed.b.y > 0.0
                            && node
                                .as_ref()
                                .is_some_and(|node| is_one_way(node, (body, index), middle)),
                    });
                }
            }
        }
        solids
    }
}

/// Each atlas of one world, with the collision mask that it was read with.
#[derive(Default)]
struct Atlases(Vec<(u32, Weak<RefCell<Atlas>>)>);

/// An atlas that all bodies of one shape, mask and ability share, for as long as any keeps it.
#[derive(Clone)]
pub(super) struct SharedAtlas(Rc<RefCell<Atlas>>);

impl SharedAtlas {
    pub fn of(body: &Gd<Node2D>, athlete: Athlete) -> Self {
        let world = world_id(&body.clone().upcast()).map(state::of_world);
        let (known, mask) = (
            world.unwrap_or_default().get::<Atlases>(),
            Colliders::of(body).mask,
        );
        let known = &mut known.borrow_mut().0;
        known.retain(|(_, atlas)| atlas.strong_count() > 0);
        let mut alike = known
            .iter()
            .filter(|(own, _)| *own == mask)
            .filter_map(|(_, atlas)| atlas.upgrade());
        let found = alike.find(|atlas| *atlas.borrow().athlete() == athlete);
        Self(found.unwrap_or_else(|| {
            let atlas = Rc::new(RefCell::new(Atlas::new(athlete)));
            known.push((mask, Rc::downgrade(&atlas)));
            atlas
        }))
    }

    /// Asks it about the level that `body` is in.
    pub fn ask<R>(&self, body: &Gd<Node2D>, question: impl FnOnce(&mut Course) -> R) -> R {
        let rate = Engine::singleton().get_physics_ticks_per_second();
        let now = physics_frame() as f64 / f64::from(rate);
        question(&mut self.0.borrow_mut().over(&mut Colliders::of(body), now))
    }
}
