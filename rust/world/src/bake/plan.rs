//! A level that is drawn flat, raised into walls for the bake.

use glam::{Affine3A, Mat2, Mat3A, Vec2, Vec3, Vec3Swizzles};

use super::ground::THICKEST_WALL;
use super::{Found, Landmark, TooLarge, recognise, triangles_of};
use crate::rooms::{Door, Doorway, Grid, Room, RoomGraph, Triangle};

/// Metres in a wall's height.
const WALL_HEIGHT: f32 = 2.7;
/// Metres up a wall at which it has a lid, so that there is no headroom inside it.
const LID: f32 = 1.4;
/// Metres of open ground round the walls.
const MARGIN: f32 = 4.0;
/// Metres in the stretches of a floor's edge that are each a wall or not.
const STRETCH: f32 = 0.25;
/// Metres beyond an edge at which the other side is looked at.
const NUDGE: f32 = 0.02;
/// The metres that the side of a wall's tile counts as. A gap of one to four is then a doorway, at any scale.
const TILE: f32 = 0.8;
/// The most that it counts as where walls are thinner than their tiles, and so may have narrower gaps.
const LARGEST_TILE: f32 = 1.5;
/// The most tiles in the thickness of a wall. One that is drawn with its face is two or three.
const THICKEST: f32 = 3.2;

/// The corners of a closed line, in metres, in either order.
pub type Polygon = Vec<Vec2>;

/// What a flat level is made of.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// All that is solid.
    pub walls: Vec<Polygon>,
    /// The ground, if that is known.
    pub floors: Vec<Polygon>,
    /// Whether the floors end just where one can walk no farther. Otherwise only walls part rooms.
    pub are_floors_exact: bool,
    /// The two sides of a tile, if it has tiles. They are askew in an isometric level.
    pub tile: Option<Mat2>,
}

impl Plan {
    /// The least and the greatest corner of the box round it.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        bounds_of(self.walls.iter().chain(&self.floors).flatten())
    }

    /// Finds the rooms and doorways that `marked` does not have yet.
    pub fn bake(&self, marked: &RoomGraph) -> Result<Vec<Found>, TooLarge> {
        let squaring = self.squaring().unwrap_or(Mat2::IDENTITY);
        let thickest = self.tile.map_or(THICKEST_WALL, |_| TILE * THICKEST);
        let squared = Raised::of(self, squaring);
        let marked = carried(marked, squaring);
        let mut found = super::bake_within(&squared.faces(), &marked, thickest)?;
        squared.drop_voids(&mut found, marked.rooms().len());
        drop_stray_doorways(&mut found, &marked);
        squared.tidy_thresholds(&mut found);
        let (back, plain) = (squaring.inverse(), Raised::of(self, Mat2::IDENTITY));
        for found in &mut found {
            match found {
                Found::Room(room) => (room.outlines.iter_mut().flatten())
                    .chain([&mut room.middle])
                    .for_each(|corner| *corner = lift(back * corner.xz(), 0.0)),
                Found::Doorway(doorway) => *doorway = plain.hang(doorway, back),
                Found::Link(_) => {}
            }
        }
        Ok(found)
    }

    /// The doorway that `point` is in, or within about `reach` of.
    pub fn doorway_near(&self, point: Vec3, reach: f32) -> Option<Doorway> {
        let squaring = self.squaring().unwrap_or(Mat2::IDENTITY);
        let faces = Raised::of(self, squaring).faces();
        let found = super::doorway_near(&faces, lift(squaring * point.xz(), 0.0), reach)?;
        Some(Raised::of(self, Mat2::IDENTITY).hang(&found, squaring.inverse()))
    }

    /// What makes its tiles upright squares of the usual size.
    fn squaring(&self) -> Option<Mat2> {
        let tile = self.tile?;
        let area = Some(tile.determinant().abs()).filter(|area| area.is_normal())?;
        let is_thin = |wall: &&Polygon| {
            let twice: f32 = sides(wall)
                .map(|(a, b)| (a - wall[0]).perp_dot(b - wall[0]))
                .sum();
            twice.abs() < area
        };
        let has_thin_walls = self.walls.iter().filter(is_thin).count() * 2 > self.walls.len();
        let most = if has_thin_walls { LARGEST_TILE } else { TILE };
        Some(tile.inverse() * area.sqrt().clamp(TILE, most))
    }
}

/// Those of the spaces that were dropped.
fn drop_stray_doorways(found: &mut Vec<Found>, marked: &RoomGraph) {
    let beside = |found: &Found| match found {
        Found::Doorway(doorway) => [0.4, -0.4].map(|depth| doorway.centre + doorway.normal * depth),
        other => [other.landmark().point; 2],
    };
    let probes = Vec::from_iter(
        found
            .iter()
            .flat_map(beside)
            .map(|point| Landmark { kind: 0, point }),
    );
    let rooms = recognise(found, &probes);
    let is_in_room = |at: usize| rooms[at].is_some() || marked.room_at(probes[at].point).is_some();
    let mut firsts = (0..).step_by(2);
    found.retain(|found| {
        let first = firsts.next().unwrap_or_default();
        !matches!(found, Found::Doorway(_)) || is_in_room(first) || is_in_room(first + 1)
    });
}

fn carried(marked: &RoomGraph, by: Mat2) -> RoomGraph {
    let [x, z] = [by.x_axis, by.y_axis].map(|axis| lift(axis, 0.0).into());
    let motion = Affine3A::from_mat3(Mat3A::from_cols(x, Vec3::Y.into(), z).into());
    let room = |room: &Room| Room::new(room.id, room.floor.carried(motion));
    let door = |door: &Door| Door::new(door.id, along_wall(&door.doorway, by));
    RoomGraph::new(
        marked.rooms().iter().map(room).collect(),
        marked.doors().iter().map(door).collect(),
    )
}

/// `doorway` with its jambs where `motion` takes them.
fn along_wall(doorway: &Doorway, motion: Mat2) -> Doorway {
    let span = motion * doorway.across().xz() * doorway.width;
    Doorway {
        width: span.length(),
        ..Doorway::new(
            lift(motion * doorway.centre.xz(), 0.0),
            lift(span.perp(), 0.0),
        )
    }
}

fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

fn bounds_of<'a>(corners: impl Iterator<Item = &'a Vec2>) -> Option<(Vec2, Vec2)> {
    (corners.filter(|corner| corner.is_finite()))
        .map(|&corner| (corner, corner))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn sides(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (polygon.iter().copied()).zip(polygon.iter().copied().cycle().skip(1))
}

/// Polygons, filed by where they are.
struct Shapes {
    all: Vec<Polygon>,
    grid: Grid<usize>,
}

impl Shapes {
    fn of(polygons: &[Polygon], motion: Mat2) -> Self {
        let all: Vec<Polygon> = (polygons.iter())
            .map(|polygon| polygon.iter().map(|&corner| motion * corner).collect())
            .filter(|polygon: &Polygon| polygon.iter().all(|corner| corner.length() < 1e5))
            .collect();
        let boxes = all.iter().enumerate().filter_map(|(index, polygon)| {
            bounds_of(polygon.iter()).map(|(least, most)| (index, least, most))
        });
        let grid = Grid::new(&boxes.collect::<Vec<_>>());
        Self { all, grid }
    }

    fn contain(&self, point: Vec2) -> bool {
        let is_passed = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        };
        (self.grid.near(point).iter())
            .any(|&index| sides(&self.all[index]).filter(is_passed).count() % 2 == 1)
    }

    /// The stretches of their edges that have none of them on one side.
    fn borders(&self) -> Vec<[Vec2; 2]> {
        let mut borders: Vec<[Vec2; 2]> = Vec::new();
        for (from, to) in self.all.iter().flat_map(|polygon| sides(polygon)) {
            let aside = (to - from).normalize_or_zero().perp() * NUDGE;
            let count = (from.distance(to) / STRETCH).ceil();
            let mut is_open = false;
            for step in 0..count as u32 {
                let [start, end] = [step, step + 1].map(|at| from.lerp(to, at as f32 / count));
                let middle = start.midpoint(end);
                let is_border = self.contain(middle + aside) != self.contain(middle - aside);
                match borders.last_mut() {
                    Some(last) if is_border && is_open => last[1] = end,
                    _ => borders.extend(is_border.then_some([start, end])),
                }
                is_open = is_border;
            }
        }
        borders
    }
}

struct Raised {
    walls: Shapes,
    floors: Shapes,
    are_floors_exact: bool,
}

impl Raised {
    fn of(plan: &Plan, motion: Mat2) -> Self {
        Self {
            walls: Shapes::of(&plan.walls, motion),
            floors: Shapes::of(&plan.floors, motion),
            are_floors_exact: plan.are_floors_exact,
        }
    }

    fn faces(&self) -> Vec<Triangle> {
        let level = |polygon: &Polygon, height| {
            triangles_of(&[polygon.iter().map(|&at| lift(at, height)).collect()])
        };
        let mut faces: Vec<Triangle> = Vec::new();
        let mut edges = self.walls.borders();
        if self.are_floors_exact {
            faces.extend(self.floors.all.iter().flat_map(|floor| level(floor, 0.0)));
            edges.extend(self.floors.borders());
        } else if let Some((least, most)) = bounds_of(self.walls.all.iter().flatten()) {
            let (least, most) = (least - MARGIN, most + MARGIN);
            let ground = vec![least, least.with_x(most.x), most, most.with_x(least.x)];
            faces.extend(level(&ground, 0.0));
        }
        faces.extend(self.walls.all.iter().flat_map(|wall| level(wall, LID)));
        for ends in edges {
            let ([a, b], [d, c]) = (
                ends.map(|end| lift(end, 0.0)),
                ends.map(|end| lift(end, WALL_HEIGHT)),
            );
            faces.extend([[a, b, c], [a, c, d]]);
        }
        faces
    }

    /// Walls may enclose a space that has no floor. If most have none, the floors tell nothing.
    fn drop_voids(&self, found: &mut Vec<Found>, marked: usize) {
        found.retain(|found| {
            !matches!(found, Found::Link(_)) && found.landmark().point.y < LID / 2.0
        });
        let has_floor = |found: &Found| match found {
            Found::Room(room) => self.floors.contain(room.middle.xz()),
            _ => true,
        };
        let rooms = || found.iter().filter(|found| matches!(found, Found::Room(_)));
        let floored = rooms().filter(|room| has_floor(room)).count() + marked;
        if !self.floors.all.is_empty() && floored * 2 >= rooms().count() + marked {
            found.retain(has_floor);
        }
    }

    fn is_blocked(&self, point: Vec3) -> bool {
        self.walls.contain(point.xz()) || self.are_floors_exact && !self.floors.contain(point.xz())
    }

    /// Centres each doorway, and ends the rooms at it. They overlap a little, which large tiles magnify.
    fn tidy_thresholds(&self, found: &mut [Found]) {
        const NEAR: f32 = 0.25;
        let mut doorways = Vec::new();
        for found in &mut *found {
            if let Found::Doorway(doorway) = found {
                *doorway = self.centred(doorway);
                let (centre, width) = (doorway.centre.xz(), doorway.width + 2.0 * NEAR);
                doorways.push((
                    Doorway { width, ..*doorway },
                    centre - width,
                    centre + width,
                ));
            }
        }
        let grid = Grid::new(&doorways);
        for found in found {
            let Found::Room(room) = found else { continue };
            for corner in room.outlines.iter_mut().flatten() {
                let mut near = grid.near(corner.xz()).iter();
                if let Some(doorway) = near.find(|doorway| doorway.contains(*corner, NEAR)) {
                    *corner -= doorway.normal * doorway.depth_of(*corner);
                }
            }
        }
    }

    /// `doorway`, halfway along its shorter jamb.
    fn centred(&self, doorway: &Doorway) -> Doorway {
        const STEP: f32 = 0.0125;
        let jamb = |side: f32| {
            let start = doorway.centre + doorway.across() * side * (doorway.width / 2.0 + NUDGE);
            let run = |way: Vec3| {
                let mut depths = (0..=u8::MAX).map(|step| f32::from(step) * STEP);
                let is_free = |depth| !self.is_blocked(start + way * depth);
                let halve = |depth: f32, power| {
                    let nearer = depth - STEP / 2f32.powi(power);
                    if is_free(nearer) { nearer } else { depth }
                };
                Some((1..12).fold(depths.find(|&depth| is_free(depth))?, halve))
            };
            run(doorway.normal).zip(run(-doorway.normal))
        };
        let jambs = [1.0, -1.0].into_iter().filter_map(jamb);
        let shorter = jambs.min_by(|a, b| (a.0 + a.1).total_cmp(&(b.0 + b.1)));
        let (front, back) = shorter
            .filter(|ends| ends.0 + ends.1 <= TILE * THICKEST)
            .unwrap_or_default();
        Doorway {
            centre: doorway.centre + doorway.normal * (front - back) / 2.0,
            ..*doorway
        }
    }

    /// Where `back` takes a doorway. Through a thick wall that is askew, the way runs along the jambs.
    fn hang(&self, squared: &Doorway, back: Mat2) -> Doorway {
        let plain = along_wall(squared, back);
        let mut turned = Doorway::new(plain.centre, lift(back * squared.normal.xz(), 0.0));
        turned.width = plain.width * plain.normal.dot(turned.normal).abs();
        let meets_jamb = |side: f32| {
            let end = turned.centre + turned.across() * side * (turned.width / 2.0 + NUDGE);
            self.is_blocked(end)
        };
        if meets_jamb(1.0) && meets_jamb(-1.0) {
            turned
        } else {
            plain
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rooms::{DoorId, Floor, RoomId};

    const HOUSE: [&str; 12] = [
        "###############",
        "#....#...#    #",
        "#....#...#    #",
        "#........#    #",
        "#....#...#    #",
        "##.####.#######",
        "##.####.#######",
        "#....#........#",
        "#.............#",
        "#.............#",
        "#....#........#",
        "###############",
    ];

    fn tiles(of: char, tile: Mat2) -> Vec<Polygon> {
        let cells = (0u8..).zip(HOUSE).flat_map(|(y, row)| {
            let wanted = (0u8..).zip(row.chars()).filter(|cell| cell.1 == of);
            Vec::from_iter(wanted.map(|(x, _)| Vec2::new(x.into(), y.into())))
        });
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        (cells.map(|cell| corners.map(|corner| tile * (cell + corner)).to_vec())).collect()
    }

    #[test]
    fn the_doorway_beside_a_point_is_found_at_any_scale() {
        for side in [0.5, 1.0, 2.0] {
            let tile = Mat2::IDENTITY * side;
            let plan = Plan {
                walls: tiles('#', tile),
                tile: Some(tile),
                ..Plan::default()
            };
            let near = |x, z| plan.doorway_near(Vec3::new(x, 0.0, z) * side, 0.8);
            let found = near(5.8, 3.3).unwrap();
            assert!(
                (found.centre / side).abs_diff_eq(Vec3::new(5.5, 0.0, 3.5), 0.1),
                "{found:?}"
            );
            assert!((found.width / side - 1.0).abs() < 0.05 && found.normal.x.abs() > 0.999);
            assert!(near(11.0, 9.0).is_none());
        }
    }

    fn graph_of(found: &[Found]) -> RoomGraph {
        let (mut rooms, mut doors) = (Vec::new(), Vec::new());
        for (id, found) in (0..).zip(found) {
            match found {
                Found::Room(room) => {
                    let mut floor = Floor::default();
                    floor.add_tops(&triangles_of(&room.outlines), room.height);
                    rooms.push(Room::new(RoomId(id), floor));
                }
                Found::Doorway(doorway) => doors.push(Door::new(DoorId(id), *doorway)),
                Found::Link(_) => panic!("a flat level has no ledges"),
            }
        }
        RoomGraph::new(rooms, doors)
    }

    #[test]
    fn tiles_of_any_size_and_slant_give_the_same_rooms_by_their_walls_or_their_floors() {
        let isometric = Mat2::from_cols(Vec2::new(1.0, 0.5), Vec2::new(-1.0, 0.5));
        let mirrored = Mat2::from_angle(0.4) * Mat2::from_diagonal(Vec2::new(-1.0, 1.0));
        let squares = [0.5, 1.0, 4.0].map(|side| Mat2::IDENTITY * side);
        for tile in squares.into_iter().chain([isometric, mirrored]) {
            for (has_walls, are_floors_exact) in [(true, false), (true, true), (false, true)] {
                let plan = Plan {
                    walls: tiles(if has_walls { '#' } else { '?' }, tile),
                    floors: tiles('.', tile),
                    are_floors_exact,
                    tile: Some(tile),
                };
                let graph = graph_of(&plan.bake(&RoomGraph::default()).unwrap());
                let case = format!("{tile} {has_walls} {are_floors_exact}");
                assert_eq!((graph.rooms().len(), graph.doors().len()), (4, 4), "{case}");
                for (x, y, tiles) in [
                    (5.5, 3.5, 1.0),
                    (2.5, 6.0, 1.0),
                    (5.5, 9.0, 2.0),
                    (7.5, 6.0, 1.0),
                ] {
                    let door = graph.door_around(lift(tile * Vec2::new(x, y), 0.0));
                    let door = door.unwrap_or_else(|| panic!("none at {x}, {y}: {case}"));
                    // A wide doorway lies along its wall, and a narrow one across its passage.
                    let side = tile.x_axis.length();
                    let width = if tiles > 1.0 {
                        tiles * side
                    } else {
                        tile.determinant().abs() / side
                    };
                    assert!((door.doorway.width - width).abs() < 0.05, "{door:?} {case}");
                    let gap = door.doorway.centre.xz().distance(tile * Vec2::new(x, y));
                    assert!(gap < 0.002 * tile.x_axis.length(), "{gap} {case}");
                    assert!(door.front.is_some() && door.back.is_some(), "{case}");
                }
            }
        }
    }

    #[test]
    fn a_gap_into_a_space_with_no_floor_is_no_doorway() {
        let mut walls = tiles('#', Mat2::IDENTITY);
        walls.retain(|wall| wall[0] != Vec2::new(12.0, 0.0));
        let floors = tiles('.', Mat2::IDENTITY);
        let plan = Plan {
            walls,
            floors,
            tile: Some(Mat2::IDENTITY),
            ..Plan::default()
        };
        let graph = graph_of(&plan.bake(&RoomGraph::default()).unwrap());
        assert_eq!((graph.rooms().len(), graph.doors().len()), (4, 4));
    }

    #[test]
    fn what_is_marked_is_not_found_again() {
        let tile = Mat2::from_cols(Vec2::new(1.0, 0.5), Vec2::new(-1.0, 0.5));
        let plan = Plan {
            walls: tiles('#', tile),
            floors: tiles('.', tile),
            tile: Some(tile),
            ..Plan::default()
        };
        let marked = graph_of(&plan.bake(&RoomGraph::default()).unwrap());
        let again = graph_of(&plan.bake(&marked).unwrap());
        assert_eq!((again.rooms().len(), again.doors().len()), (0, 0));
    }
}
