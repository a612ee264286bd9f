//! `cargo xtask docs`: the generated pages of the manual.

use anyhow::{Result, bail};

use crate::{files, process, surface, workspace};

const REFERENCE: &str = "docs/reference.md";
const SURFACE: &str = "docs/public-surface.txt";

pub fn run() -> Result<()> {
    let (root, reference) = (workspace::root(), reference()?);
    files::write(&root.join(REFERENCE), &reference)?;
    files::write(&root.join(SURFACE), surface::describe(&reference)?)
}

pub fn ensure_fresh_reference() -> Result<()> {
    ensure_fresh(REFERENCE, &reference()?)
}

pub fn ensure_fresh_surface() -> Result<()> {
    ensure_fresh(SURFACE, &surface::describe(&reference()?)?)
}

fn ensure_fresh(page: &str, fresh: &str) -> Result<()> {
    let stored = files::read_text(&workspace::root().join(page))?;
    if stored == fresh {
        return Ok(());
    }
    let pairs = stored.lines().zip(fresh.lines());
    let same = pairs.take_while(|(old, new)| old == new).count();
    let [old, new] = [&stored, fresh].map(|text| text.lines().nth(same).unwrap_or_default());
    bail!(
        "{page} is stale from line {}:\n- {old}\n+ {new}\nIf the change is meant, run `cargo xtask docs`",
        same + 1
    )
}

fn reference() -> Result<String> {
    process::stdout(workspace::prowl().arg("reference"))
}
