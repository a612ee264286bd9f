//! Being heard.

/// Making noises that other agents hear.
pub trait Noises {
    /// Makes one where the agent is, that can just be heard `radius` metres away in the open.
    fn make_noise(&mut self, radius: f32);
}

prowl_tree::part!(Noises);
