//! Adds the gizmos to the editor, with buttons for the selected rooms, and snaps doors that are moved.

use foldhash::HashMap;
use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{
    Button, EditorInterface, EditorNode3DGizmoPlugin, EditorPlugin, HBoxContainer, IEditorPlugin,
    StandardMaterial3D,
};

use super::figures::COLOURS;
use super::reshape;
use super::solid::ProwlGizmos;
use crate::engine::prelude::*;
use crate::world::rooms::{DoorNode, GraphNode, RoomNode};

/// The toolbars of the 2D view and of the 3D view.
const MENUS: [CustomControlContainer; 2] = [
    CustomControlContainer::CANVAS_EDITOR_MENU,
    CustomControlContainer::SPATIAL_EDITOR_MENU,
];
/// Each button's text and tooltip.
const BUTTONS: [[&str; 2]; 3] = [
    ["Bake rooms", "Find the level's rooms and doorways."],
    [
        "Merge rooms",
        "The room that was selected first takes the floors of the others.",
    ],
    [
        "Split room",
        "Split it along a door that stands in it or, with none, across its length.",
    ],
];
/// Metres that a door must be moved for it to snap. Less is fine-tuning.
const LEAST_MOVE: f32 = 0.3;

pub(super) fn selected<T: Inherits<Node>>() -> Vec<Gd<T>> {
    let nodes = EditorInterface::singleton()
        .get_selection()
        .map(|selection| selection.get_selected_nodes());
    nodes
        .unwrap_or_default()
        .iter_shared()
        .filter_map(|node| node.try_cast().ok())
        .filter(is_present)
        .collect()
}

fn selected_as<T>(of: fn(&Gd<Node>) -> Option<T>) -> Vec<T> {
    selected::<Node>().iter().filter_map(of).collect()
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct ProwlGizmoPlugin {
    gizmos: Option<Gd<ProwlGizmos>>,
    /// One for each of the [`MENUS`].
    bars: Vec<Gd<HBoxContainer>>,
    /// Where each selected node was when it was last looked at, and a door's width then.
    places: HashMap<u64, (Vec3, Variant)>,
    /// The doors that were added since the last frame.
    newcomers: Vec<InstanceId>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ProwlGizmoPlugin {
    fn enter_tree(&mut self) {
        let gizmos = ProwlGizmos::new_gd();
        let mut palette = gizmos.clone().upcast::<EditorNode3DGizmoPlugin>();
        palette.create_handle_material("handles");
        for (name, colour) in COLOURS {
            // A cone is large, so it takes the editor's kind of material, which is faint until selected.
            if name == "sight" {
                palette.create_material(name, colour);
                continue;
            }
            let mut material = StandardMaterial3D::new_gd();
            material.set_shading_mode(ShadingMode::UNSHADED);
            material.set_albedo(colour);
            palette.add_material(name, &material);
            let mut on_top = material.duplicate_resource();
            on_top.set_flag(Flags::DISABLE_DEPTH_TEST, true);
            on_top.set_transparency(Transparency::ALPHA);
            palette.add_material(&format!("selected {name}"), &on_top);
        }
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        self.gizmos = Some(gizmos);

        for menu in MENUS {
            let mut bar = HBoxContainer::new_alloc();
            for (index, [text, tooltip]) in (0u8..).zip(BUTTONS) {
                let mut button = Button::new_alloc();
                button.set_text(text);
                button.set_tooltip_text(tooltip);
                button.set_theme_type_variation("FlatButton");
                button.hide();
                button.connect(
                    "pressed",
                    &self.to_gd().callable("press").bind(vslice![index]),
                );
                bar.add_child(&button);
            }
            self.base_mut().add_control_to_container(menu, &bar);
            self.bars.push(bar);
        }

        let (this, editor) = (self.to_gd(), EditorInterface::singleton());
        let later = godot::classes::object::ConnectFlags::DEFERRED;
        if let Some((mut history, mut selection)) =
            editor.get_editor_undo_redo().zip(editor.get_selection())
        {
            history.connect_flags("history_changed", &this.callable("follow_action"), later);
            history.connect_flags("version_changed", &this.callable("follow_selection"), later);
            selection.connect_flags(
                "selection_changed",
                &this.callable("follow_selection"),
                later,
            );
        }
        this.get_tree()
            .connect("node_added", &this.callable("note_newcomer"));
    }

    fn exit_tree(&mut self) {
        if let Some(gizmos) = self.gizmos.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
        for (menu, bar) in MENUS.into_iter().zip(std::mem::take(&mut self.bars)) {
            self.base_mut().remove_control_from_container(menu, &bar);
            bar.free();
        }
    }
}

#[godot_api]
impl ProwlGizmoPlugin {
    #[func(gd_self)]
    fn press(_this: Gd<Self>, button: u8) {
        match button {
            0 => selected_as(GraphNode::of)
                .iter()
                .for_each(|graph| _ = graph.node().call("bake", &[])),
            1 => reshape::merge(&selected_as(RoomNode::of)),
            _ => {
                _ = selected_as(RoomNode::of)
                    .first()
                    .and_then(reshape::split_room)
            }
        }
    }

    #[func(gd_self)]
    fn note_newcomer(mut this: Gd<Self>, node: Gd<Node>) {
        // Those of a scene that is opened have an owner already, and baked ones are in place.
        if DoorNode::of(&node).is_some()
            && node.get_owner().is_none()
            && !crate::world::rooms::is_baked(&node)
        {
            this.bind_mut().newcomers.push(node.instance_id());
        }
    }

    /// After the user has done something, and not after an undo.
    #[func(gd_self)]
    fn follow_action(mut this: Gd<Self>) {
        let newcomers = std::mem::take(&mut this.bind_mut().newcomers);
        let places = this.bind().places.clone();
        let has_moved = |door: &DoorNode| {
            let old = places.get(&door.id());
            // Dragging a jamb moves the middle too.
            let old = old.filter(|(_, width)| *width == door.node().get("width"));
            old.is_some_and(|(at, _)| at.distance(door.spatial().origin()) >= LEAST_MOVE)
        };
        let is_in_scene = |door: &DoorNode| {
            let owner = door.node().get_owner();
            owner.is_some() && owner == EditorInterface::singleton().get_edited_scene_root()
        };
        let added = newcomers
            .into_iter()
            .filter_map(DoorNode::present)
            .filter(is_in_scene);
        for door in selected_as(DoorNode::of)
            .into_iter()
            .filter(has_moved)
            .chain(added)
        {
            reshape::snap(&door);
        }
        Self::follow_selection(this);
    }

    /// It also follows an edit in the inspector, of which a sensor says nothing itself.
    #[func(gd_self)]
    fn follow_selection(mut this: Gd<Self>) {
        let places = selected_as(Spatial::of)
            .into_iter()
            .map(|node| (node.id(), (node.origin(), node.node().get("width"))));
        let before = std::mem::replace(&mut this.bind_mut().places, places.collect());
        let nodes = selected::<Node3D>();
        before
            .into_keys()
            .filter_map(present::<Node3D>)
            // A place draws its slots, which are its children.
            .chain(nodes.iter().filter_map(|node| node.get_parent_node_3d()))
            .chain(nodes.iter().cloned())
            .for_each(|mut node| node.update_gizmos());
        let rooms = selected_as(RoomNode::of).len();
        let shown = [
            !selected_as(GraphNode::of).is_empty(),
            rooms > 1,
            rooms == 1,
        ];
        for bar in this.bind().bars.clone() {
            for (mut button, is_shown) in bar.get_children().iter_shared().zip(shown) {
                button.set("visible", &is_shown.to_variant());
            }
        }
    }
}
