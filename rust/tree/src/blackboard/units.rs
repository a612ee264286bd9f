/// What a length in a tree file, or in a key, is counted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Units {
    /// Metres for a 3D agent, and pixels for a 2D one.
    #[default]
    Scene,
    /// Metres for both.
    Metres,
}
