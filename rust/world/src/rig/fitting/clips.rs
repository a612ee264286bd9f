//! Choosing a model's clip for each animation that the ready-made trees play.

use super::figure::has_any;
use crate::rig::best_match;
use crate::rig::names::{QUALIFIERS, words_of};

/// Words that exporters use for a clip that nobody has named.
const NAMELESS: &str = "mixamo com take animation anim action armature clip default scene unreal";

/// One of a model's clips.
#[derive(Clone, Debug)]
pub struct ClipInfo {
    /// With its library.
    pub name: String,
    /// Of one pass.
    pub seconds: f64,
}

/// An animation that trees ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Role {
    /// What trees call it.
    pub name: &'static str,
    /// Words for it in a clip's name, the likeliest first.
    words: &'static str,
    /// Seconds: the shortest that would serve, the usual, and the longest.
    lengths: [f64; 3],
}

/// The clip that plays a [`Role`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Casting {
    /// Its place among the clips.
    pub clip: usize,
    /// Whether only its length spoke for it.
    pub is_guess: bool,
}

const fn role(name: &'static str, words: &'static str, lengths: [f64; 3]) -> Role {
    Role {
        name,
        words,
        lengths,
    }
}

#[rustfmt::skip]
const ROLES: [Role; 10] = [
    role("idle", "idle stand standing breathe breathing hover", [0.0, 3.0, 120.0]),
    role("walk", "walk walking shamble stalk move moving crawl fly flying", [0.2, 1.1, 6.0]),
    role("run", "run running jog jogging sprint stride chase gallop", [0.2, 0.7, 4.0]),
    role("attack", "attack punch punching melee slash swipe swiping strike swing stab bite claw smash kick", [0.2, 1.2, 5.0]),
    role("search", "search searching look looking scan sniff", [0.8, 3.0, 30.0]),
    role("stun", "stun stunned dizzy stagger hurt flinch hit damage", [0.2, 4.0, 30.0]),
    role("menace", "menace roar scream taunt threaten yell", [0.5, 2.0, 8.0]),
    role("door_open", "open opening interact", [0.2, 0.8, 5.0]),
    role("door_bang", "bang banging knock knocking pound", [0.5, 2.0, 8.0]),
    role("death", "death die dying dead", [0.0, 1.5, 15.0]),
];

impl Role {
    /// The role that trees know as `name`.
    pub fn named(name: &str) -> Option<Self> {
        ROLES.into_iter().find(|role| role.name == name)
    }

    /// The clip of its very name, or else the plainest that has one of its words and a length that
    /// suits it. The walk and the idle of a model whose clips have no names are told by length alone.
    pub fn cast(self, clips: &[ClipInfo]) -> Option<Casting> {
        let titles: Vec<_> = clips.iter().map(|clip| title(&clip.name)).collect();
        let exact = best_match(self.name, titles.iter().copied());
        let exact = exact.filter(|&clip| titles[clip].eq_ignore_ascii_case(self.name));
        let by_words = || self.closest(clips, |clip| self.rank(&words_of(titles[clip])));
        let by_length = || {
            let lengths = match self.name {
                "idle" => 2.0..f64::INFINITY,
                "walk" => 0.4..2.0,
                _ => return None,
            };
            let fits =
                |clip: usize| is_nameless(titles[clip]) && lengths.contains(&clips[clip].seconds);
            self.closest(clips, |clip| fits(clip).then_some(()))
        };
        let named = exact.or_else(by_words);
        Some(Casting {
            clip: named.or_else(by_length)?,
            is_guess: named.is_none(),
        })
    }

    /// Of the clips that have a `rank` and a fit length, the first in rank and then the most usual in length.
    fn closest<R: PartialOrd>(
        self,
        clips: &[ClipInfo],
        rank: impl Fn(usize) -> Option<R>,
    ) -> Option<usize> {
        let [shortest, usual, longest] = self.lengths;
        let scored = clips.iter().enumerate().filter_map(|(place, clip)| {
            (shortest..=longest).contains(&clip.seconds).then_some(())?;
            Some((rank(place)?, (clip.seconds / usual).ln().abs(), place))
        });
        let closest = scored.reduce(|best, next| if next < best { next } else { best });
        closest.map(|(.., place)| place)
    }

    /// How loosely a clip of these `words` means this role, if it does. Less is closer.
    fn rank(self, words: &[String]) -> Option<(usize, usize)> {
        let place = |role: Self| role.words.split(' ').position(|word| has_any(words, word));
        // `idle_look_around` is a search and `standing_melee` a blow, but `run_attack` is neither.
        let is_another = |other: &Self| {
            let is_weak = other.name == "idle" || (self.name == "attack" && other.name == "stun");
            *other != self && !is_weak && place(*other).is_some()
        };
        let is_variant = QUALIFIERS.split(' ').any(|word| {
            let is_a_hand = matches!(word, "left" | "right" | "l" | "r");
            has_any(words, word) && !(is_a_hand && self.name == "attack")
        });
        let is_plain = !is_variant && !has_any(words, "jump air") && !ROLES.iter().any(is_another);
        Some((place(self).filter(|_| is_plain)?, words.len()))
    }
}

/// The last part of `name` that means something: every clip from Mixamo is `mixamo_com`, in a
/// library that is named after its file.
fn title(name: &str) -> &str {
    (name.rsplit(['/', '|']).find(|part| !is_nameless(part))).unwrap_or(name)
}

fn is_nameless(name: &str) -> bool {
    (words_of(name).iter()).all(|word| NAMELESS.split(' ').any(|other| other == word))
}
