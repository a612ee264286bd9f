//! A level of boxes, and round bodies that slide along them and cannot enter each other.

use glam::{Vec3, Vec3Swizzles, vec3};

use crate::bulk::Bulk;
use crate::motion::{
    Clearance, Collision, Destination, Obstacle, Pilot, Situation, Stride, Traffic, Walk, Way,
};

pub const DELTA: f32 = 1.0 / 60.0;
pub const SPEED: f32 = 3.0;

/// Boxes, each by its least and its greatest corner.
#[derive(Clone, Default)]
pub struct Boxes(pub Vec<(Vec3, Vec3)>);

impl Boxes {
    pub fn ground() -> Self {
        Self::default().with((-1000.0, 1000.0), (-1.0, 0.0), (-1000.0, 1000.0))
    }

    pub fn with(mut self, x: (f32, f32), y: (f32, f32), z: (f32, f32)) -> Self {
        self.0.push((vec3(x.0, y.0, z.0), vec3(x.1, y.1, z.1)));
        self
    }

    pub fn wall(self, x: (f32, f32), z: (f32, f32)) -> Self {
        self.with(x, (0.0, 3.0), z)
    }

    /// From the nearest point of each box beside a body, to its axis.
    fn offsets(&self, feet: Vec3, spared: f32) -> impl Iterator<Item = Vec3> {
        let beside = self
            .0
            .iter()
            .filter(move |(least, most)| most.y > feet.y + spared && least.y < feet.y + 1.8);
        beside.map(move |&(least, most)| (feet - feet.clamp(least, most)).with_y(0.0))
    }
}

impl Clearance for Boxes {
    fn floor(&mut self, point: Vec3) -> Option<Vec3> {
        let under = self
            .0
            .iter()
            .filter(|(least, most)| point.clamp(*least, *most).xz() == point.xz());
        let tops = under
            .map(|(_, most)| most.y)
            .filter(|top| (-1.0..=0.5).contains(&(top - point.y)));
        tops.reduce(f32::max).map(|top| point.with_y(top))
    }

    fn fits(&mut self, feet: Vec3, spared: f32) -> bool {
        self.offsets(feet, spared)
            .all(|offset| offset.length() >= 0.4)
    }

    fn is_walled(&mut self, from: Vec3, to: Vec3) -> bool {
        let mut line = (0..100_u8).map(|step| from.lerp(to, f32::from(step) / 100.0));
        line.any(|point| self.offsets(point, 1.4).any(|offset| offset == Vec3::ZERO))
    }

    fn knee_height(&self) -> f32 {
        0.45
    }
}

#[derive(Default)]
pub struct Body {
    pub feet: Vec3,
    pub goal: Option<Destination>,
    pub pilot: Pilot,
    /// How its last walk ended.
    pub ending: Option<Stride>,
    pub paths: u32,
    pub pace: f32,
    pub is_busy: bool,
    contact: Option<Collision>,
}

pub struct Yard {
    pub level: Boxes,
    pub obstacles: Vec<Obstacle>,
    pub bodies: Vec<Body>,
    pub find: Box<dyn FnMut(Vec3, Vec3) -> Way>,
    pub frame: u64,
    /// The fewest metres that there have been between two bodies' sides.
    pub least_gap: f32,
    traffic: Traffic,
}

impl Yard {
    /// Its paths are straight lines that float over the floor.
    pub fn new(level: Boxes) -> Self {
        Self {
            level,
            obstacles: Vec::new(),
            bodies: Vec::new(),
            find: Box::new(|from, to| super::floating(from, to).into()),
            frame: 0,
            least_gap: f32::INFINITY,
            traffic: Traffic::default(),
        }
    }

    /// Paths go by way of `corners`.
    pub fn by_way_of(mut self, corners: Vec<Vec3>) -> Self {
        self.find =
            Box::new(move |from, to| [vec![from], corners.clone(), vec![to]].concat().into());
        self
    }

    pub fn add(&mut self, feet: Vec3) -> usize {
        self.bodies.push(Body {
            feet,
            pace: 1.0,
            ..Body::default()
        });
        self.bodies.len() - 1
    }

    pub fn send(&mut self, from: Vec3, to: Vec3) -> usize {
        let index = self.add(from);
        self.bodies[index].goal = Some(Destination::point(to, 0.5));
        self.bodies[index].pilot.set_walk(Some(Walk::new(3.0)));
        index
    }

    pub fn seconds(&self) -> f32 {
        self.frame as f32 * DELTA
    }

    /// Runs until every walk has ended, for at most `seconds`, and gives how each did.
    pub fn run(&mut self, seconds: f32) -> Vec<Option<Stride>> {
        let until = self.seconds() + seconds;
        while self.seconds() < until && self.bodies.iter().any(|body| !body.pilot.is_idle()) {
            self.step();
        }
        self.bodies.iter().map(|body| body.ending).collect()
    }

    pub fn step(&mut self) {
        self.frame += 1;
        for index in 0..self.bodies.len() {
            self.step_body(index);
            let own = Bulk::person(self.bodies[index].feet);
            let others = self.bodies[..index]
                .iter()
                .map(|other| Bulk::person(other.feet));
            let gaps = others
                .filter(|other| own.upright_gap(other) == 0.0)
                .map(|other| own.level_gap(&other));
            self.least_gap = gaps.fold(self.least_gap, f32::min);
        }
    }

    fn step_body(&mut self, index: usize) {
        let places: Vec<Vec3> = self.bodies.iter().map(|body| body.feet).collect();
        let body = &mut self.bodies[index];
        let now = Situation {
            id: index as u64 + 1,
            frame: self.frame,
            bulk: Bulk::person(body.feet),
            layers: 1,
            mask: 1,
            contact: body.contact.take(),
            speed: SPEED * body.pace,
            is_shoved: false,
            can_make_way: true,
            is_busy: body.is_busy,
            delta: DELTA,
        };
        if let Some(goal) = body
            .goal
            .filter(|goal| body.pilot.wants_path(body.feet, goal.ground))
        {
            body.paths += 1;
            body.pilot
                .set_path((self.find)(body.feet, goal.ground), body.feet, goal.ground);
        }
        match body.pilot.step(
            &now,
            body.goal.as_ref(),
            &self.obstacles,
            &mut self.traffic,
            &mut self.level,
        ) {
            Stride::Go { direction, limit } => {
                body.feet += direction * limit.min(now.speed * DELTA);
                for _ in 0..4 {
                    let Some(offset) = self
                        .level
                        .offsets(body.feet, 0.45)
                        .find(|offset| offset.length() < 0.399)
                    else {
                        break;
                    };
                    body.feet += offset.normalize_or_zero() * 0.4 - offset;
                    body.contact = Some(Collision {
                        collider: 0,
                        is_loose: false,
                    });
                }
                if self
                    .level
                    .offsets(body.feet, 0.45)
                    .any(|offset| offset.length() < 0.39)
                {
                    body.feet = now.bulk.feet;
                }
                let is_entered = |&other: &usize| {
                    let distance = places[other].distance(body.feet);
                    other != index
                        && (places[other].y - body.feet.y).abs() < 1.8
                        && places[other].xz().distance(body.feet.xz()) < 0.8
                        && distance < places[other].distance(now.bulk.feet)
                };
                if let Some(other) = (0..places.len()).find(is_entered) {
                    body.feet = now.bulk.feet;
                    body.contact = Some(Collision {
                        collider: other as u64 + 1,
                        is_loose: false,
                    });
                }
                body.feet = self
                    .level
                    .floor(body.feet)
                    .expect("it has walked off the floor");
            }
            Stride::Link(link) => body.pilot.take_link(&link, &now, &mut self.level),
            Stride::Leap(feet, _) => body.feet = feet,
            Stride::Stand | Stride::Wait => {}
            ending @ (Stride::Arrived | Stride::Failed) => {
                (body.ending, body.goal) = (Some(ending), None);
                body.pilot.set_walk(None);
            }
        }
    }
}
