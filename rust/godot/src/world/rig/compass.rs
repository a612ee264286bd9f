//! Showing a direction with a 2D character's clips: by their names, or by the points of a blend space.

use glam::Vec2;
use prowl_world::rig::graph::{Graph, Kind, Step};
use prowl_world::rig::{Directions, View, direction_in};

use super::mixer::{Clip, Mixer};
use crate::engine::prelude::*;
use crate::world::facing::{Aspect, facing_of};

/// A blend space that holds one move's directions.
struct Blend {
    part: usize,
    points: Vec<Vec2>,
    /// The unit vector that each point shows.
    directions: Vec<Vec2>,
}

impl Blend {
    fn of(graph: &Graph, part: usize) -> Option<Self> {
        let Kind::Blend {
            parameter: "blend_position",
            points,
        } = &graph.parts()[part].kind
        else {
            return None;
        };
        // The names know best, as up may be either way in the blend.
        let named = (0..points.len()).map(|input| {
            match &graph.parts()[graph.input(Step { part, input })?].kind {
                Kind::Clip { animation, .. } => Some(direction_in(animation)?.0),
                _ => None,
            }
        });
        let placed = || {
            let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
            let surrounds = (sides.iter()).all(|side| points.iter().any(|at| at.dot(*side) > 0.0));
            surrounds.then(|| points.iter().map(|at| at.try_normalize()).collect())?
        };
        let directions: Vec<_> = named.collect::<Option<_>>().or_else(placed)?;
        (directions.iter().any(|other| *other != directions[0])).then(|| Self {
            part,
            points: points.clone(),
            directions,
        })
    }
}

/// The directions that one mixer can show.
pub struct Compass {
    names: Directions,
    blends: Vec<Blend>,
    /// The direction that is asked for, and the one that last showed.
    facing: Vec2,
    shown: Vec2,
}

impl Compass {
    /// `None` if the mixer has only a side view, or is a 3D character's.
    pub fn of(mixer: &Mixer, character: &Gd<Node>) -> Option<Self> {
        is::<Node2D>(character).then_some(())?;
        let blends: Vec<_> = match mixer {
            Mixer::Tree(tree) => (0..tree.graph.parts().len())
                .filter_map(|part| Blend::of(&tree.graph, part))
                .collect(),
            _ => Vec::new(),
        };
        let names = Directions::among(&mixer.names()).filter(|_| blends.is_empty());
        (names.is_some() || !blends.is_empty()).then(|| Self {
            names: names.unwrap_or_default(),
            blends,
            facing: Vec2::ZERO,
            shown: Vec2::ZERO,
        })
    }

    /// The first mixer under `character` that has directions.
    pub fn under(character: &Gd<Node>) -> Option<(Mixer, Self)> {
        let mut mixers = Mixer::all_under(character).into_iter();
        mixers.find_map(|mixer| Self::of(&mixer, character).map(|compass| (mixer, compass)))
    }

    pub fn is_seen_from_above(&self) -> bool {
        let mut directions = self.blends.iter().flat_map(|blend| &blend.directions);
        self.names.is_seen_from_above() || directions.any(|way| way.y != 0.0)
    }

    /// The direction of the gait that is on the screen, as its scene may have chosen.
    pub fn on_screen(&self, mixer: &Mixer) -> Option<Vector2> {
        let clip = clip_on_screen(mixer).filter(|clip| self.names.gait_of(clip).is_some())?;
        let (direction, _) = direction_in(&clip)?;
        Some(Vector2::new(direction.x, direction.y))
    }

    /// Takes the direction to show, and tells whether it is a new one.
    pub fn point(&mut self, direction: Vector2) -> bool {
        let direction = Vec2::from(direction.to_array());
        let is_new = direction.dot(self.facing) < 0.9999;
        if is_new {
            self.facing = direction;
        }
        is_new
    }

    /// The name of the clip that shows the move `name`, if it has directions.
    pub fn name_for(&self, name: &str) -> Option<&str> {
        Some(self.names.pick(name, self.facing, self.shown)?.0)
    }

    /// Sets the blends, notes that the move `name` shows, and tells whether its sprite must be flipped.
    pub fn show(&mut self, mixer: &Mixer, name: &str) -> Option<bool> {
        let mut view = self
            .names
            .pick(name, self.facing, self.shown)
            .map(|(_, view)| view);
        if let Mixer::Tree(tree) = mixer {
            for blend in &self.blends {
                let nearest = View::nearest(&blend.directions, self.facing, self.shown)?;
                tree.set_blend(blend.part, blend.points[nearest.index]);
                if view.is_none() || tree.is_showing(blend.part) {
                    view = Some(nearest);
                }
            }
        }
        match view {
            Some(view) => {
                self.shown = view.direction;
                Some(view.is_flipped)
            }
            // `attack_left` is as it was drawn, and a clip with no direction is a side view.
            None if direction_in(name).is_some() => Some(false),
            None => (self.facing.x.abs() > 0.2).then_some(self.facing.x < 0.0),
        }
    }

    /// For a character with no animator: turns the gait that is on the screen, from the same frame.
    pub fn turn_gait(&mut self, mixer: &Mixer) -> Option<bool> {
        let (playing, clip) = (mixer.playing(), clip_on_screen(mixer).unwrap_or_default());
        let Some(gait) = self.names.gait_of(&clip).map(String::from) else {
            return self.show(mixer, "").filter(|_| !self.blends.is_empty());
        };
        let turned = self.name_for(&gait).filter(|&name| name != clip);
        let turned = turned.and_then(|name| mixer.find(name));
        let is_flipped = self.show(mixer, &gait);
        match (turned, playing) {
            (Some(turned), Some((_, position))) => mixer.play(&turned, position, 1.0, Some(0.0)),
            (Some(turned), None) => mixer.rest_on(&turned),
            (None, _) => {}
        }
        is_flipped
    }
}

fn clip_on_screen(mixer: &Mixer) -> Option<String> {
    let playing = mixer.playing().map(|(clip, _)| clip.name.to_string());
    playing.or_else(|| mixer.resting_on())
}

/// Whether `mixer` is playing `name`, in any direction.
pub fn is_on(mixer: &Mixer, character: &Gd<Node>, name: &str) -> bool {
    let compass = Compass::of(mixer, character);
    let turned = compass
        .iter()
        .flat_map(|compass| compass.names.clips_of(name));
    let mut names = turned.map(String::as_str).chain([name]);
    names.any(|name| mixer.find(name).is_some_and(|clip| mixer.is_on(&clip)))
}

/// For a character with no animator: the clip for `name`, in the direction that it faces.
pub fn find_facing(mixer: &Mixer, character: &Gd<Node>, name: &str) -> Option<Clip> {
    let turned = Compass::of(mixer, character).and_then(|mut compass| {
        let facing = facing_of(id_of(character));
        let aspect = facing.aspect.get().unwrap_or(Aspect {
            direction: Vector2::RIGHT,
            flips: false,
        });
        compass.point(aspect.direction);
        let clip = mixer.find(compass.name_for(name)?)?;
        if let Some(is_flipped) = compass.show(mixer, name).filter(|_| aspect.flips) {
            facing.set_flipped(is_flipped);
        }
        Some(clip)
    });
    turned.or_else(|| mixer.find(name))
}
