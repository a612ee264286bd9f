//! The classes whose names are common, and so have a prefix in the build with the feature `prefixed`.
//!
//! Saves hold the standard names, so that they load in either build.

const PREFIX: &str = if IS_USED { "Prowl" } else { "" };
const CLASSES: [&str; 2] = ["Blackboard", "Door"];
pub const IS_USED: bool = cfg!(feature = "prefixed");

/// The standard name of a class, from its name in this build.
pub fn strip(class: &str) -> String {
    let stripped = class.strip_prefix(PREFIX);
    let standard = stripped.filter(|name| CLASSES.contains(name));
    standard.unwrap_or(class).to_owned()
}

/// The name in this build of a class, from its standard name.
pub fn add(class: &str) -> String {
    match CLASSES.contains(&class) {
        true => format!("{PREFIX}{class}"),
        false => class.to_owned(),
    }
}
