//! The nodes that a bake makes. Each carries a record, by which the next bake knows it, and knows
//! whether it has been reshaped by hand.

use foldhash::HashSet;
use godot::classes::{NavigationLink3D, NavigationRegion2D, NavigationRegion3D};
use prowl_world::bake::{Found, Landmark, recognise};

use super::changes::Changes;
use super::doors::Doors;
use crate::engine::prelude::*;
use crate::world::rooms::placing::{global_of, transform_value};
use crate::world::rooms::{Room2D, Room3D};

/// On a baked node: its landmark, the checksum of its shape, and the name that it was given.
const RECORD: &str = "_prowl_baked";
/// On the node that a bake puts them under: the landmark of each, also of those since deleted.
const LANDMARKS: &str = "_prowl_landmarks";
/// Marks the region that a bake has made.
const NAVMESH: &str = "_prowl_navmesh";
/// The properties that a bake sets, for each kind of [`Found`]. In 2D there is no height.
const SHAPES: [&[&str]; 3] = [
    &["transform", "outlines", "height"],
    &["transform", "width", "height"],
    &[
        "transform",
        "start_position",
        "end_position",
        "bidirectional",
    ],
];

fn shape_of(kind: usize, dimension: Dimension) -> Option<impl Iterator<Item = &'static str>> {
    let all = SHAPES.get(kind)?.iter().copied();
    Some(all.filter(move |&property| dimension == Dimension::Three || property != "height"))
}

pub(crate) fn is_baked(node: &Gd<Node>) -> bool {
    node.has_meta(RECORD) || node.has_meta(NAVMESH)
}

/// A number that tells shapes apart, and outlasts the rounding of a scene file.
fn checksum(values: impl Iterator<Item = Variant>) -> f64 {
    fn numbers(value: &Variant) -> Vec<f32> {
        let of_points = |points: &[Vector3]| points.iter().flat_map(Vector3::to_array).collect();
        if let Ok(Transform3D { basis, origin }) = value.try_to() {
            of_points(&[basis.col_a(), basis.col_c(), origin])
        } else if let Ok(Transform2D { a, b, origin }) = value.try_to() {
            [a, b, origin].iter().flat_map(Vector2::to_array).collect()
        } else if let Ok(rings) = value.try_to::<Array<PackedVector2Array>>() {
            let corners = rings.iter_shared().flat_map(|ring| ring.to_vec());
            corners.flat_map(|corner| corner.to_array()).collect()
        } else if let Ok(rings) = value.try_to::<Array<PackedVector3Array>>() {
            rings
                .iter_shared()
                .flat_map(|ring| of_points(ring.as_slice()))
                .collect()
        } else {
            let number = value
                .try_to()
                .unwrap_or_else(|_| f32::from(value.booleanize()));
            value
                .try_to::<Vector3>()
                .map_or(vec![number], |point| of_points(&[point]))
        }
    }
    let weights = [1.0, 1.7, 2.3, 3.1, 4.3].into_iter().cycle();
    values
        .flat_map(|value| numbers(&value))
        .zip(weights)
        .map(|(number, weight)| f64::from(number) * weight)
        .sum()
}

struct Baked {
    node: Gd<Node>,
    /// In its holder's space, with its kind as `w`.
    landmark: Vector4,
    is_reshaped: bool,
    name: GString,
}

impl Baked {
    fn of(node: Gd<Node>) -> Option<Self> {
        let record: VarArray = node
            .has_meta(RECORD)
            .then(|| node.get_meta(RECORD))?
            .try_to()
            .ok()?;
        let landmark: Vector4 = record.get(0)?.try_to().ok()?;
        let shape = shape_of(landmark.w as usize, Spatial::of(&node)?.dimension())?
            .map(|property| node.get(property));
        let is_reshaped = (checksum(shape) - record.get(1)?.try_to::<f64>().ok()?).abs() > 0.005;
        Some(Self {
            landmark,
            is_reshaped,
            name: record.get(2)?.try_to().ok()?,
            node,
        })
    }

    /// Whether removing it would lose the user's work.
    fn holds_work(&self) -> bool {
        let is_added = |child: Gd<Node>| child.get_owner().as_ref() != Some(&self.node);
        self.node.get_script().is_some() && self.node.get_scene_file_path().is_empty()
            || self.node.get_children().iter_shared().any(is_added)
    }

    fn is_chosen(&self) -> bool {
        self.node.get_name() != StringName::from(&self.name)
            || self.node.get("safe").booleanize()
            || self.holds_work()
    }
}

fn key(landmark: Vector4) -> [i32; 4] {
    landmark.to_array().map(|part| (part * 50.0).round() as i32)
}

/// What earlier bakes have put under one node.
pub(super) struct Holder {
    pub spatial: Spatial,
    node: Gd<Node>,
    /// Wherever the user has moved them.
    baked: Vec<Baked>,
    deleted: Vec<Vector4>,
}

impl Holder {
    pub fn of(spatial: Spatial, level: &Gd<Node>) -> Self {
        let node = spatial.node();
        let listed = node
            .has_meta(LANDMARKS)
            .then(|| node.get_meta(LANDMARKS).try_to::<PackedVector4Array>().ok());
        let mut deleted = listed.flatten().unwrap_or_default().to_vec();
        let own: HashSet<_> = deleted.iter().copied().map(key).collect();
        let all = (!own.is_empty()).then(|| {
            family(level)
                .filter(|node| !node.is_queued_for_deletion())
                .filter_map(Baked::of)
        });
        let baked: Vec<_> = all
            .into_iter()
            .flatten()
            .filter(|baked| own.contains(&key(baked.landmark)))
            .collect();
        let living: HashSet<_> = baked.iter().map(|baked| key(baked.landmark)).collect();
        // Deleting them all is starting afresh.
        deleted.retain(|landmark| !living.contains(&key(*landmark)) && !baked.is_empty());
        Self {
            spatial,
            node,
            baked,
            deleted,
        }
    }

    /// The nodes that the next bake may reshape, and so must not take for marks.
    pub fn replaceable(&self) -> HashSet<u64> {
        self.baked
            .iter()
            .filter(|baked| !baked.is_reshaped)
            .map(|baked| id_of(&baked.node))
            .collect()
    }

    pub fn region(&self) -> Option<Gd<Node>> {
        self.node
            .get_children()
            .iter_shared()
            .find(|child| child.has_meta(NAVMESH))
    }

    /// `placed` is where the holder was when the geometry was read. `mesh` is a region's property and
    /// its value. With none, the region goes.
    pub fn set_navmesh(
        &self,
        mesh: Option<(&str, Variant)>,
        placed: Transform3D,
        changes: &mut Changes,
    ) {
        let dimension = self.spatial.dimension();
        let transform = || transform_value(dimension, placed.affine_inverse());
        match (self.region(), mesh) {
            (Some(region), Some((property, mesh))) => {
                changes.set(&region, "transform", transform());
                changes.set(&region, property, mesh);
            }
            (None, Some((property, mesh))) => {
                let mut region: Gd<Node> = match dimension {
                    Dimension::Two => NavigationRegion2D::new_alloc().upcast(),
                    Dimension::Three => NavigationRegion3D::new_alloc().upcast(),
                };
                region.set_name("Navmesh");
                region.set_meta(NAVMESH, &true.to_variant());
                region.set("transform", &transform());
                region.set(property, &mesh);
                changes.add(&self.node, region);
            }
            (Some(region), None) => changes.remove(&region),
            (None, None) => {}
        }
    }

    /// Makes its nodes match `found`. Gives how many of those are left out, as the user deleted them.
    pub fn set_found(
        mut self,
        found: &[Found],
        placed: Transform3D,
        doors: &Doors,
        changes: &mut Changes,
    ) -> usize {
        let global = |&Vector4 { x, y, z, w }: &Vector4| Landmark {
            kind: w as u8,
            point: to_core(placed * Vector3::new(x, y, z)),
        };
        // Where two rooms have become one, that which the user has cared for lives on.
        self.baked.sort_by_cached_key(|baked| !baked.is_chosen());
        let (reshaped, replaceable): (Vec<_>, Vec<_>) =
            self.baked.iter().partition(|baked| baked.is_reshaped);
        let mut landmarks: Vec<_> = self
            .deleted
            .iter()
            .copied()
            .chain(reshaped.iter().map(|baked| baked.landmark))
            .collect();
        let mut is_done = vec![false; found.len()];
        let old_places = recognise(
            found,
            &replaceable
                .iter()
                .map(|baked| global(&baked.landmark))
                .collect::<Vec<_>>(),
        );
        let (to_holder, dimension) = (placed.affine_inverse(), self.spatial.dimension());
        let motion = placed * global_of(&self.spatial).affine_inverse();
        let adoption = |found: &Found, parent: Option<Gd<Node>>| match (found, parent) {
            (Found::Doorway(doorway), Some(parent)) => doors.adoption(doorway, motion, &parent),
            _ => Vec::new(),
        };
        for (baked, place) in replaceable.into_iter().zip(old_places) {
            match place.filter(|place| !std::mem::replace(&mut is_done[*place], true)) {
                Some(place) => {
                    let parent = baked
                        .node
                        .get_parent()
                        .and_then(|parent| Spatial::of(&parent));
                    let to_parent = parent.map_or(Transform3D::IDENTITY, |parent| {
                        global_of(&parent).affine_inverse()
                    }) * global_of(&self.spatial)
                        * to_holder;
                    let (landmark, properties) =
                        describe(&found[place], to_holder, to_parent, &baked.name, dimension);
                    properties
                        .into_iter()
                        .chain(adoption(&found[place], baked.node.get_parent()))
                        .for_each(|(property, value)| changes.set(&baked.node, &property, value));
                    landmarks.push(landmark);
                }
                None if baked.holds_work() => {
                    godot_warn!(
                        "{} is no longer in the level's shape. It was kept, as it has a script or children: move those, and delete it.",
                        crate::engine::scene::describe(&baked.node)
                    );
                    landmarks.push(baked.landmark);
                }
                None => changes.remove(&baked.node),
            }
        }
        // What is left beside a reshaped room is new, but a door that was moved must not come back.
        let moved = reshaped
            .iter()
            .map(|baked| baked.landmark)
            .filter(|landmark| landmark.w != 0.0);
        let unwanted: Vec<_> = self
            .deleted
            .iter()
            .copied()
            .chain(moved)
            .map(|landmark| global(&landmark))
            .collect();
        let unwanted = recognise(found, &unwanted).into_iter().flatten();
        let left_out = unwanted
            .filter(|place| !std::mem::replace(&mut is_done[*place], true))
            .count();
        let (mut taken, mut numbers): (HashSet<_>, _) = (
            self.baked
                .iter()
                .map(|baked| baked.name.to_string())
                .collect(),
            [0; 4],
        );
        taken.extend(
            self.node
                .get_children()
                .iter_shared()
                .map(|child| child.get_name().to_string()),
        );
        for (found, _) in found.iter().zip(is_done).filter(|(_, is_done)| !is_done) {
            let (mut node, stem) = new_node(found, doors, motion, dimension);
            let name = loop {
                numbers[stem] += 1;
                let name = format!(
                    "{}{}",
                    ["Room", "Door", "Drop", "Jump"][stem],
                    numbers[stem]
                );
                if !taken.contains(&name) {
                    break name;
                }
            };
            let (landmark, properties) = describe(
                found,
                to_holder,
                to_holder,
                &GString::from(&name),
                dimension,
            );
            node.set_name(&name);
            properties
                .into_iter()
                .chain(adoption(found, Some(self.node.clone())))
                .for_each(|(property, value)| node.set(&property, &value));
            landmarks.push(landmark);
            changes.add(&self.node, node);
        }
        changes.set(
            &self.node,
            &format!("metadata/{LANDMARKS}"),
            PackedVector4Array::from(landmarks).to_variant(),
        );
        left_out
    }
}

/// With the place of its name's stem.
fn new_node(
    found: &Found,
    doors: &Doors,
    motion: Transform3D,
    dimension: Dimension,
) -> (Gd<Node>, usize) {
    match found {
        Found::Room(_) if dimension == Dimension::Two => (Room2D::new_alloc().upcast(), 0),
        Found::Room(_) => (Room3D::new_alloc().upcast(), 0),
        Found::Doorway(doorway) => (doors.new_node(doorway, motion, dimension), 1),
        Found::Link(link) => (
            NavigationLink3D::new_alloc().upcast(),
            if link.one_way { 2 } else { 3 },
        ),
    }
}

/// Its landmark, and the properties of its node with their values.
fn describe(
    found: &Found,
    to_holder: Transform3D,
    to_parent: Transform3D,
    name: &GString,
    dimension: Dimension,
) -> (Vector4, Vec<(String, Variant)>) {
    let Landmark { kind, point } = found.landmark();
    let centimetres = |metres: f32| ((f64::from(metres) * 100.0).round() / 100.0).to_variant();
    let within = |at: Vec3| to_godot(((at - point) * 100.0).round() / 100.0);
    let (basis, mut values) = match found {
        Found::Room(room) if dimension == Dimension::Two => {
            let corner = |&at: &Vec3| (to_pixels(at - point) * 10.0).round() / 10.0;
            let rings = room
                .outlines
                .iter()
                .map(|ring| ring.iter().map(corner).collect());
            (
                Basis::IDENTITY,
                vec![rings.collect::<Array<PackedVector2Array>>().to_variant()],
            )
        }
        Found::Doorway(doorway) if dimension == Dimension::Two => {
            let [front, side] = [doorway.normal, -doorway.across()].map(to_godot);
            (
                Basis::from_cols(front, Vector3::UP, side),
                vec![centimetres(doorway.width)],
            )
        }
        Found::Room(room) => {
            let rings = room.outlines.iter().map(|ring| {
                ring.iter()
                    .copied()
                    .map(within)
                    .collect::<PackedVector3Array>()
            });
            (
                Basis::IDENTITY,
                vec![
                    rings.collect::<Array<_>>().to_variant(),
                    centimetres(room.height),
                ],
            )
        }
        Found::Doorway(doorway) => {
            let basis = Basis::from_cols(
                to_godot(doorway.across()),
                Vector3::UP,
                to_godot(doorway.normal),
            );
            (
                basis,
                vec![centimetres(doorway.width), centimetres(doorway.height)],
            )
        }
        Found::Link(link) => (
            Basis::IDENTITY,
            vec![
                within(link.ends[0]).to_variant(),
                within(link.ends[1]).to_variant(),
                (!link.one_way).to_variant(),
            ],
        ),
    };
    values.insert(
        0,
        transform_value(
            dimension,
            to_parent * Transform3D::new(basis, to_godot(point)),
        ),
    );
    let Vector3 { x, y, z } = to_holder * to_godot(point);
    let landmark = Vector4::new(x, y, z, kind.into());
    let record = varray![landmark, checksum(values.iter().cloned()), name];
    let properties = shape_of(kind.into(), dimension)
        .into_iter()
        .flatten()
        .map(str::to_owned)
        .zip(values);
    (
        landmark,
        properties
            .chain([(format!("metadata/{RECORD}"), record.to_variant())])
            .collect(),
    )
}
