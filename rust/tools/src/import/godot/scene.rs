//! A scene's nodes, with the scenes that it instances or inherits put in place.

use std::collections::HashMap;
use std::rc::Rc;

use prowl_tree::compile::MAX_DEPTH;

use super::{Object, Project, Resource, Settings, Variant};
use crate::import::note::{Note, Outcome, Place};

/// Nodes, with instances expanded.
const MAX_NODES: usize = 200_000;

pub struct SceneNode {
    pub name: String,
    pub class: String,
    pub place: Place,
    pub settings: Settings,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Why the scene that it instances could not be read. That matters only inside a tree.
    pub problem: Option<Note>,
    /// Where its signals, and signals to it, are connected.
    pub connections: Vec<Place>,
}

/// The root is node 0.
#[derive(Default)]
pub struct Scene {
    pub nodes: Vec<SceneNode>,
    by_name: HashMap<(usize, String), usize>,
    /// The files that are being expanded, outermost first.
    open: Vec<String>,
}

impl Scene {
    pub fn read(project: &Project<'_>, file: &Rc<Resource>) -> Outcome<Self> {
        let mut scene = Self::default();
        let name = file
            .objects("node")
            .next()
            .and_then(|root| root.section().text("name").map(str::to_owned));
        scene.add(None, &name.unwrap_or_default(), file.place(0))?;
        scene.expand(project, file, 0)?;
        Ok(scene)
    }

    /// The node at `path` from the node `from`.
    pub fn find(&self, from: usize, path: &str) -> Option<usize> {
        path.split('/').try_fold(from, |node, name| match name {
            "." | "" => Some(node),
            ".." => self.nodes[node].parent,
            _ => self.by_name.get(&(node, name.to_owned())).copied(),
        })
    }

    /// The names on the way from the root to `node`.
    pub fn path_to(&self, node: usize) -> Vec<&str> {
        let line = std::iter::successors(Some(node), |node| self.nodes[*node].parent);
        let mut names: Vec<_> = line.map(|node| self.nodes[node].name.as_str()).collect();
        names.reverse();
        names
    }

    fn add(&mut self, parent: Option<usize>, name: &str, place: Place) -> Outcome<usize> {
        let index = self.nodes.len();
        if index == MAX_NODES {
            return Err(place.note(format!(
                "with its instances, the scene has more than the limit of {MAX_NODES} nodes; import the scene that holds the tree"
            )));
        }
        if let Some(parent) = parent {
            self.nodes[parent].children.push(index);
            self.by_name.insert((parent, name.to_owned()), index);
        }
        self.nodes.push(SceneNode {
            name: name.to_owned(),
            class: String::new(),
            place,
            settings: Settings::default(),
            parent,
            children: Vec::new(),
            problem: None,
            connections: Vec::new(),
        });
        Ok(index)
    }

    fn expand(&mut self, project: &Project<'_>, file: &Rc<Resource>, root: usize) -> Outcome<()> {
        self.open.push(file.path().to_owned());
        for object in file.objects("node") {
            let node = self.node_for(&object, root)?;
            if let Some(instance) = object.section().attribute("instance") {
                self.instantiate(project, &object, instance, node)?;
            }
            let node = &mut self.nodes[node];
            node.place = object.place();
            node.settings.extend(Settings::of(&object));
            if !object.class().is_empty() {
                node.class = object.class().to_owned();
            }
        }
        for connection in file.objects("connection") {
            for end in ["from", "to"] {
                if let Some(node) = connection
                    .section()
                    .text(end)
                    .and_then(|path| self.find(root, path))
                {
                    self.nodes[node].connections.push(connection.place());
                }
            }
        }
        self.open.pop();
        Ok(())
    }

    /// The node that `object` adds, or that it changes in an instance.
    fn node_for(&mut self, object: &Object, root: usize) -> Outcome<usize> {
        let section = object.section();
        let Some(parent) = section.text("parent") else {
            return Ok(root);
        };
        let mut node = root;
        // An imported model's nodes are known only by the paths that mention them.
        for name in parent.split('/').chain(section.text("name")) {
            node = match self.find(node, name) {
                Some(known) => known,
                None => self.add(Some(node), name, object.place())?,
            };
        }
        let index = section
            .text("index")
            .and_then(|index| index.parse::<usize>().ok());
        if let Some((index, parent)) = index.zip(self.nodes[node].parent) {
            let siblings = &mut self.nodes[parent].children;
            if let Some(now) = siblings.iter().rposition(|sibling| *sibling == node) {
                siblings.remove(now);
                siblings.insert(index.min(siblings.len()), node);
            }
        }
        Ok(node)
    }

    fn instantiate(
        &mut self,
        project: &Project<'_>,
        object: &Object,
        instance: &Variant,
        node: usize,
    ) -> Outcome<()> {
        let place = object.place();
        let file = (project.section(&object.file, instance, &place))
            .and_then(|external| project.locate(&external))
            .and_then(|path| project.resource(&path, &place));
        match file {
            Ok(file) if self.open.iter().any(|open| open == file.path()) => {
                Err(place.note(format!(
                    "these scenes form a cycle: {} -> {}; remove one of the instances",
                    self.open.join(" -> "),
                    file.path()
                )))
            }
            Ok(_) if self.open.len() == MAX_DEPTH => Err(place.note(format!(
                "scenes are nested deeper than the limit of {MAX_DEPTH}"
            ))),
            Ok(file) => self.expand(project, &file, node),
            Err(problem) => {
                self.nodes[node].problem = Some(problem);
                Ok(())
            }
        }
    }
}
