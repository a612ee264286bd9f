//! Turning measurements into scores, and scores into a choice.

use glam::Vec3;

/// A position that might be picked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Candidate {
    /// On the floor.
    pub position: Vec3,
    /// The id of the node that it stands for.
    pub node: Option<u64>,
    /// What the criteria so far have given it.
    pub score: f32,
    /// What the criterion at hand has found of it.
    pub measure: f32,
    /// Whether it is out of the running.
    pub is_dropped: bool,
}

impl Candidate {
    /// With no score yet.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }
}

/// Which measure scores best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preference {
    /// The least.
    Low,
    /// The greatest.
    High,
    /// The nearest to this.
    Near(f32),
}

/// What to make of one measure of each candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Criterion {
    /// Less is dropped.
    pub min: Option<f32>,
    /// More is dropped.
    pub max: Option<f32>,
    /// With none, it only drops.
    pub preference: Option<Preference>,
    /// What the best measure adds to a score. The worst adds nothing.
    pub weight: f32,
    /// The power to which the share between those is raised.
    pub curve: f32,
}

impl Criterion {
    /// For a measure that is 1 where something is so and 0 where it is not.
    pub fn whether(is_required: bool, weight: f32) -> Self {
        Self {
            min: Some(if is_required { 1.0 } else { 0.0 }),
            max: Some(1.0),
            preference: (!is_required).then_some(Preference::High),
            weight,
            curve: 1.0,
        }
    }

    /// Drops and scores `candidates` by their measures. Scores run between `min` and `max` or, where
    /// those are left out, between the measures that remain.
    pub fn judge(&self, candidates: &mut [Candidate]) {
        let (min, max) = (
            self.min.filter(|min| min.is_finite()),
            self.max.filter(|max| max.is_finite()),
        );
        let (mut least, mut most) = (f32::INFINITY, f32::NEG_INFINITY);
        for candidate in candidates.iter_mut().filter(|one| !one.is_dropped) {
            let measure = candidate.measure;
            let allowed = self.min.unwrap_or(f32::MIN)..=self.max.unwrap_or(f32::MAX);
            candidate.is_dropped = !(measure.is_finite() && allowed.contains(&measure));
            if !candidate.is_dropped {
                (least, most) = (least.min(measure), most.max(measure));
            }
        }
        let (least, most) = (min.unwrap_or(least), max.unwrap_or(most));
        let ideal = match self.preference {
            None => return,
            Some(Preference::Low) => least,
            Some(Preference::High) => most,
            Some(Preference::Near(ideal)) => ideal,
        };
        let worst = (ideal - least)
            .abs()
            .max((most - ideal).abs())
            .max(f32::MIN_POSITIVE);
        for candidate in candidates.iter_mut().filter(|one| !one.is_dropped) {
            let share = (1.0 - (candidate.measure - ideal).abs() / worst).max(0.0);
            let score = candidate.score + self.weight * share.powf(self.curve);
            if score.is_finite() {
                candidate.score = score;
            }
        }
    }
}

/// The index of the candidate with the highest score. Of equals it is the last.
pub fn best(candidates: &[Candidate]) -> Option<usize> {
    let left = (0..candidates.len()).filter(|&index| !candidates[index].is_dropped);
    left.max_by(|&a, &b| candidates[a].score.total_cmp(&candidates[b].score))
}

/// One of those whose scores are in the top `share` of all, by a `draw` from 0 up to 1.
pub fn pick(candidates: &[Candidate], share: f32, draw: f64) -> Option<usize> {
    let highest = candidates[best(candidates)?].score;
    let left = || (candidates.iter().enumerate()).filter(|(_, one)| !one.is_dropped);
    let lowest = left().map(|(_, one)| one.score).fold(highest, f32::min);
    let good = || left().filter(|(_, one)| highest - one.score <= (highest - lowest) * share);
    let chosen = good().nth((draw * good().count() as f64) as usize);
    chosen.map(|(index, _)| index).or(best(candidates))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Criterion = Criterion {
        min: None,
        max: None,
        preference: None,
        weight: 1.0,
        curve: 1.0,
    };

    fn judged<const N: usize>(criterion: Criterion, measures: [f32; N]) -> [Candidate; N] {
        let mut candidates = measures.map(|measure| Candidate {
            measure,
            ..Candidate::default()
        });
        criterion.judge(&mut candidates);
        candidates
    }

    fn scores(criterion: Criterion) -> [Option<f32>; 4] {
        judged(criterion, [2.0, 4.0, 6.0, f32::NAN])
            .map(|one| (!one.is_dropped).then_some(one.score))
    }

    #[test]
    fn scores_run_from_nothing_to_the_weight() {
        let preferring = |preference| Criterion {
            preference: Some(preference),
            ..PLAIN
        };
        let (low, high) = (preferring(Preference::Low), preferring(Preference::High));
        assert_eq!(scores(low), [Some(1.0), Some(0.5), Some(0.0), None]);
        assert_eq!(
            scores(Criterion {
                weight: 4.0,
                curve: 2.0,
                ..high
            }),
            [Some(0.0), Some(1.0), Some(4.0), None]
        );
        assert_eq!(
            scores(preferring(Preference::Near(4.0))),
            [Some(0.0), Some(1.0), Some(0.0), None]
        );
        assert_eq!(
            scores(Criterion {
                min: Some(0.0),
                max: Some(4.0),
                ..high
            }),
            [Some(0.5), Some(1.0), None, None]
        );
        assert_eq!(
            scores(Criterion {
                min: Some(4.0),
                ..PLAIN
            }),
            [None, Some(0.0), Some(0.0), None]
        );
    }

    #[test]
    fn what_is_wanted_scores_and_what_is_required_drops() {
        let outcome = |is_required| judged(Criterion::whether(is_required, 2.0), [0.0, 1.0]);
        assert_eq!(
            outcome(false).map(|one| (one.is_dropped, one.score)),
            [(false, 0.0), (false, 2.0)]
        );
        assert_eq!(outcome(true).map(|one| one.is_dropped), [true, false]);
    }

    #[test]
    fn a_draw_picks_among_the_top_share_and_never_one_that_is_dropped() {
        let criterion = Criterion {
            preference: Some(Preference::High),
            max: Some(10.0),
            ..PLAIN
        };
        let candidates = judged(criterion, [9.0, 0.0, 10.0, 11.0, 5.0]);
        assert_eq!(best(&candidates), Some(2));
        assert_eq!(
            [0.0, 0.99].map(|draw| pick(&candidates, 0.25, draw)),
            [Some(0), Some(2)]
        );
        assert_eq!(pick(&candidates, 1.0, 0.99), Some(4));
        assert_eq!(pick(&candidates[3..4], 1.0, 0.5), None);
    }
}
