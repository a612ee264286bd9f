//! Finding a project's files by path, uid and class name.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use prowl_tree::compile::{Files, resolve_path};
use prowl_tree::syntax::decode;

use super::{Object, Resource, Setting, Variant};
use crate::import::note::{Outcome, Place};

pub struct Project<'a> {
    pub files: &'a dyn Files,
    /// Of every file in it.
    pub paths: &'a [String],
    resources: RefCell<HashMap<String, Outcome<Rc<Resource>>>>,
    /// The path that each `ext_resource` means, by its place.
    located: RefCell<HashMap<(String, usize), String>>,
    uids: OnceCell<HashMap<String, String>>,
}

impl<'a> Project<'a> {
    pub fn new(files: &'a dyn Files, paths: &'a [String]) -> Self {
        Self {
            files,
            paths,
            resources: RefCell::default(),
            located: RefCell::default(),
            uids: OnceCell::new(),
        }
    }

    pub fn text(&self, path: &str) -> Option<String> {
        decode(&self.files.read(path).ok()?).ok()
    }

    /// The file at `path`, which is named at `place`.
    pub fn resource(&self, path: &str, place: &Place) -> Outcome<Rc<Resource>> {
        let mut resources = self.resources.borrow_mut();
        let known = resources.entry(path.to_owned());
        known.or_insert_with(|| self.read(path, place)).clone()
    }

    fn read(&self, path: &str, place: &Place) -> Outcome<Rc<Resource>> {
        let bytes = self
            .files
            .read(path)
            .map_err(|why| place.note(format!("cannot read {path}: {why}")))?;
        if bytes.starts_with(b"RSRC") || bytes.starts_with(b"RSCC") {
            return Err(place.note(format!(
                "{path} is in Godot's binary format; open it in Godot, save it as a .tres or .tscn, and use that"
            )));
        }
        let text = decode(&bytes).map_err(|(_, error)| Place::new(path, 1).note(error.message))?;
        Resource::parse(path, text).map(Rc::new)
    }

    /// The section that `reference`, at `place` in `file`, names.
    pub fn section(
        &self,
        file: &Rc<Resource>,
        reference: &Variant,
        place: &Place,
    ) -> Outcome<Object> {
        file.find(reference).ok_or_else(|| {
            place.note("the file is damaged: this names a resource that is not in it; mend it, or restore it")
        })
    }

    /// The file that an `ext_resource` means. As in Godot, its uid counts before its path.
    pub fn locate(&self, external: &Object) -> Outcome<String> {
        let (section, from) = (external.section(), external.file.path());
        let key = (from.to_owned(), section.offset);
        if let Some(known) = self.located.borrow().get(&key) {
            return Ok(known.clone());
        }
        let path = self.path_of(from, section.text("uid"), section.text("path")).ok_or_else(|| {
            external.place().note("no file in the project has this uid; open the project in Godot and save this file again")
        })?;
        self.located.borrow_mut().insert(key, path.clone());
        Ok(path)
    }

    /// What the file `from` means by a uid, a path or both.
    pub fn path_of(&self, from: &str, uid: Option<&str>, path: Option<&str>) -> Option<String> {
        let is_uid = |path: &&str| path.starts_with("uid://");
        let uid = uid.or(path.filter(is_uid));
        let path = path
            .filter(|path| !is_uid(path) && !path.is_empty())
            .map(|path| resolve_path(from, path));
        if uid.is_none()
            || path
                .as_ref()
                .is_some_and(|path| self.uid_of(path).as_deref() == uid)
        {
            return path;
        }
        self.uids().get(uid?).cloned().or(path)
    }

    /// The resource that `setting` holds, from its own file or another.
    pub fn object(&self, setting: &Setting) -> Outcome<Object> {
        let found = self.section(&setting.file, &setting.value, &setting.place())?;
        if matches!(setting.value, Variant::Embedded(_)) {
            return Ok(found);
        }
        let file = self.resource(&self.locate(&found)?, &found.place())?;
        Self::main_of(&file)
    }

    pub fn main_of(file: &Rc<Resource>) -> Outcome<Object> {
        file.objects("resource").next().ok_or_else(|| {
            file.place(0)
                .note("the file is damaged: it has no `[resource]` section; mend it, or restore it")
        })
    }

    fn uid_of(&self, path: &str) -> Option<String> {
        let holder = match path.ends_with(".tres") || path.ends_with(".tscn") {
            true => self.text(path)?.lines().next()?.to_owned(),
            false => self
                .text(&format!("{path}.uid"))
                .or_else(|| self.text(&format!("{path}.import")))?,
        };
        let uid = &holder[holder.find("uid://")?..];
        uid.split(['"', '\r', '\n', ' ']).next().map(str::to_owned)
    }

    fn uids(&self) -> &HashMap<String, String> {
        let entry = |path: &String| Some((self.uid_of(path)?, path.clone()));
        self.uids
            .get_or_init(|| self.paths.iter().filter_map(entry).collect())
    }
}
