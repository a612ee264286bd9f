//! What a scene or a script says that may concern a key. Neither is parsed: any string may be a
//! key's name, so that a key which the game sets is never thought unset.

use std::collections::{BTreeMap, BTreeSet};

use super::sensors::{SENSOR_KEYS, SensorKey};

/// Bytes. A longer string is no key's name, and no path.
const LONGEST_STRING: usize = 400;
/// What stands before the name of a key that a script only reads.
const READS: [&str; 4] = ["get_value", "has_value", "GetValue", "HasValue"];

/// A place that names a key.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mention {
    /// Counted from 1.
    pub line: usize,
    pub may_write: bool,
    /// The part that writes it from there, if it is one.
    pub sensor: Option<SensorKey<'static>>,
}

#[derive(Debug, Default)]
pub(super) struct Digest {
    pub is_scene: bool,
    pub mentions: BTreeMap<String, Vec<Mention>>,
    /// The `res://` and `uid://` paths in it.
    pub paths: BTreeSet<String>,
}

impl Digest {
    pub fn of_script(text: &str) -> Self {
        let mut digest = Self::default();
        for (line, code) in (1..).zip(text.lines().map(str::trim_start)) {
            if code.starts_with('#') || code.starts_with("//") {
                continue;
            }
            digest.add_strings(line, code);
            for name in unquoted_keys(code) {
                digest.add(name, line, true, None);
            }
            let makes = |key: &&SensorKey| {
                let stem = key.class.trim_end_matches("3D");
                code.split_once(stem).is_some_and(|(before, after)| {
                    let after = after.trim_start_matches("2D").trim_start_matches("3D");
                    after.starts_with(".new(")
                        || before.contains("new ")
                        || before.contains("extends ")
                })
            };
            for key in SENSOR_KEYS.iter().filter(makes) {
                digest.add(key.name, line, true, Some(*key));
            }
        }
        digest
    }

    pub fn of_scene(text: &str) -> Self {
        let mut digest = Self {
            is_scene: true,
            ..Self::default()
        };
        // The keys of the present node that still have their default names, and its line.
        let mut defaults: Vec<(&SensorKey, usize)> = Vec::new();
        for (line, code) in (1..).zip(text.lines().chain(["[node "])) {
            if code.starts_with("[node ") {
                for (key, line) in defaults.drain(..) {
                    digest.add(key.name, line, true, Some(*key));
                }
                let class = attribute(code, " type=\"").unwrap_or_default();
                let own = SENSOR_KEYS.iter().filter(|key| key.is_written_by(class));
                defaults.extend(own.map(|key| (key, line)));
            } else if code.starts_with("[ext_resource ") {
                digest
                    .paths
                    .extend(attribute(code, " path=\"").map(str::to_owned));
            } else if !code.starts_with('[') {
                let (property, value) = code.split_once(" = ").unwrap_or_default();
                let own = defaults
                    .extract_if(.., |(key, _)| {
                        key.property == property && !property.is_empty()
                    })
                    .last();
                let any = || SENSOR_KEYS.iter().find(|key| key.property == property);
                let sensor = own.map(|(key, _)| key).or_else(any);
                if let Some(name) = property.trim_matches('"').strip_prefix("keys/") {
                    digest.add(name, line, true, None);
                }
                match sensor.zip(attribute(value, "\"")) {
                    Some((key, name)) => digest.add(name, line, true, Some(*key)),
                    None => digest.add_strings(line, code),
                }
            }
        }
        digest
    }

    fn add_strings(&mut self, line: usize, code: &str) {
        for quote in ['"', '\''] {
            let mut pieces = code.split(quote);
            while let (Some(before), Some(string)) = (pieces.next(), pieces.next()) {
                let call = before.trim_end_matches(['(', '&', ' ', '\\']);
                let only_reads = READS.iter().any(|read| call.ends_with(read));
                // A script inside a scene has its quotes escaped.
                self.add(string.trim_end_matches('\\'), line, !only_reads, None);
            }
        }
    }

    fn add(
        &mut self,
        string: &str,
        line: usize,
        may_write: bool,
        sensor: Option<SensorKey<'static>>,
    ) {
        if string.is_empty() || string.len() > LONGEST_STRING {
            return;
        }
        if string.starts_with("res://") || string.starts_with("uid://") {
            self.paths.insert(string.to_owned());
        } else {
            let mention = Mention {
                line,
                may_write,
                sensor,
            };
            let name = string
                .strip_prefix("keys/")
                .filter(|_| !self.is_scene)
                .unwrap_or(string);
            self.mentions
                .entry(name.to_owned())
                .or_default()
                .push(mention);
        }
    }
}

/// The keys of a dictionary that is written `{goal = x}`, on one line or with an entry on each.
fn unquoted_keys(code: &str) -> impl Iterator<Item = &str> {
    let entries = match code.split_once('{') {
        Some((_, entries)) => entries,
        None if code.trim_end().ends_with(',') => code,
        None => "",
    };
    let is_name = |text: &&str| text.chars().all(|it| it.is_alphanumeric() || it == '_');
    (entries.split(['{', ',']))
        .filter_map(|entry| Some(entry.split_once(" = ")?.0.trim()))
        .filter(is_name)
}

/// What stands between `opening` and the next quote.
fn attribute<'a>(code: &'a str, opening: &str) -> Option<&'a str> {
    Some(code.split_once(opening)?.1.split_once('"')?.0)
}
