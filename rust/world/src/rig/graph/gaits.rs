//! Finding idle, walk and run in an animation tree, and blending them by speed.

use glam::Vec2;

use super::{Graph, Kind, Step};
use crate::rig::locomotion::{FASTEST_RATE, USUAL_RUN, USUAL_WALK};
use crate::rig::{Gait, Paces};

/// The settings that show a speed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pacing {
    /// Each blend between gaits, and its position.
    pub blends: Vec<(usize, Vec2)>,
    /// The time scale of the gait, and the rate at which its feet keep up with the ground.
    pub scale: Option<(usize, f32)>,
}

impl Graph {
    /// The parts for [`Gait::ALL`], by `names`, of which an empty one means none. A gait that has
    /// its own name and is not found by it is taken from its place in a blend.
    pub fn gaits(&self, names: [&str; 3]) -> [Option<usize>; 3] {
        let is_clip = |part: usize| matches!(self.parts[part].kind, Kind::Clip { .. });
        let clips = names.map(|name| self.find_among(name, is_clip));
        let mut gaits = [0, 1, 2].map(|gait| {
            // A blend of idle, walk and run is often named after one of them.
            let holds_another = |part: usize| {
                let mut others = (0..3)
                    .filter(|&other| other != gait)
                    .filter_map(|o| clips[o]);
                others.any(|clip| self.route(clip).iter().any(|step| step.part == part))
            };
            let part = self.find_among(names[gait], |part| !holds_another(part))?;
            let loose = clips[gait].filter(|&clip| {
                // The nearest point of a blend that nothing steers could be any direction's.
                self.route(clip).iter().any(|step| step.part == part)
            });
            Some(loose.filter(|_| self.is_blend(part)).unwrap_or(part))
        });
        if let Some(row) = self.row_of_gaits(gaits) {
            let by_place = [Some(row[0]), Some(row[1]), row[2..].last().copied()];
            for (gait, part) in Gait::ALL.into_iter().zip(by_place) {
                let is_free = names[gait as usize] == gait.name() && !gaits.contains(&part);
                if is_free && gaits[gait as usize].is_none() {
                    gaits[gait as usize] = part;
                }
            }
        }
        gaits
    }

    fn is_blend(&self, part: usize) -> bool {
        matches!(self.parts[part].kind, Kind::Blend { .. })
    }

    /// The loops along a blend space's line from 0 upwards, if it starts with the idle, or if it is
    /// the only such line in a tree with no known gaits.
    fn row_of_gaits(&self, known: [Option<usize>; 3]) -> Option<Vec<usize>> {
        let mut rows = (0..self.parts.len()).filter_map(|part| {
            let Kind::Blend {
                points,
                parameter: "blend_position",
            } = &self.parts[part].kind
            else {
                return None;
            };
            let mut inputs: Vec<_> = (0..points.len()).filter(|&i| points[i].x >= 0.0).collect();
            inputs.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
            let is_line = points.iter().all(|point| point.y == 0.0);
            let starts_at_rest = points[*inputs.first()?].x == 0.0;
            let row = inputs.into_iter().map(|input| {
                let clip = self.input(Step { part, input })?;
                matches!(self.parts[clip].kind, Kind::Clip { loops: true, .. }).then_some(clip)
            });
            row.collect::<Option<Vec<_>>>()
                .filter(|row| is_line && starts_at_rest && row.len() > 1)
        });
        match known {
            [None, None, None] => rows.next().filter(|_| rows.next().is_none()),
            [Some(idle), ..] => rows.find(|row| row[0] == idle),
            [None, walk, run] => {
                rows.find(|row| row[1..].iter().any(|&p| [walk, run].contains(&Some(p))))
            }
        }
    }

    /// The speeds that the walk and the run are taken to be made for: those `known`, or else their
    /// places in a blend space that is laid out in the body's speeds, with `units` to the metre.
    pub fn paces(&self, gaits: [Option<usize>; 3], known: Paces, units: f32) -> Paces {
        let place = |gait: Gait| {
            let route = self.route(gaits[gait as usize]?);
            route.into_iter().rev().find_map(|step| {
                let Kind::Blend { points, .. } = &self.parts[step.part].kind else {
                    return None;
                };
                // A blend that ends at 1 counts in shares, and says nothing of speed.
                let is_in_speeds = points.iter().any(|point| point.length() > 1.5);
                is_in_speeds.then(|| points[step.input].length() / units)
            })
        };
        let pace = |gait, known: Option<f32>| {
            known.map(|pace| {
                if pace > 0.0 {
                    pace
                } else {
                    place(gait).unwrap_or(0.0)
                }
            })
        };
        Paces {
            walk: pace(Gait::Walk, known.walk),
            run: pace(Gait::Run, known.run),
        }
    }

    /// How to show `speed`, in metres a second, while the body is in `gait`.
    pub fn pacing(
        &self,
        gaits: [Option<usize>; 3],
        paces: Paces,
        gait: Gait,
        speed: f32,
    ) -> Pacing {
        let known = |pace: Option<f32>| pace.filter(|&pace| pace > 0.0);
        let (walk, run) = (known(paces.walk), known(paces.run));
        let usual_walk = run.map_or(USUAL_WALK, |run| USUAL_WALK.min(run / 2.0));
        let walk_speed = walk.unwrap_or(usual_walk);
        let run_speed = run.unwrap_or(USUAL_RUN).max(walk_speed * 1.1);
        let speeds = [0.0, walk_speed, run_speed];
        let routes = gaits.map(|part| part.map(|part| self.route(part)).unwrap_or_default());

        let mut pacing = Pacing::default();
        // The speeds that blending alone can show, from this gait.
        let (mut slowest, mut fastest) = (speeds[gait as usize], speeds[gait as usize]);
        for (part, own) in self.parts.iter().enumerate() {
            let Kind::Blend { points, .. } = &own.kind else {
                continue;
            };
            let knot = |gait: usize| {
                let step = routes[gait].iter().find(|step| step.part == part)?;
                Some((speeds[gait], points[step.input]))
            };
            let knots: Vec<_> = (0..3).filter_map(knot).collect();
            if knots.iter().all(|knot| knot.1 == knots[0].1) {
                continue;
            }
            pacing.blends.push((part, interpolate(&knots, speed)));
            if knot(gait as usize).is_some() {
                slowest = slowest.min(knots[0].0);
                fastest = fastest.max(knots[knots.len() - 1].0);
            }
        }

        let mut above = routes[gait as usize].iter().rev().map(|step| step.part);
        let scale = above.find(|&part| self.parts[part].kind == Kind::TimeScale);
        let rate = match gait {
            Gait::Idle => walk.or(run).map(|_| 1.0),
            _ => [None, walk, run][gait as usize]
                .map(|_| (speed / speed.clamp(slowest, fastest).max(1e-3)).min(FASTEST_RATE)),
        };
        pacing.scale = scale.zip(rate);
        pacing
    }
}

/// The position at `speed` along `knots`, which go from the slowest to the fastest.
fn interpolate(knots: &[(f32, Vec2)], speed: f32) -> Vec2 {
    knots.windows(2).fold(knots[0].1, |position, pair| {
        let share = (speed - pair[0].0) / (pair[1].0 - pair[0].0);
        position + (pair[1].1 - pair[0].1) * share.clamp(0.0, 1.0)
    })
}
