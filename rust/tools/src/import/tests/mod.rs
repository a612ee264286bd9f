mod beehave;
mod files;
mod limbo;

use std::collections::BTreeMap;

use prowl_nodes::standard_registry;
use prowl_tree::compile::Files;

use super::{Import, Request, import};
use crate::format::format;

/// A project in memory. Its paths are given without `res://`.
#[derive(Default)]
struct Folder(BTreeMap<String, Vec<u8>>);

impl Files for Folder {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0
            .get(path)
            .cloned()
            .ok_or("there is no such file".to_owned())
    }
}

impl Folder {
    fn with(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.0
            .insert(format!("res://{path}"), bytes.as_ref().into());
        self
    }

    fn try_import(&self, source: &str, output: Option<&str>) -> Result<Import, String> {
        let request = Request {
            source: &format!("res://{source}"),
            output,
            files: self,
            paths: &Vec::from_iter(self.0.keys().cloned()),
            registry: &standard_registry(),
        };
        import(&request).map_err(|refusal| refusal.to_string())
    }

    /// What it makes must be laid out, and free of errors.
    #[track_caller]
    fn import(&self, source: &str) -> Import {
        let made = self.try_import(source, None).unwrap();
        assert!(!made.has_errors, "{made:#?}");
        for file in made.files.iter().filter(|file| file.path.ends_with(".ron")) {
            assert_eq!(format(&file.text).unwrap(), file.text);
        }
        made
    }

    fn refusal(&self, source: &str) -> String {
        self.try_import(source, None).unwrap_err()
    }
}

/// Without blanks and trailing commas, and with single quotes for double ones.
fn squeezed(text: &str) -> String {
    let text = text.replace(char::is_whitespace, "").replace('"', "'");
    text.replace(",)", ")")
        .replace(",]", "]")
        .replace(",}", "}")
}

impl Import {
    /// One of its files has `expected`, however that is laid out.
    #[track_caller]
    fn has(&self, expected: &str) -> &Self {
        let all: String = self.files.iter().map(|file| &*file.text).collect();
        assert!(
            squeezed(&all).contains(&squeezed(expected)),
            "no {expected} in:\n{all}"
        );
        self
    }

    #[track_caller]
    fn says(&self, expected: &str) -> &Self {
        let all: Vec<_> = self.notes.iter().map(ToString::to_string).collect();
        assert!(
            all.iter().any(|note| note.contains(expected)),
            "no {expected} in {all:#?}"
        );
        self
    }

    fn paths(&self) -> Vec<&str> {
        self.files.iter().map(|file| &*file.path).collect()
    }
}

/// A LimboAI tree. Each line of `parts` is an id, a class and properties, all parted by `; `, and
/// `@id` names another line. The root is `root`, and the plan is `plan`.
fn tres(externals: &str, parts: &str) -> String {
    let mut text = format!("[gd_resource type=\"BehaviorTree\" format=3]\n{externals}\n");
    let mut ids = Vec::new();
    for line in parts.lines() {
        let mut words = line.trim().split("; ");
        let (id, class) = (words.next().unwrap(), words.next().unwrap());
        text += &format!("[sub_resource type=\"{class}\" id=\"{id}\"]\n");
        words.for_each(|property| text += &format!("{property}\n"));
        ids.push(id);
    }
    text += "[resource]\nroot_task = @root\n";
    if ids.contains(&"plan") {
        text += "blackboard_plan = @plan\n";
    }
    ids.iter().fold(text, |text, id| {
        text.replace(&format!("@{id}"), &format!("SubResource(\"{id}\")"))
    })
}
