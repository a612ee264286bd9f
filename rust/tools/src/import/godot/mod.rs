//! Reading a Godot project's text files, with no engine.

mod parser;
mod project;
mod resource;
mod scene;
mod settings;
mod variant;

pub(super) use project::Project;
pub(super) use resource::{Object, Resource};
pub(super) use scene::Scene;
pub(super) use settings::{Setting, Settings};
pub(super) use variant::Variant;
