//! A `.tres` or `.tscn` file, and the objects in it.

use std::collections::HashMap;
use std::rc::Rc;

use prowl_tree::diagnostic::Source;

use super::Variant;
use super::parser::{self, Section};
use crate::import::note::{Outcome, Place};

pub struct Resource {
    source: Source,
    sections: Vec<Section>,
    /// The index of each `ext_resource` and `sub_resource`, by whether it is external, and its id.
    ids: HashMap<(bool, String), usize>,
}

impl Resource {
    pub fn parse(path: &str, text: String) -> Outcome<Self> {
        let source = Source::new(path, text);
        let start = Place::new(path, 1);
        if !source.text.contains("[gd_resource") && !source.text.contains("[gd_scene") {
            return Err(start.note(
                "this is not a Godot resource or scene; name a LimboAI .tres or a Beehave .tscn",
            ));
        }
        let sections = parser::sections(&source.text).map_err(|(offset, problem)| {
            Place::new(path, source.line_of(offset)).note(format!(
                "the file is damaged: {problem}; mend it, or restore it"
            ))
        })?;
        if let Some(Variant::Int(..=2)) =
            sections.first().and_then(|first| first.attribute("format"))
        {
            return Err(
                start.note("this file is from Godot 3; open it in Godot 4 and save it first")
            );
        }
        let id = |(index, section): (usize, &Section)| {
            let id = section
                .attribute("id")
                .filter(|_| section.tag.ends_with("_resource"))?;
            let id = id.as_text().map_or_else(|| id.to_string(), str::to_owned);
            Some(((section.tag == "ext_resource", id), index))
        };
        let ids = sections.iter().enumerate().filter_map(id).collect();
        Ok(Self {
            source,
            sections,
            ids,
        })
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn place(&self, offset: usize) -> Place {
        Place::new(self.path(), self.source.line_of(offset))
    }

    pub fn is_scene(&self) -> bool {
        self.sections
            .first()
            .is_some_and(|first| first.tag == "gd_scene")
    }

    pub fn uid(&self) -> Option<&str> {
        self.sections.first()?.text("uid")
    }

    /// Its sections that have this tag.
    pub fn objects(self: &Rc<Self>, tag: &str) -> impl Iterator<Item = Object> {
        (0..self.sections.len())
            .filter(move |index| self.sections[*index].tag == tag)
            .map(|index| Object {
                file: self.clone(),
                index,
            })
    }

    /// The section that an `ExtResource` or a `SubResource` names.
    pub fn find(self: &Rc<Self>, reference: &Variant) -> Option<Object> {
        let key = match reference {
            Variant::External(id) => (true, id.clone()),
            Variant::Embedded(id) => (false, id.clone()),
            _ => return None,
        };
        let index = *self.ids.get(&key)?;
        Some(Object {
            file: self.clone(),
            index,
        })
    }
}

/// One section of a file.
#[derive(Clone)]
pub struct Object {
    pub file: Rc<Resource>,
    index: usize,
}

impl Object {
    pub fn section(&self) -> &Section {
        &self.file.sections[self.index]
    }

    pub fn place(&self) -> Place {
        self.file.place(self.section().offset)
    }

    /// Whether it is the resource that its file is saved for.
    pub fn is_main(&self) -> bool {
        self.section().tag == "resource"
    }

    pub fn class(&self) -> &str {
        let heading = if self.is_main() { 0 } else { self.index };
        self.file.sections[heading].text("type").unwrap_or_default()
    }
}
