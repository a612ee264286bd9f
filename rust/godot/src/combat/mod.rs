//! Health, stuns and blows.
