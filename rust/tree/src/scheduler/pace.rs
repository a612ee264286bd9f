/// Intervals between the near one and the far one. Few, since each change staggers the agent again.
const STEPS: f64 = 4.0;

/// How often an agent ticks, by its distance from the nearest player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    /// Seconds between ticks near a player.
    pub interval: f64,
    /// Seconds between ticks from twice `slow_distance` on.
    pub far_interval: f64,
    /// Where ticks start to slow. 0 is nowhere.
    pub slow_distance: f64,
    /// Where the agent stops altogether. 0 is nowhere.
    pub sleep_distance: f64,
}

impl Pace {
    /// Whether distance matters at all.
    pub fn depends_on_distance(&self) -> bool {
        self.slow_distance > 0.0 || self.sleep_distance > 0.0
    }

    /// Seconds between ticks at `distance`, or `None` if the agent sleeps there.
    pub fn interval_at(&self, distance: f64) -> Option<f64> {
        if self.sleep_distance > 0.0 && distance > self.sleep_distance {
            return None;
        }
        let farness = if self.slow_distance > 0.0 {
            (distance / self.slow_distance - 1.0).clamp(0.0, 1.0)
        } else {
            0.0
        };
        Some(
            self.interval
                .max(self.far_interval * (farness * STEPS).ceil() / STEPS),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_agents_slow_down_and_sleep_only_when_asked_to() {
        let pace = Pace {
            interval: 0.2,
            far_interval: 2.0,
            slow_distance: 40.0,
            sleep_distance: 0.0,
        };
        assert_eq!(
            [0.0, 40.0, 41.0, 60.0, 80.0, 1e9].map(|at| pace.interval_at(at).unwrap()),
            [0.2, 0.2, 0.5, 1.0, 2.0, 2.0]
        );
        assert_eq!(
            Pace {
                sleep_distance: 100.0,
                ..pace
            }
            .interval_at(101.0),
            None
        );
    }
}
