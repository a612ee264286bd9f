use glam::{Vec2, vec2};
use prowl_random::Random;

use super::*;

const DELTA: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 30.0;

/// Tiles of a metre: `#` is solid, `-` is one-way, and `/` and `\` are slopes.
struct Tiles(Vec<Vec<u8>>);

impl Tiles {
    fn of(rows: &[&str]) -> Self {
        Self(rows.iter().map(|row| row.bytes().collect()).collect())
    }

    fn cells(&self) -> impl Iterator<Item = (Vec2, u8)> {
        self.0.iter().enumerate().flat_map(|(y, row)| {
            (row.iter().enumerate()).map(move |(x, &cell)| (vec2(x as f32, y as f32), cell))
        })
    }

    /// The middle of the bottom of the cell that holds `mark`.
    fn find(&self, mark: u8) -> Vec2 {
        self.cells().find(|(_, cell)| *cell == mark).unwrap().0 + vec2(0.5, 1.0)
    }

    /// The corners of the cells of one kind that a box of `size` overlaps.
    fn under(&self, feet: Vec2, size: Vec2, kind: u8) -> Vec<Vec2> {
        let span = |low: f32, high: f32| (low + 1e-4).floor() as i32..=(high - 1e-4).floor() as i32;
        let cells = span(feet.y - size.y, feet.y)
            .flat_map(|y| span(feet.x - size.x / 2.0, feet.x + size.x / 2.0).map(move |x| (x, y)));
        let at = |x: i32, y: i32| self.0.get(y as usize)?.get(x as usize).copied();
        let found = cells.filter(|&(x, y)| at(x, y) == Some(kind));
        found.map(|(x, y)| vec2(x as f32, y as f32)).collect()
    }
}

impl Scenery for Tiles {
    fn solids(&mut self, left: f32, right: f32) -> Vec<Solid> {
        let near = self
            .cells()
            .filter(|(at, _)| at.x + 1.0 >= left && at.x <= right);
        let solid = |(at, cell): (Vec2, u8)| {
            let corners: &[Vec2] = match cell {
                b'#' | b'-' => &[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y],
                b'/' => &[Vec2::X, Vec2::ONE, Vec2::Y],
                b'\\' => &[Vec2::ZERO, Vec2::ONE, Vec2::Y],
                _ => return None,
            };
            Some(Solid {
                points: corners.iter().map(|&corner| at + corner).collect(),
                is_one_way: cell == b'-',
            })
        };
        near.filter_map(solid).collect()
    }
}

fn athlete(size: Vec2, jump_height: f32) -> Athlete {
    let corners = [
        vec2(-0.5, 0.0),
        vec2(0.5, 0.0),
        vec2(0.5, -1.0),
        vec2(-0.5, -1.0),
    ];
    Athlete {
        shape: corners.map(|corner| corner * size).into(),
        speed: 3.75,
        gravity: GRAVITY,
        jump_height,
        drop_height: 8.0,
        steepest: 1.02,
    }
}

const SIZE: Vec2 = vec2(0.7, 0.9);

fn can_reach(athlete: Athlete, rows: &[&str]) -> bool {
    let mut tiles = Tiles::of(rows);
    let (from, to) = (tiles.find(b'A'), tiles.find(b'B'));
    Atlas::new(athlete)
        .over(&mut tiles, 0.0)
        .can_reach(from, to, 0.1)
}

/// A box among square tiles, with physics that know nothing of the atlas.
struct Trial {
    tiles: Tiles,
    atlas: Atlas,
    runner: Runner,
    size: Vec2,
    feet: Vec2,
    falling: f32,
    is_grounded: bool,
    clock: f64,
    jumps: u32,
}

impl Trial {
    fn new(tiles: Tiles, feet: Vec2, size: Vec2, jump_height: f32) -> Self {
        Self {
            tiles,
            atlas: Atlas::new(athlete(size, jump_height)),
            runner: Runner::default(),
            size,
            feet,
            falling: 0.0,
            is_grounded: true,
            clock: 0.0,
            jumps: 0,
        }
    }

    fn of(rows: &[&str]) -> (Self, Vec2) {
        let tiles = Tiles::of(rows);
        let (from, to) = (tiles.find(b'A'), tiles.find(b'B'));
        (Self::new(tiles, from, SIZE, 2.5), to)
    }

    fn frame(&mut self, point: Option<Vec2>) -> Action {
        let now = Stance {
            feet: self.feet,
            is_grounded: self.is_grounded,
            speed: 3.75,
            delta: DELTA,
            ..Stance::default()
        };
        let target = point.map(|point| Target {
            point,
            within: 0.1,
            patience: 3.0,
        });
        self.clock += f64::from(DELTA);
        let mut course = self.atlas.over(&mut self.tiles, self.clock);
        let action = self.runner.step(&now, target.as_ref(), &mut course);
        match action {
            Action::Go(motion) => self.slide(motion),
            _ => self.runner.stop(),
        }
        action
    }

    fn slide(&mut self, motion: Motion) {
        self.jumps += u32::from(motion.launch.is_some());
        self.feet.y += motion.sinking.map_or(0.0, |_| 0.05);
        self.falling = match motion.launch {
            Some(launch) => GRAVITY * DELTA / 2.0 - launch,
            None => self.falling + GRAVITY * DELTA,
        };
        self.feet.x += motion.across * DELTA;
        if let Some(wall) = self.tiles.under(self.feet, self.size, b'#').first() {
            self.feet.x = wall.x + 0.5 - (0.5 + self.size.x / 2.0).copysign(motion.across);
        }
        let was = self.feet.y;
        self.feet.y += self.falling * DELTA;
        let mut hits = self.tiles.under(self.feet, self.size, b'#');
        let planks = self.tiles.under(self.feet, self.size, b'-');
        hits.extend(planks.into_iter().filter(|plank| was <= plank.y + 1e-4));
        self.is_grounded = !hits.is_empty() && self.falling > 0.0;
        if let Some(hit) = hits.first() {
            self.feet.y = if self.is_grounded {
                hit.y
            } else {
                hit.y + 1.0 + self.size.y
            };
            self.falling = 0.0;
        }
    }

    fn arrives(&mut self, point: Vec2) -> bool {
        let mut actions = (0..60 * 90).map(|_| self.frame(Some(point)));
        let end = actions.find(|action| !matches!(action, Action::Go(_)));
        end.expect("the move never ended") == Action::Arrived
    }
}

#[test]
fn it_jumps_as_high_and_as_far_as_it_can() {
    let ledge = ["......", "....B.", "...###", "A..###", "######"];
    assert!(can_reach(athlete(SIZE, 2.0), &ledge));
    assert!(!can_reach(athlete(SIZE, 1.9), &ledge));
    assert!(can_reach(athlete(SIZE, 2.5), &["A....B", "##..##"]));
    assert!(can_reach(athlete(SIZE, 2.5), &["A.....B", "##...##"]));
    assert!(!can_reach(athlete(SIZE, 2.5), &["A.......B", "##.....##"]));
    assert!(!can_reach(athlete(SIZE, 0.0), &["A...B", "##.##"]));
}

#[test]
fn a_ceiling_shortens_a_jump() {
    assert!(can_reach(
        athlete(SIZE, 2.5),
        &["######", "......", "A....B", "##..##"]
    ));
    assert!(!can_reach(
        athlete(SIZE, 2.5),
        &["#######", "A.....B", "##...##"]
    ));
}

#[test]
fn only_a_one_way_floor_is_passed_through() {
    for (floor, passes) in [("#---#", true), ("#####", false)] {
        for (upper, lower) in [("#.A.#", "#.B.#"), ("#.B.#", "#.A.#")] {
            let rows = ["#...#", upper, floor, lower, "#####"];
            assert_eq!(can_reach(athlete(SIZE, 2.5), &rows), passes, "{rows:?}");
        }
    }
}

#[test]
fn slopes_are_walked_by_any_shape_unless_they_are_too_steep() {
    let hill = ["...B....", "../#\\...", "A/###\\..", "########"];
    let capsule = rounded([vec2(0.0, -0.3), vec2(0.0, -0.6)], 0.3);
    for shape in [athlete(SIZE, 0.0).shape, capsule] {
        let walker = Athlete {
            shape,
            ..athlete(SIZE, 0.0)
        };
        assert!(can_reach(walker.clone(), &hill));
        assert!(!can_reach(
            Athlete {
                steepest: 0.7,
                ..walker
            },
            &hill
        ));
    }
}

#[test]
fn it_drops_no_farther_than_it_may() {
    let cliff = ["A..", "#..", "#..", "#.B", "###"];
    for (drop_height, drops) in [(3.0, true), (2.9, false)] {
        assert_eq!(
            can_reach(
                Athlete {
                    drop_height,
                    ..athlete(SIZE, 2.5)
                },
                &cliff
            ),
            drops
        );
    }
}

#[test]
fn it_takes_no_drop_towards_a_goal_that_it_cannot_reach() {
    let rows = [
        "A..........B",
        "###.......##",
        "#..........#",
        "#..........#",
        "#..........#",
        "############",
    ];
    let (mut trial, goal) = Trial::of(&rows);
    assert!(!trial.arrives(goal));
    assert!(
        trial.feet.y == 1.0 && (2.0..3.0).contains(&trial.feet.x),
        "{}",
        trial.feet
    );
}

#[test]
fn it_sees_tiles_come_and_go() {
    let (mut trial, goal) = Trial::of(&["A.............B", "###.......#####"]);
    assert!(!trial.arrives(goal));
    trial.tiles.0[1].fill(b'#');
    assert!(trial.arrives(goal) && trial.jumps == 0);
    let home = trial.tiles.find(b'A');
    (0..10).for_each(|_| _ = trial.frame(Some(home)));
    trial.tiles.0[1][5..7].fill(b'.');
    assert!(trial.arrives(home) && trial.jumps == 1);
}

#[test]
fn a_leap_is_finished_when_the_move_is_called_off() {
    let (mut trial, goal) = Trial::of(&["A......B", "###..###"]);
    while trial.is_grounded {
        trial.frame(Some(goal));
    }
    trial.runner.stop();
    (0..90).for_each(|_| _ = trial.frame(None));
    assert!(trial.is_grounded && trial.feet.x > 4.9, "{}", trial.feet);
}

#[test]
fn a_stroll_stops_short_of_each_ledge() {
    let mut tiles = Tiles::of(&["...A...", "..####."]);
    let (here, mut atlas) = (tiles.find(b'A'), Atlas::new(athlete(SIZE, 2.5)));
    let mut course = atlas.over(&mut tiles, 0.0);
    let [left, near, right] = [-9.0, 1.0, 9.0].map(|way| course.along(here, way).unwrap().x);
    assert!(
        (2.2..2.7).contains(&left) && (5.3..5.8).contains(&right),
        "{left} {right}"
    );
    assert!((near - 4.5).abs() < 0.15);
}

fn pick(random: &mut Random, count: usize) -> usize {
    (random.unit() * count as f64) as usize
}

/// A walled cave with ledges, planks and pillars.
fn cave(random: &mut Random, bars: usize) -> Tiles {
    let (width, height) = (26, 14);
    let mut rows = vec![vec![b'.'; width]; height];
    for _ in 0..bars {
        let (x, y, length) = (
            pick(random, width),
            pick(random, height),
            1 + pick(random, 5),
        );
        match pick(random, 4) {
            0 => rows
                .iter_mut()
                .skip(y)
                .take(length)
                .for_each(|row| row[x] = b'#'),
            kind => rows[y][x..width.min(x + length)].fill(if kind == 1 { b'-' } else { b'#' }),
        }
    }
    rows.iter_mut()
        .for_each(|row| (row[0], row[width - 1]) = (b'#', b'#'));
    rows[0].fill(b'#');
    rows[height - 1].fill(b'#');
    Tiles(rows)
}

#[test]
fn every_move_in_a_cave_ends_as_was_foreseen() {
    let (mut arrived, mut failed) = (0, 0);
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let tiles = cave(&mut random, 30);
        let size = [SIZE, vec2(0.45, 0.7), vec2(0.8, 1.7)][seed as usize % 3];
        let tops = tiles
            .cells()
            .filter(|(at, cell)| *cell != b'.' && at.y > 2.0);
        let tops = tops.map(|(at, _)| at + vec2(0.5, 0.0));
        let stands: Vec<_> = tops
            .filter(|&at| tiles.under(at, size, b'#').is_empty())
            .collect();
        let mut trial = Trial::new(tiles, Vec2::ZERO, size, [2.5, 3.2][seed as usize % 2]);
        for turn in 0..4 {
            let [from, to] = [(); 2].map(|()| stands[pick(&mut random, stands.len())]);
            (trial.feet, trial.runner) = (from, Runner::default());
            let is_foreseen = trial
                .atlas
                .over(&mut trial.tiles, trial.clock)
                .can_reach(from, to, 0.1);
            let note = format!("seed {seed}, move {turn}: {from} to {to}");
            assert_eq!(
                trial.arrives(to),
                is_foreseen,
                "{note}, ended at {}",
                trial.feet
            );
            assert!(!is_foreseen || trial.feet.distance(to) < 0.2, "{note}");
            *if is_foreseen {
                &mut arrived
            } else {
                &mut failed
            } += 1;
        }
    }
    assert!(arrived > 80 && failed > 10, "{arrived} and {failed}");
}

#[test]
fn from_above_a_way_is_found_wherever_open_cells_join() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut tiles = cave(&mut random, 60);
        tiles
            .0
            .iter_mut()
            .flatten()
            .filter(|cell| **cell == b'-')
            .for_each(|cell| *cell = b'#');
        let open: Vec<_> = tiles
            .cells()
            .filter(|(_, cell)| *cell == b'.')
            .map(|(at, _)| at)
            .collect();
        let [from, to] = [(); 2].map(|()| open[pick(&mut random, open.len())]);
        let (mut joined, mut next) = (vec![from], 0);
        while let Some(&cell) = joined.get(next) {
            let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|side| cell + side);
            let new = Vec::from_iter(
                sides
                    .into_iter()
                    .filter(|at| open.contains(at) && !joined.contains(at)),
            );
            joined.extend(new);
            next += 1;
        }
        let (size, middle) = (Vec2::splat(0.9), vec2(0.5, 0.95));
        let way = Atlas::new(Athlete::overhead(athlete(size, 0.0).shape))
            .over(&mut tiles, 0.0)
            .way_across(from + middle, to + middle);
        assert_eq!(
            way.last() == Some(&(to + middle)),
            joined.contains(&to),
            "seed {seed}"
        );
        for leg in way.windows(2) {
            // It may cut a corner by a column.
            let mut points = (0..=50).map(|step| leg[0].lerp(leg[1], step as f32 / 50.0));
            let is_free = |at: Vec2| {
                tiles
                    .under(at - Vec2::Y * 0.15, size - 0.3, b'#')
                    .is_empty()
            };
            assert!(points.all(is_free), "seed {seed}: {leg:?}");
        }
    }
}
