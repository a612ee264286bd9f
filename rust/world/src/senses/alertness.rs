//! How roused an agent is: calm, suspicious, alert, or searching for what it has lost.

use serde::{Deserialize, Serialize};

/// The certainty of a foe that is known to be there.
pub const CERTAIN: f32 = 1.0;
/// The certainty that starts a search, as a body does.
pub const ALARMING: f32 = 0.75;
/// The certainty below which nothing is worth a thought.
pub const SUSPICIOUS: f32 = 0.15;

/// From the least roused to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AlertLevel {
    /// Nothing is amiss.
    #[default]
    Calm,
    /// Something may be.
    Suspicious,
    /// A foe is about, but where is not known.
    Searching,
    /// A foe is there.
    Alert,
}

impl AlertLevel {
    /// What trees and scripts know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Calm => "calm",
            Self::Suspicious => "suspicious",
            Self::Searching => "searching",
            Self::Alert => "alert",
        }
    }
}

/// How long things stay on an agent's mind. All are seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Temper {
    /// For which a record is kept, while it fades.
    pub span: f32,
    /// For which it stays suspicious.
    pub suspicion_time: f32,
    /// For which it stays alert, after the last certain news of a foe.
    pub alert_time: f32,
    /// For which it then searches.
    pub search_time: f32,
}

impl Default for Temper {
    fn default() -> Self {
        Self {
            span: 60.0,
            suspicion_time: 10.0,
            alert_time: 4.0,
            search_time: 45.0,
        }
    }
}

/// The seconds that are left of each level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Alertness {
    alert: f32,
    searching: f32,
    suspicious: f32,
}

impl Alertness {
    pub fn level(&self) -> AlertLevel {
        if self.alert > 0.0 {
            AlertLevel::Alert
        } else if self.searching > 0.0 {
            AlertLevel::Searching
        } else if self.suspicious > 0.0 {
            AlertLevel::Suspicious
        } else {
            AlertLevel::Calm
        }
    }

    /// Takes in news that is `age` seconds old. Any news prolongs a search.
    pub fn rouse(&mut self, temper: &Temper, certainty: f32, age: f32) {
        let prolong = |left: &mut f32, seconds: f32| *left = left.max(seconds - age);
        if certainty >= CERTAIN {
            prolong(&mut self.alert, temper.alert_time);
            prolong(&mut self.searching, temper.alert_time + temper.search_time);
        } else if certainty >= ALARMING || certainty >= SUSPICIOUS && self.searching > 0.0 {
            prolong(&mut self.searching, temper.search_time);
        } else if certainty >= SUSPICIOUS {
            prolong(&mut self.suspicious, temper.suspicion_time);
        }
        if self.searching > 0.0 {
            self.suspicious = 0.0;
        }
    }

    /// There is nobody left to search for.
    pub fn call_off_search(&mut self) {
        self.searching = 0.0;
    }

    pub fn advance(&mut self, seconds: f32) {
        for left in [&mut self.alert, &mut self.searching, &mut self.suspicious] {
            *left = (*left - seconds).max(0.0);
        }
    }
}
