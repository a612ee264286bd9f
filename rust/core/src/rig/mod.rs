//! Posing a humanoid skeleton.
