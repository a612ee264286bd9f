//! An object's properties. Each is taken as it is used, so that what remains can be reported.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Object, Resource, Variant};
use crate::import::note::{Outcome, Place};

#[derive(Clone)]
pub struct Setting {
    pub name: String,
    pub value: Variant,
    /// Where it is written, which gives its ids their meaning.
    pub file: Rc<Resource>,
    offset: usize,
}

impl Setting {
    pub fn place(&self) -> Place {
        self.file.place(self.offset)
    }

    /// Each item of its array, as if it were the whole value.
    pub fn items(&self) -> Outcome<Vec<Self>> {
        let items = self.read("an array", Variant::as_list)?.iter();
        let alone = |item: &Variant| Self {
            name: self.name.clone(),
            value: item.clone(),
            file: self.file.clone(),
            offset: self.offset,
        };
        Ok(items.map(alone).collect())
    }

    pub fn text(&self) -> Outcome<String> {
        self.read("text", Variant::as_text).map(str::to_owned)
    }

    fn read<'a, T>(&'a self, what: &str, read: impl Fn(&'a Variant) -> Option<T>) -> Outcome<T> {
        read(&self.value).ok_or_else(|| {
            self.place()
                .note(format!("`{}` should be {what}; correct it", self.name))
        })
    }
}

#[derive(Clone, Default)]
pub struct Settings(Vec<Setting>);

impl Settings {
    pub fn of(object: &Object) -> Self {
        let setting = |(name, value, offset): &(String, Variant, usize)| Setting {
            name: name.clone(),
            value: value.clone(),
            file: object.file.clone(),
            offset: *offset,
        };
        Self(object.section().properties.iter().map(setting).collect())
    }

    /// Lays `overrides` over these, as a scene does over one that it instances.
    pub fn extend(&mut self, overrides: Self) {
        let replaced: HashSet<_> = overrides.0.iter().map(|setting| &setting.name).collect();
        self.0.retain(|setting| !replaced.contains(&setting.name));
        self.0.extend(overrides.0);
    }

    /// Godot writes null for a property whose script did not load, and reads that as the default.
    pub fn take(&mut self, name: &str) -> Option<Setting> {
        let found = self.0.extract_if(.., |setting| setting.name == name).last();
        found.filter(|setting| setting.value != Variant::Null)
    }

    /// Those whose names start with `prefix`, without it.
    pub fn take_all(&mut self, prefix: &str) -> Vec<Setting> {
        let found = self
            .0
            .extract_if(.., |setting| setting.name.starts_with(prefix));
        let shorten = |mut setting: Setting| {
            setting.name.drain(..prefix.len());
            setting
        };
        found.map(shorten).collect()
    }

    pub fn number(&mut self, name: &str, default: f64) -> Outcome<f64> {
        let as_number = |value: &Variant| value.as_number().filter(|number| !number.is_nan());
        self.take(name)
            .map_or(Ok(default), |setting| setting.read("a number", as_number))
    }

    pub fn whole(&mut self, name: &str, default: i64) -> Outcome<i64> {
        self.number(name, default as f64)
            .map(|number| number.ceil() as i64)
    }

    /// One of `choices`, by its number.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[T]) -> Outcome<T> {
        let chosen = |value: &Variant| match value {
            Variant::Int(index) => choices.get(usize::try_from(*index).ok()?).copied(),
            _ => None,
        };
        let what = format!("from 0 to {}", choices.len() - 1);
        self.take(name)
            .map_or(Ok(choices[0]), |setting| setting.read(&what, chosen))
    }

    pub fn flag(&mut self, name: &str, default: bool) -> Outcome<bool> {
        let as_flag = |value: &Variant| match value {
            Variant::Bool(truth) => Some(*truth),
            _ => None,
        };
        self.take(name).map_or(Ok(default), |setting| {
            setting.read("true or false", as_flag)
        })
    }

    pub fn text(&mut self, name: &str) -> Outcome<String> {
        self.take(name)
            .map_or(Ok(String::new()), |setting| setting.text())
    }

    pub fn list(&mut self, name: &str) -> Outcome<Vec<Setting>> {
        self.take(name)
            .map_or(Ok(Vec::new()), |setting| setting.items())
    }

    /// What has not been taken, but for what only Godot's editor reads.
    pub fn rest(&mut self) -> Vec<Setting> {
        const BOOKKEEPING: [&str; 4] = [
            "metadata/_",
            "resource_name",
            "resource_local_to_scene",
            "unique_name_in_owner",
        ];
        let mut rest = std::mem::take(&mut self.0);
        rest.retain(|setting| {
            setting.value != Variant::Null
                && !BOOKKEEPING
                    .iter()
                    .any(|start| setting.name.starts_with(start))
        });
        rest
    }
}
