//! What a soak found.

use std::fmt;

use serde::Deserialize;
use serde_json::{Value, json};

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
    /// The hunter's running nodes.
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
            doing: String::new(),
        }
    }
}

impl fmt::Display for Incident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: {}", self.source, self.kind, self.what)?;
        match (self.seconds, self.at) {
            (Some(seconds), Some(at)) => {
                write!(f, ", after {seconds:.1} s at {at:.1?}, in {}", self.doing)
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
    pub tree: String,
    pub minutes: f64,
    pub crossings: u64,
    pub incidents: Vec<Incident>,
    /// The navmesh's polygons.
    pub floor: Vec<Vec<Point>>,
    pub doors: Vec<Vec<Point>>,
    /// Evenly spaced in time.
    pub hunter_path: Vec<Point>,
    pub bot_path: Vec<Point>,
}

/// Seconds that each hunter took to find the same player.
#[derive(Deserialize)]
pub struct Trial {
    honest: f64,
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
        let (honest, random) = (
            self.median(|trial| trial.honest),
            self.median(|trial| trial.random),
        );
        let rounded = |number: Option<f64>| number.map(|number| (number * 1000.0).round() / 1000.0);
        json!({
            "seeds": self.runs.len(),
            "sim_minutes": rounded(Some(self.runs.iter().map(|run| run.minutes).sum::<f64>().abs())),
            "crossings": self.runs.iter().map(|run| run.crossings).sum::<u64>(),
            "stuck": count("stuck"),
            "clips": count("clip"),
            "safe_room_entries": count("safe_room_entry"),
            "errors": count("error"),
            "trials": self.trials.len(),
            "honest_median_s": rounded(honest),
            "random_median_s": rounded(random),
            "find_ratio": rounded(honest.zip(random).map(|(honest, random)| honest / random)),
        })
    }

    fn median(&self, time: fn(&Trial) -> f64) -> Option<f64> {
        let mut times: Vec<_> = self.trials.iter().map(time).collect();
        times.sort_by(f64::total_cmp);
        Some((times.get(times.len() / 2)? + times[(times.len() - 1) / 2]) / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_of_the_medians() {
        let trials = [(10.0, 900.0), (30.0, 60.0), (20.0, 100.0), (500.0, 40.0)]
            .map(|(honest, random)| Trial { honest, random });
        assert_eq!(
            Results {
                trials: trials.into(),
                ..Results::default()
            }
            .totals()["find_ratio"],
            0.313
        );
        assert!(Results::default().totals()["find_ratio"].is_null());
    }
}
