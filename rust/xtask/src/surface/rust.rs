//! The items that rustdoc shows. Its pages are read because its JSON needs nightly Rust.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{files, workspace};

/// What follows any of these is the same for every type, or is another type's.
const ENDS: [&str; 4] = [
    "id=\"deref-methods",
    "id=\"synthetic-implementations\"",
    "id=\"blanket-implementations\"",
    "id=\"implementors\"",
];

pub fn describe() -> Result<String> {
    let folder = document()?;
    let index = files::read_text(&folder.join("all.html"))?;
    let (_, items) = index
        .split_once("class=\"all-items\"")
        .context("rustdoc listed no items")?;
    let mut texts = BTreeSet::new();
    for page in between(items, "<a href=\"", "\"") {
        let lines = signatures(&files::read_text(&folder.join(page))?);
        ensure!(!lines.is_empty(), "rustdoc's {page} has no declaration");
        // Such as `prelude/struct.Tick.html`.
        let (kind, name) = page
            .trim_end_matches(".html")
            .split_once('.')
            .unwrap_or((page, ""));
        let module = kind.trim_end_matches(char::is_alphabetic);
        let path = module.replace('/', "::") + name;
        texts.insert(format!("\n{path}\n  {}\n", lines.join("\n  ")));
    }
    Ok(String::from_iter(texts))
}

/// Runs rustdoc, and returns the crate's folder of pages.
fn document() -> Result<PathBuf> {
    let mut cargo = workspace::cargo("doc --no-deps");
    cargo.env("RUSTDOCFLAGS", "--deny warnings");
    let built = workspace::build(&mut cargo, "prowl-core")?;
    let index = built.iter().find(|file| file.ends_with("index.html"));
    Ok(index.context("rustdoc wrote no pages")?.with_file_name(""))
}

/// An item's declaration, its own methods, and the traits that it implements.
fn signatures(page: &str) -> Vec<String> {
    let page = ENDS
        .iter()
        .fold(page, |page, end| page.split(end).next().unwrap_or(page));
    let (own, traits) = page
        .split_once("id=\"trait-implementations\"")
        .unwrap_or((page, ""));
    let mut lines: Vec<_> = between(own, "item-decl\"><code>", "</code></pre>")
        .take(1)
        .map(plain_text)
        .collect();
    // A trait's methods follow one by one.
    if let Some(declaration) = lines
        .first_mut()
        .filter(|line| line.starts_with("pub trait"))
    {
        declaration.truncate(declaration.find(" {").unwrap_or(declaration.len()));
    }
    let methods = between(own, "<h4 class=\"code-header\">", "</h4>").map(plain_text);
    lines.extend(methods.filter(|line| line.starts_with("fn ") || line.starts_with("pub ")));
    let implemented = between(traits, "<h3 class=\"code-header\">", "</h3>").map(plain_text);
    lines.extend(BTreeSet::from_iter(
        implemented.filter(|line| !line.contains("StructuralPartialEq")),
    ));
    lines
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start)
        .skip(1)
        .filter_map(move |rest| Some(rest.split_once(end)?.0))
}

/// HTML as one line of text, whichever way rustdoc has wrapped it.
fn plain_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (tag, after) in pieces.filter_map(|piece| piece.split_once('>')) {
        if tag.trim_start_matches('/').starts_with("div") {
            text.push(' ');
        }
        if !after.starts_with("Show ") {
            text += after;
        }
    }
    let words: Vec<_> = text.split_whitespace().collect();
    [
        ("( ", "("),
        (", )", ")"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
    ]
    .iter()
    .fold(words.join(" "), |text, (from, to)| text.replace(from, to))
}
