//! Beliefs about where the target is.

use glam::Vec3;

/// Searching by what the agent believes. It has one chosen spot at a time.
pub trait Hunt {
    /// Chooses the first spot of the walk that is likely to find the target soonest, if any can be
    /// reached. An error says what the user should add.
    fn choose_spot(&mut self) -> Result<Option<Vec3>, String>;

    /// Whether the choice must wait for a later tick, as others are making theirs.
    fn awaits_turn(&mut self) -> bool {
        false
    }

    /// Whether there is still a reason to walk to the chosen spot.
    fn is_spot_worth_a_visit(&self) -> bool;

    /// Takes it that the target is not at the chosen spot.
    fn rule_out_spot(&mut self);
}

prowl_tree::part!(Hunt);
