//! Says when a project has another `Blackboard` or `Door`. Godot's own errors do not say what to do.

use godot::classes::{ClassDb, EditorInterface, EditorPlugin, IEditorPlugin, ProjectSettings};

use crate::engine::prefix;
use crate::engine::prelude::*;

/// Each class, with a signal by which to tell ours from another extension's.
const CLASSES: [(&str, &str); 2] = [("Blackboard", "value_changed"), ("Door", "rattled")];

#[derive(Default)]
struct Reported(Vec<&'static str>);

/// Reports each clash once. Call it whenever more of the project has been loaded.
pub fn check() {
    let reported = global::<Reported>();
    for (class, signal) in CLASSES.into_iter().filter(|_| !prefix::IS_USED) {
        if !reported.borrow().0.contains(&class)
            && let Some(rival) = extension_with(class, signal).or_else(|| script_with(class))
        {
            reported.borrow_mut().0.push(class);
            godot_error!(
                "Prowl's class {class} clashes with that of {rival}. Close Godot, and replace \
                 addons/prowl with the one in prowl-prefixed-{}.zip, which calls it Prowl{class}.",
                env!("CARGO_PKG_VERSION")
            );
        }
    }
}

/// The first extension to load gets the name. If that is Prowl, another shows only by its other classes.
fn extension_with(class: &str, signal: &str) -> Option<String> {
    let classes = ClassDb::singleton();
    if class == "Blackboard" && classes.class_exists("BlackboardPlan") {
        return Some("LimboAI".to_owned());
    }
    (!classes.class_has_signal(class, signal)).then(|| "another extension".to_owned())
}

/// The path of the script or the autoload that has this name.
fn script_with(class: &str) -> Option<String> {
    let settings = ProjectSettings::singleton();
    let scripts = settings.get_global_class_list();
    let is_named = |script: &VarDictionary| script.get_or_nil("class").stringify() == class;
    let path = match scripts.iter_shared().find(is_named) {
        Some(script) => script.get_or_nil("path"),
        None => settings.get_setting(&format!("autoload/{class}")),
    };
    (!path.is_nil()).then(|| path.to_string().trim_start_matches('*').to_owned())
}

/// The editor learns of scripts' classes only as it scans and saves them.
#[derive(GodotClass)]
#[class(init, internal, tool, base = EditorPlugin)]
struct ProwlNameCheck {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ProwlNameCheck {
    fn ready(&mut self) {
        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            for signal in ["filesystem_changed", "script_classes_updated"] {
                files.connect(signal, &self.base().callable("_check"));
            }
        }
    }
}

#[godot_api]
impl ProwlNameCheck {
    #[func]
    fn _check(&self) {
        check();
    }
}
