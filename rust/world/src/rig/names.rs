//! Telling which of a rig's names means a tree's.

/// The words that rigs use for each well-known animation, the likeliest first.
const SYNONYMS: [&[&str]; 8] = [
    &["idle"],
    &["walk", "walking"],
    &["run", "running", "jog", "jogging", "sprint"],
    &["attack", "punch", "melee"],
    &["jump", "jumping"],
    &["climb", "climbing"],
    &["stun", "stunned"],
    &["death", "die", "dying"],
];

/// Words that make a clip a variant of a move, or the way into or out of it.
pub(super) const QUALIFIERS: &str = "back backward backwards bwd left right l r up down side north south \
    east west strafe turn crouch crouched crouching sit sitting swim wall to start stop end land";

/// The place in `names` of `wanted`: the same name, or else one that differs in case or by an
/// importer's prefix, or else the plainest that has a well-known name among its words.
pub fn best_match<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let ranked = names.into_iter().enumerate();
    ranked
        .filter_map(|(place, name)| Some((distance(wanted, name)?, place)))
        .min()
        .map(|(_, place)| place)
}

/// How loosely `name` means `wanted`, if it does. Less is closer.
fn distance(wanted: &str, name: &str) -> Option<(usize, usize)> {
    let stem = name.rsplit(['/', '|']).next()?;
    if name.is_empty() {
        return None;
    } else if name == wanted {
        return Some((0, 0));
    } else if stem.eq_ignore_ascii_case(wanted) || name.eq_ignore_ascii_case(wanted) {
        return Some((1, 0));
    }
    let synonyms = SYNONYMS.iter().find(|synonyms| synonyms[0] == wanted)?;
    let words = words_of(stem);
    let has = |word: &str| words.iter().any(|own| own == word);
    let rank = synonyms.iter().position(|word| has(word))?;
    let is_another_move = SYNONYMS
        .iter()
        .any(|other| other[0] != wanted && other.iter().any(|word| has(word)));
    (!is_another_move && !QUALIFIERS.split(' ').any(has)).then_some((2 + rank, words.len()))
}

/// `Fight_PunchLeft2` is fight, punch and left.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && follows_lower) {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
        follows_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_name_wins() {
        let cases: [(&str, &[&str], Option<usize>); 9] = [
            ("walk", &["Walk", "walk"], Some(1)),
            ("walk", &["walk_fast", "Armature|WALK"], Some(1)),
            ("idle", &["fight_idle_root_001", "idle_root_001"], Some(1)),
            ("run", &["Sprint", "Running_A"], Some(1)),
            ("attack", &["jump_attack", "PunchOneShot"], Some(1)),
            ("walk", &["walk_back", "WalkLeft", "idle_to_walk"], None),
            ("run", &["trunk", "runes"], None),
            ("wave", &["wave_hello"], None),
            ("", &[""], None),
        ];
        for (wanted, names, place) in cases {
            assert_eq!(
                best_match(wanted, names.iter().copied()),
                place,
                "{names:?}"
            );
        }
    }
}
