//! What a soak found.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::figures;

/// Metres along x, y and z.
pub type Point = [f32; 3];

/// Something that a player would call a bug.
#[derive(Deserialize)]
pub struct Incident {
    /// Such as "seed 7" or "trial 3".
    #[serde(default)]
    pub source: String,
    pub kind: String,
    pub what: String,
    pub seconds: Option<f64>,
    pub at: Option<Point>,
    /// The hunter's name.
    pub who: String,
    /// His running nodes.
    pub doing: String,
}

impl Incident {
    pub fn error(source: &str, line: &str) -> Self {
        Self {
            source: source.into(),
            kind: "error".into(),
            what: line.trim().into(),
            seconds: None,
            at: None,
            who: String::new(),
            doing: String::new(),
        }
    }
}

impl fmt::Display for Incident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: {}", self.source, self.kind, self.what)?;
        match (self.seconds, self.at) {
            (Some(seconds), Some(at)) => {
                let Self { who, doing, .. } = self;
                let doing = if doing.is_empty() { "no node" } else { doing };
                write!(f, ", by {who} after {seconds:.1} s at {at:.1?}, in {doing}")
            }
            _ => Ok(()),
        }
    }
}

/// One seed.
#[derive(Deserialize)]
pub struct Run {
    pub seed: u64,
    pub level: String,
    pub bot: String,
    pub physics: String,
    /// One for each hunter.
    pub trees: Vec<String>,
    pub minutes: f64,
    pub crossings: u64,
    /// Those that the bot took.
    pub blows: u64,
    pub incidents: Vec<Incident>,
    /// The navmesh's polygons.
    pub floor: Vec<Vec<Point>>,
    pub doors: Vec<Vec<Point>>,
    pub links: Vec<Vec<Point>>,
    /// Evenly spaced in time.
    pub hunter_paths: Vec<Vec<Point>>,
    pub bot_path: Vec<Point>,
    pub baking: Option<Baking>,
}

/// How well an unmarked level was baked.
#[derive(Deserialize)]
pub struct Baking {
    true_doorways: f64,
    found_doorways: f64,
    matched_doorways: f64,
    /// For each true room, its intersection over union with the nearest that was found.
    room_overlaps: BTreeMap<String, f64>,
}

/// Seconds that each hunter took to find the same player.
#[derive(Deserialize)]
pub struct Trial {
    honest: f64,
    sweep: f64,
    random: f64,
}

#[derive(Default)]
pub struct Results {
    pub runs: Vec<Run>,
    pub trials: Vec<Trial>,
    pub errors: Vec<Incident>,
}

impl Results {
    pub fn add_run(&mut self, mut run: Run) -> &Run {
        run.incidents
            .iter_mut()
            .for_each(|incident| incident.source = format!("seed {}", run.seed));
        self.runs.push(run);
        &self.runs[self.runs.len() - 1]
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.runs.extend(other.runs);
        self.runs.sort_by_key(|run| run.seed);
        self.trials.extend(other.trials);
        self.errors.extend(other.errors);
        self.errors.sort_by(|a, b| a.source.cmp(&b.source));
        self
    }

    pub fn incidents(&self) -> impl Iterator<Item = &Incident> {
        self.runs
            .iter()
            .flat_map(|run| &run.incidents)
            .chain(&self.errors)
    }

    pub fn totals(&self) -> Value {
        let count = |kind: &str| {
            self.incidents()
                .filter(|incident| incident.kind == kind)
                .count()
        };
        let honest = self.median(|trial| trial.honest);
        let random = self.median(|trial| trial.random);
        let honest_mean = self.mean(|trial| trial.honest);
        let sweep_mean = self.mean(|trial| trial.sweep);
        let rounded = |number: Option<f64>| number.map(figures::rounded);
        let bakings = || self.runs.iter().filter_map(|run| run.baking.as_ref());
        let ratio = |part: fn(&Baking) -> f64, whole: fn(&Baking) -> f64| {
            let whole = bakings().map(whole).reduce(|sum, next| sum + next);
            rounded(whole.map(|whole| bakings().map(part).sum::<f64>() / whole))
        };
        json!({
            "seeds": self.runs.len(),
            "sim_minutes": rounded(Some(self.runs.iter().map(|run| run.minutes).sum::<f64>().abs())),
            "crossings": self.runs.iter().map(|run| run.crossings).sum::<u64>(),
            "blows": self.runs.iter().map(|run| run.blows).sum::<u64>(),
            "stuck": count("stuck"),
            "pacing": count("pacing"),
            "overlaps": count("overlap"),
            "unreached": count("unreached"),
            "clips": count("clip"),
            "safe_room_entries": count("safe_room_entry"),
            "errors": count("error"),
            "doorway_recall": ratio(|one| one.matched_doorways, |one| one.true_doorways),
            "doorway_precision": ratio(|one| one.matched_doorways, |one| one.found_doorways),
            "room_overlap": ratio(|one| one.room_overlaps.values().sum(), |one| one.room_overlaps.len() as f64),
            "trials": self.trials.len(),
            "honest_median_s": rounded(honest),
            "random_median_s": rounded(random),
            "find_ratio": rounded(honest.zip(random).map(|(honest, random)| honest / random)),
            "honest_mean_s": rounded(honest_mean),
            "sweep_mean_s": rounded(sweep_mean),
            "sweep_ratio": rounded(honest_mean.zip(sweep_mean).map(|(honest, sweep)| honest / sweep)),
        })
    }

    fn mean(&self, time: fn(&Trial) -> f64) -> Option<f64> {
        let whole = self.trials.iter().map(time).reduce(|sum, time| sum + time);
        Some(whole? / self.trials.len() as f64)
    }

    fn median(&self, time: fn(&Trial) -> f64) -> Option<f64> {
        figures::median(self.trials.iter().map(time))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_find_ratio_is_of_the_medians_and_the_sweep_ratio_of_the_means() {
        let trials =
            [(10.0, 900.0), (30.0, 60.0), (20.0, 100.0), (500.0, 40.0)].map(|(honest, other)| {
                Trial {
                    honest,
                    sweep: other * 2.0,
                    random: other,
                }
            });
        let totals = Results {
            trials: trials.into(),
            ..Results::default()
        }
        .totals();
        assert_eq!(totals["find_ratio"], 0.313);
        assert_eq!(totals["sweep_ratio"], 0.255);
        let totals = Results::default().totals();
        assert!(totals["find_ratio"].is_null() && totals["sweep_ratio"].is_null());
    }

    #[test]
    fn each_kind_of_incident_has_its_total() {
        for (kind, field) in [
            ("stuck", "stuck"),
            ("pacing", "pacing"),
            ("overlap", "overlaps"),
            ("unreached", "unreached"),
            ("clip", "clips"),
            ("safe_room_entry", "safe_room_entries"),
            ("error", "errors"),
        ] {
            let incident = Incident {
                kind: kind.into(),
                ..Incident::error("seed 1", "")
            };
            let results = Results {
                errors: vec![incident],
                ..Results::default()
            };
            assert_eq!(results.totals()[field], 1);
        }
    }
}
