//! What the fuzz targets share: a small project, and an agent to run in it.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use prowl_nodes::standard_registry;
use prowl_tree::blackboard::{Board, Value, View};
use prowl_tree::compile::{Compiled, Files, Registry, compile_bytes};
use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::runtime::{Instance, Program, Surroundings, Time, Trees};

const DELTA: f64 = 0.1;
const PART: &[u8] = include_bytes!("../seeds/tree/part.bt.ron");

static REGISTRY: LazyLock<Registry> = LazyLock::new(standard_registry);
static COMPILED_PART: LazyLock<Arc<Program>> = LazyLock::new(|| compile(PART).program.unwrap());

/// Compiles a tree that may use `part.bt.ron`, and shows its problems as the tools would.
pub fn compile(bytes: &[u8]) -> Compiled {
    let compiled = compile_bytes("fuzzed.bt.ron", bytes, &REGISTRY, &OneSubtree);
    assert!(compiled.program.is_some() || !compiled.diagnostics.is_empty());
    for diagnostic in compiled.diagnostics.iter().take(3) {
        assert!(diagnostic.line >= 1 && diagnostic.column >= 1);
        diagnostic.render(false);
    }
    compiled
}

pub struct Agent {
    pub instance: Instance,
    pub view: Rc<View>,
    pub now: f64,
}

impl Agent {
    pub fn new(program: Arc<Program>) -> Self {
        let view = View::attach(&Board::new(), program.layout(), None);
        Self {
            instance: Instance::new(program, 7),
            view,
            now: 0.0,
        }
    }

    pub fn with<T>(&self, work: impl FnOnce(&Instance, Surroundings<'_>) -> T) -> T {
        let time = Time {
            now: self.now,
            delta: DELTA,
        };
        work(
            &self.instance,
            Surroundings::new(&*self.view, &mut OneSubtree, time),
        )
    }

    pub fn tick(&mut self, times: usize) {
        for _ in 0..times {
            self.now += DELTA;
            self.with(Instance::tick);
        }
    }

    pub fn stop(&self) {
        self.with(Instance::abort);
        self.instance
            .visit_running(&mut |node| panic!("{} outlived an abort", node.title()));
    }
}

/// A project with one subtree, and a host that can only load it.
pub struct OneSubtree;

impl Files for OneSubtree {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if path == "part.bt.ron" {
            Ok(PART.to_vec())
        } else {
            Err("there is no such file".into())
        }
    }
}

impl Host for OneSubtree {
    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Trees);
    }
}

impl Trees for OneSubtree {
    fn load_tree(&mut self, _: &Value, _: &str) -> Result<Arc<Program>, String> {
        Ok(COMPILED_PART.clone())
    }
}
