//! Runs the `prowl` program as a user would.

mod check;
mod fmt;
mod graph;
mod import;
mod manual;
mod run;
mod state;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// A Godot project in a temporary folder.
struct Folder(tempfile::TempDir);

struct Outcome {
    code: i32,
    output: String,
    errors: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(
            tempfile::Builder::new()
                .prefix("jeu d'été ")
                .tempdir()
                .unwrap(),
        );
        for (path, text) in [("project.godot", "")].iter().chain(files) {
            folder.write(path, text);
        }
        folder
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn prowl(&self, arguments: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_prowl"));
        let ended = command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: ended.status.code().unwrap(),
            output: text(ended.stdout),
            errors: text(ended.stderr),
        }
    }
}

impl Outcome {
    /// Its standard output.
    #[track_caller]
    fn succeeds(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.output, self.errors);
        self.output
    }

    #[track_caller]
    fn fails_with(self, complaints: &[&str]) -> String {
        assert_eq!(self.code, 1, "{}{}", self.output, self.errors);
        for complaint in complaints {
            assert!(
                self.errors.replace('\\', "/").contains(complaint),
                "no \"{complaint}\" in:\n{}",
                self.errors
            );
        }
        self.output
    }
}
