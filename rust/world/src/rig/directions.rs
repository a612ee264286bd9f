//! Sprites' clips that come in several directions, such as `walk_left` and `idle_up_right`.
//!
//! A direction is as on the screen: +X is right, and +Y is down.

use glam::Vec2;

use super::Gait;
use super::names::{best_match, words_of};

/// How much nearer, as a cosine, another direction must be to replace the one that shows.
const STICKINESS: f32 = 0.04;
/// Settles a diagonal between four directions for the side, which looks best.
const SIDE_BIAS: f32 = 0.01;

const WORDS: [(&str, Vec2); 8] = [
    ("left l west w", Vec2::NEG_X),
    ("right r east e", Vec2::X),
    ("up u north n back", Vec2::NEG_Y),
    ("down d south s front", Vec2::Y),
    ("nw northwest upleft ul", Vec2::new(-1.0, -1.0)),
    ("ne northeast upright ur", Vec2::new(1.0, -1.0)),
    ("sw southwest downleft dl", Vec2::new(-1.0, 1.0)),
    ("se southeast downright dr", Vec2::new(1.0, 1.0)),
];

/// One of several directions, or its mirror image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Its place among them.
    pub index: usize,
    /// Whether the sprite is to be flipped.
    pub is_flipped: bool,
    /// The unit vector that it then shows.
    pub direction: Vec2,
}

impl View {
    /// The one of the unit `directions` that best shows `facing`, while `shown` is on the screen. A
    /// direction whose opposite side is missing serves for that too.
    pub fn nearest(directions: &[Vec2], facing: Vec2, shown: Vec2) -> Option<Self> {
        let view = |index, is_flipped, direction| Self {
            index,
            is_flipped,
            direction,
        };
        let views = directions.iter().enumerate().flat_map(|(index, &own)| {
            let mirrored = Vec2::new(-own.x, own.y);
            let is_missing = directions.iter().all(|other| other.dot(mirrored) < 0.99);
            let flipped = is_missing.then(|| view(index, true, mirrored));
            [Some(view(index, false, own)), flipped]
                .into_iter()
                .flatten()
        });
        let score = |view: &Self| {
            view.direction.dot(facing)
                + STICKINESS * f32::from(view.direction.dot(shown) > 0.99)
                + SIDE_BIAS * view.direction.x.abs()
        };
        views.reduce(|best, next| {
            if score(&next) > score(&best) {
                next
            } else {
                best
            }
        })
    }
}

/// The unit vector that a clip's name tells, and the rest of that name.
pub fn direction_in(name: &str) -> Option<(Vec2, String)> {
    let mut words = words_of(name.rsplit(['/', '|']).next()?);
    let (mut sum, mut is_side) = (Vec2::ZERO, false);
    words.retain(|word| {
        let found = (WORDS.iter()).find(|(words, _)| words.split(' ').any(|own| own == word));
        sum += found.map_or(Vec2::ZERO, |&(_, direction)| direction);
        is_side |= word == "side";
        found.is_none() && word != "side"
    });
    if is_side && sum.x == 0.0 {
        sum.x = 1.0;
    }
    // `attack2_left` is another move than `attack1_left`, but `45front_left` is only a direction.
    let number = name.trim_start_matches(|letter: char| !letter.is_alphabetic());
    words.extend(Some(
        number.replace(|letter: char| !letter.is_numeric(), ""),
    ));
    words.retain(|word| !word.is_empty());
    Some((sum.try_normalize()?, words.join("_")))
}

/// One move, in each of its directions.
#[derive(Clone, Debug, Default, PartialEq)]
struct Move {
    stem: String,
    names: Vec<String>,
    directions: Vec<Vec2>,
}

/// A character's clips, by move and direction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directions(Vec<Move>);

impl Directions {
    /// `None` unless the character stands, walks or runs in more directions than one.
    pub fn among(names: &[String]) -> Option<Self> {
        let has = |name: &String, word: &str| words_of(name).iter().any(|own| own == word);
        // Without these, `walk_back` is a step backwards.
        let has_front = (names.iter()).any(|name| has(name, "front") || has(name, "down"));
        let mut moves: Vec<Move> = Vec::new();
        for name in names.iter().filter(|name| has_front || !has(name, "back")) {
            let Some((direction, stem)) = direction_in(name) else {
                continue;
            };
            let known = moves.iter().position(|known| known.stem == stem);
            let place = known.unwrap_or_else(|| {
                moves.push(Move {
                    stem,
                    ..Move::default()
                });
                moves.len() - 1
            });
            moves[place].names.push(name.clone());
            moves[place].directions.push(direction);
        }
        // Beside `walk_up` and `walk_down`, `walk` is the side. Beside `walk_left` it is the right.
        for known in &mut moves {
            let plain = (names.iter()).find(|name| name.eq_ignore_ascii_case(&known.stem));
            if let Some(plain) = plain.filter(|_| known.directions.iter().all(|way| way.x <= 0.0)) {
                known.names.push(plain.clone());
                known.directions.push(Vec2::X);
            }
        }
        let found = Self(moves);
        let turns = found
            .gaits()
            .any(|gait| gait.names.len() > 1 || gait.directions[0].x != 0.0);
        turns.then_some(found)
    }

    fn find(&self, name: &str) -> Option<&Move> {
        let stems = || self.0.iter().map(|known| known.stem.as_str());
        let plain = name.replace(|letter: char| !letter.is_alphanumeric(), "");
        let same = stems().position(|stem| stem.replace('_', "").eq_ignore_ascii_case(&plain));
        same.or_else(|| best_match(name, stems()))
            .map(|place| &self.0[place])
    }

    fn gaits(&self) -> impl Iterator<Item = &Move> {
        Gait::ALL
            .into_iter()
            .filter_map(|gait| self.find(gait.name()))
    }

    /// Whether it walks up or down the screen, as only one who is seen from above does.
    pub fn is_seen_from_above(&self) -> bool {
        (self.gaits()).any(|gait| gait.directions.iter().any(|way| way.y != 0.0))
    }

    /// The clip that shows the move `name` for `facing`, as [`View::nearest`] chooses.
    pub fn pick(&self, name: &str, facing: Vec2, shown: Vec2) -> Option<(&str, View)> {
        let known = self.find(name)?;
        let view = View::nearest(&known.directions, facing, shown)?;
        Some((&known.names[view.index], view))
    }

    /// The clips of the move `name`.
    pub fn clips_of(&self, name: &str) -> &[String] {
        self.find(name).map_or(&[], |known| &known.names)
    }

    /// The name of the gait that `clip` is one direction of.
    pub fn gait_of(&self, clip: &str) -> Option<&str> {
        let gait = self
            .gaits()
            .find(|gait| gait.names.iter().any(|own| own == clip));
        gait.map(|gait| gait.stem.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn among(names: &str) -> Option<Directions> {
        Directions::among(&Vec::from_iter(names.split(' ').map(String::from)))
    }

    /// With a `<` after it if it is flipped.
    fn pick(names: &str, name: &str, x: f32, y: f32) -> String {
        let directions = among(names).unwrap();
        let facing = Vec2::new(x, y).normalize();
        let (clip, view) = directions.pick(name, facing, Vec2::ZERO).unwrap();
        format!("{clip}{}", if view.is_flipped { "<" } else { "" })
    }

    #[test]
    fn every_usual_naming_is_read() {
        let four = "walk_left walk_right walk_up walk_down";
        let camel = "RunN RunNE RunE RunSE RunS";
        let angled = "45back_left_idle 45front_right_idle back_idle front_idle side_left_idle";
        let numbered = "idle_left attack1_left attack2_left";
        let cases = [
            (four, "walk", (-1.0, 0.2), "walk_left"),
            (four, "walk", (1.0, -1.0), "walk_right"),
            (four, "walk", (0.5, -1.0), "walk_up"),
            (camel, "run", (-1.0, -1.0), "RunNE<"),
            (camel, "run", (0.1, 1.0), "RunS"),
            (angled, "idle", (-2.0, -1.0), "45back_left_idle"),
            (angled, "idle", (1.0, 0.0), "side_left_idle<"),
            (angled, "idle", (0.0, 1.0), "front_idle"),
            ("walk walk_up walk_down", "walk", (-1.0, 0.0), "walk<"),
            ("walk_side walk_up", "walk", (1.0, 0.0), "walk_side"),
            (
                "idle_up_right idle_down",
                "idle",
                (1.0, -1.0),
                "idle_up_right",
            ),
            (
                "hero/walking-west",
                "walk",
                (1.0, 0.0),
                "hero/walking-west<",
            ),
            (numbered, "attack2", (-1.0, 0.0), "attack2_left"),
        ];
        for (names, name, (x, y), clip) in cases {
            assert_eq!(pick(names, name, x, y), clip);
        }
    }

    #[test]
    fn a_side_view_has_no_directions() {
        for names in [
            "idle walk walk_back",
            "idle run jump_up jump_down",
            "idle attack_up",
        ] {
            assert_eq!(among(names), None, "{names}");
        }
        assert!(!among("walk_left walk_right").unwrap().is_seen_from_above());
        assert!(among("walk walk_up").unwrap().is_seen_from_above());
    }

    #[test]
    fn a_wavering_diagonal_keeps_its_clip() {
        let directions = [Vec2::X, Vec2::Y];
        for shown in directions {
            for degrees in [44.0_f32, 45.0, 46.0] {
                let facing = Vec2::from_angle(degrees.to_radians());
                let view = View::nearest(&directions, facing, shown).unwrap();
                assert_eq!(view.direction, shown);
            }
        }
    }
}
