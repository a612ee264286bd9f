//! The shape of an animation tree, and the way through it to each animation.

mod gaits;
#[cfg(test)]
mod tests;

use glam::Vec2;

pub use self::gaits::Pacing;
use super::best_match;

/// What a part does with its inputs.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Plays one clip.
    Clip {
        /// Its name in the library.
        animation: String,
        /// Of one pass.
        seconds: f64,
        /// Whether it goes on after that.
        loops: bool,
    },
    /// Shows one of its states.
    Machine {
        /// The states that it goes through from its start, unasked.
        opening: Vec<usize>,
        /// Whether it leaves its start without being told to.
        starts_itself: bool,
        /// Whether the machine above it takes its orders.
        is_grouped: bool,
    },
    /// Shows one of its inputs.
    Transition,
    /// Plays its second input once over its first.
    OneShot,
    /// Mixes the inputs that are nearest to a position.
    Blend {
        /// The name of that position.
        parameter: &'static str,
        /// Where each input is. On a line, y is 0.
        points: Vec<Vec2>,
    },
    /// Lays other inputs over one that always shows.
    Layer {
        /// The name of the amount.
        parameter: &'static str,
        /// The input that always shows. Each other is at its distance from this one.
        base: usize,
    },
    /// Changes the speed of its input.
    TimeScale,
    /// Passes on its first input.
    Through,
}

/// One node of an animation tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// What its parameters' names start with. No other part has the same.
    pub path: String,
    /// The name by which a machine or a transition above chooses it.
    pub slot: String,
    /// Its own name in a blend tree.
    pub name: String,
    /// What it does.
    pub kind: Kind,
}

/// One input of one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The part's number.
    pub part: usize,
    /// The input's place among the part's.
    pub input: usize,
}

/// The parts that reach an animation tree's output. Part 0 is the root.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    parts: Vec<Part>,
    /// For each part, the input that it feeds.
    feeds: Vec<Option<Step>>,
}

/// Tells which input of a part shows most at present.
pub type Showing<'a> = &'a dyn Fn(usize) -> Option<usize>;

impl Graph {
    /// Adds a part that `feeds` an earlier one, and gives its number.
    pub fn add(&mut self, part: Part, feeds: Option<Step>) -> usize {
        self.parts.push(part);
        self.feeds.push(feeds);
        self.parts.len() - 1
    }

    /// Every part, each after the one that it feeds.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The part whose parameters start with `path`.
    pub fn at(&self, path: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.path == path)
    }

    /// The part that is connected to an input.
    pub fn input(&self, step: Step) -> Option<usize> {
        self.feeds.iter().position(|&feeds| feeds == Some(step))
    }

    /// The input of `part` that has this slot's name.
    pub fn input_named(&self, part: usize, slot: &str) -> Option<usize> {
        let mut inputs = self.feeds.iter().zip(&self.parts);
        inputs.find_map(|(feeds, other)| {
            let step = feeds.filter(|step| step.part == part && other.slot == slot)?;
            Some(step.input)
        })
    }

    /// The inputs that lead from the root to `part`.
    pub fn route(&self, part: usize) -> Vec<Step> {
        let mut route: Vec<_> =
            std::iter::successors(self.feeds[part], |step| self.feeds[step.part]).collect();
        route.reverse();
        route
    }

    /// The inputs to open so that `part` plays: its route, and the way into each machine within
    /// it that would otherwise wait at its start.
    pub fn way_to(&self, part: usize, showing: Showing) -> Vec<Step> {
        let inside = self.route(self.clip_of(part, showing).unwrap_or(part));
        let mut way = self.route(part);
        let entries = inside.into_iter().skip(way.len()).filter(|step| {
            matches!(
                self.parts[step.part].kind,
                Kind::Machine {
                    starts_itself: false,
                    ..
                }
            )
        });
        way.extend(entries);
        way
    }

    /// Every name that can be played, with its part: states, inputs and nodes before clips.
    pub fn names(&self) -> Vec<(&str, usize)> {
        let numbered = || self.parts.iter().enumerate();
        let slots = numbered().map(|(number, part)| (part.slot.as_str(), number));
        let nodes = numbered().filter_map(|(part, own)| match own.kind {
            Kind::OneShot => Some((own.name.as_str(), self.input(Step { part, input: 1 })?)),
            Kind::TimeScale => None,
            _ => Some((own.name.as_str(), part)),
        });
        let clips = numbered().filter_map(|(number, part)| match &part.kind {
            Kind::Clip { animation, .. } => Some((animation.as_str(), number)),
            _ => None,
        });
        let names = slots.chain(nodes).chain(clips);
        names.filter(|(name, _)| !name.is_empty()).collect()
    }

    /// The part that a tree means by `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.find_among(name, |_| true)
    }

    fn find_among(&self, name: &str, is_fit: impl Fn(usize) -> bool) -> Option<usize> {
        let mut names = self.names();
        names.retain(|&(_, part)| is_fit(part));
        let place = best_match(name, names.iter().map(|&(name, _)| name))?;
        Some(self.overlay_of(names[place].1))
    }

    /// A layer's name stands for what it lays over the rest.
    fn overlay_of(&self, part: usize) -> usize {
        match self.parts[part].kind {
            Kind::Layer { base, .. } => {
                let input = base + 1;
                self.input(Step { part, input }).unwrap_or(part)
            }
            _ => part,
        }
    }

    /// The clip that shows most when `part` is played from its start.
    pub fn clip_of(&self, part: usize, showing: Showing) -> Option<usize> {
        self.clip_under(part, &|part| match &self.parts[part].kind {
            Kind::Machine { opening, .. } => opening.first().copied(),
            Kind::OneShot => Some(0),
            _ => showing(part),
        })
    }

    /// The clip that shows most under `part`, leaving out what is laid over it.
    pub fn clip_under(&self, part: usize, showing: Showing) -> Option<usize> {
        let input = match self.parts.get(part)?.kind {
            Kind::Clip { .. } => return Some(part),
            Kind::Layer { base, .. } => base,
            Kind::TimeScale | Kind::Through => 0,
            _ => showing(part)?,
        };
        self.clip_under(self.input(Step { part, input })?, showing)
    }

    /// The seconds of one pass of `part`, and whether it goes on after that.
    pub fn timing(&self, part: usize, showing: Showing) -> Option<(f64, bool)> {
        let of_input = |input| self.timing(self.input(Step { part, input })?, showing);
        match &self.parts[part].kind {
            Kind::Clip { seconds, loops, .. } => Some((*seconds, *loops)),
            Kind::Machine { opening, .. } => {
                let passes = opening.iter().filter_map(|&state| of_input(state));
                passes.reduce(|(before, _), (seconds, loops)| (before + seconds, loops))
            }
            Kind::Blend { .. } | Kind::Transition => of_input(showing(part)?),
            Kind::Layer { base, .. } => of_input(*base),
            Kind::OneShot | Kind::TimeScale | Kind::Through => of_input(0),
        }
    }

    /// Whether every input on the way to `part` is open.
    pub fn shows(&self, part: usize, showing: Showing) -> bool {
        self.route(part)
            .into_iter()
            .all(|step| match self.parts[step.part].kind {
                Kind::Layer { base, .. } if step.input == base => true,
                Kind::TimeScale | Kind::Through => true,
                _ => showing(step.part) == Some(step.input),
            })
    }

    /// Whether `part` plays over `other`, which goes on beneath it.
    pub fn lies_over(&self, part: usize, other: usize) -> bool {
        let mut pairs = self.route(part).into_iter().zip(self.route(other));
        pairs.find(|(a, b)| a != b).is_some_and(|(fork, _)| {
            matches!(
                self.parts[fork.part].kind,
                Kind::OneShot | Kind::Layer { .. }
            )
        })
    }

    /// The time scales that set the speed of `part`, from the root down.
    pub fn scales_of(&self, part: usize, showing: Showing) -> Vec<usize> {
        let route = self.route(self.clip_of(part, showing).unwrap_or(part));
        let parts = route.into_iter().map(|step| step.part);
        parts
            .filter(|&part| self.parts[part].kind == Kind::TimeScale)
            .collect()
    }
}
