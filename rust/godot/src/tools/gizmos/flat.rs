//! The gizmos of the 2D view, which has no such thing of its own: they are drawn over it.

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{
    CheckBox, Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent,
    InputEventMouseButton, InputEventMouseMotion,
};
use godot::global::MouseButton;

use super::figures::{COLOURS, figure_of, has_figure};
use super::handles::{self, Handle};
use super::plugin::selected;
use crate::engine::prelude::*;
use crate::world::rooms::{Door2D, Room2D, graph_of};

/// Pixels from a handle within which a click takes it, at the editor's usual scale.
const GRIP: f32 = 9.0;
/// How opaque a figure is while neither its node nor one above it is selected.
const FAINT: f32 = 0.7;

struct Drag {
    node: InstanceId,
    handle: Handle,
    /// The node's [`handles::state`] when it began.
    before: Variant,
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct ProwlGizmoPlugin2D {
    switch: Option<Gd<CheckBox>>,
    drag: Option<Drag>,
    /// A node that was drawn, and the revision of its building then.
    drawn: Option<(InstanceId, Option<u64>)>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ProwlGizmoPlugin2D {
    fn enter_tree(&mut self) {
        let redraw = self.to_gd().callable("update_overlays");
        let mut switch = CheckBox::new_alloc();
        switch.set_text("Prowl gizmos");
        switch.set_tooltip_text("Show rooms, doors, places and sight cones.");
        switch.set_flat(true);
        switch.set_pressed(true);
        switch.hide();
        switch.connect("pressed", &redraw);
        (self.base_mut())
            .add_control_to_container(CustomControlContainer::CANVAS_EDITOR_MENU, &switch);
        self.switch = Some(switch);
        if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
            history.connect("history_changed", &redraw);
            history.connect("version_changed", &redraw);
        }
        self.base_mut().set_force_draw_over_forwarding_enabled();
    }

    fn exit_tree(&mut self) {
        if let Some(switch) = self.switch.take() {
            (self.base_mut())
                .remove_control_from_container(CustomControlContainer::CANVAS_EDITOR_MENU, &switch);
            switch.free();
        }
    }

    /// Rooms and doors are linked some frames after they change.
    fn process(&mut self, _delta: f64) {
        let has_changed = |(id, revision): &mut (InstanceId, _)| {
            present(*id).is_some_and(|node| revision_near(&node) != *revision)
        };
        if self.drawn.take_if(has_changed).is_some() {
            self.base().update_overlays();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.as_a::<Room2D>().is_some() || object.as_a::<Door2D>().is_some()
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let scene = EditorInterface::singleton().get_edited_scene_root();
        let nodes = scene
            .iter()
            .flat_map(family)
            .filter_map(|node| node.as_a::<Node2D>());
        let nodes = Vec::from_iter(
            nodes.filter(|node| has_figure(&node.clone().upcast()) && node.is_visible_in_tree()),
        );
        self.drawn =
            (nodes.first()).map(|node| (node.instance_id(), revision_near(&node.clone().upcast())));
        if let Some(switch) = &mut self.switch {
            switch.call_deferred("set_visible", vslice![!nodes.is_empty()]);
        }
        if let Some(mut overlay) = overlay.filter(|_| self.is_on()) {
            draw(&nodes, &mut overlay);
        }
    }

    #[func(gd_self)]
    fn forward_canvas_gui_input(mut this: Gd<Self>, event: Option<Gd<InputEvent>>) -> bool {
        let Some(event) = event.filter(|_| this.bind().is_on()) else {
            return false;
        };
        let drag = this.bind_mut().drag.take();
        let was_dragging = drag.is_some();
        let drag = match drag {
            Some(drag) => drag.follow(&event),
            None => Drag::begin(&event),
        };
        let is_ours = was_dragging || drag.is_some();
        this.bind_mut().drag = drag;
        if is_ours {
            this.update_overlays();
        }
        is_ours
    }
}

impl ProwlGizmoPlugin2D {
    fn is_on(&self) -> bool {
        self.switch
            .as_ref()
            .is_some_and(|switch| switch.is_pressed())
    }
}

impl Drag {
    fn begin(event: &Gd<InputEvent>) -> Option<Self> {
        let click = event.as_a::<InputEventMouseButton>();
        let click =
            click.filter(|it| it.is_pressed() && it.get_button_index() == MouseButton::LEFT)?;
        let gap = |at: &Vector2| at.distance_to(click.get_position());
        let (node, handle, at) =
            (grips().into_iter()).min_by(|a, b| gap(&a.2).total_cmp(&gap(&b.2)))?;
        (gap(&at) <= GRIP * EditorInterface::singleton().get_editor_scale()).then(|| Self {
            node: node.instance_id(),
            handle,
            before: handles::state(&node.upcast()),
        })
    }

    /// Gives itself back unless `event` ends it.
    fn follow(self, event: &Gd<InputEvent>) -> Option<Self> {
        let node = present::<Node2D>(self.node)?;
        if let Some(motion) = event.as_a::<InputEventMouseMotion>() {
            let to_view = to_view(&node)? * node.get_global_transform();
            let point = (to_view.affine_inverse() * motion.get_position()).round();
            handles::drag(&node.spatial(), self.handle, to_metres(point));
        }
        let button = event
            .as_a::<InputEventMouseButton>()
            .map(|it| it.get_button_index());
        let is_cancelled =
            button == Some(MouseButton::RIGHT) || event.is_action_pressed("ui_cancel");
        if is_cancelled || button == Some(MouseButton::LEFT) {
            handles::commit(node.upcast(), &self.before, is_cancelled);
            return None;
        }
        Some(self)
    }
}

fn revision_near(node: &Gd<Node>) -> Option<u64> {
    graph_of(node).map(|graph| graph.revision())
}

/// From the pixels of the level that `node` is in to those of the view. `None` if it cannot be undone.
fn to_view(node: &Gd<Node2D>) -> Option<Transform2D> {
    let view = EditorInterface::singleton().get_editor_viewport_2d()?;
    (node.get_viewport()? == view.clone().upcast()
        && node.get_global_transform().determinant().is_normal())
    .then(|| view.get_global_canvas_transform() * node.get_canvas_transform())
}

/// The handles of the selected nodes, and where the view shows them.
fn grips() -> Vec<(Gd<Node2D>, Handle, Vector2)> {
    let mut grips = Vec::new();
    for node in selected::<Node2D>() {
        if let Some(to_view) = to_view(&node).filter(|_| node.is_visible_in_tree()) {
            let to_view = to_view * node.get_global_transform();
            let placed = |(handle, at)| (node.clone(), handle, to_view * to_pixels(at));
            grips.extend(handles::of(&node.spatial()).into_iter().map(placed));
        }
    }
    grips
}

fn draw(nodes: &[Gd<Node2D>], overlay: &mut Gd<Control>) {
    let (chosen, editor) = (selected::<Node>(), EditorInterface::singleton());
    let scene = editor.get_edited_scene_root();
    for node in nodes {
        let Some((to_view, (name, lines))) =
            to_view(node).and_then(|it| Some((it, figure_of(&node.spatial())?)))
        else {
            continue;
        };
        // What stands upright has no length from above.
        let lines = lines
            .into_iter()
            .map(|line| line.map(|end| to_view * to_pixels(end)));
        let ends = PackedVector2Array::from_iter(lines.filter(|[from, to]| from != to).flatten());
        let holds = |one: &Gd<Node>| {
            id_of(one) == id_of(node) || Some(one) != scene.as_ref() && one.is_ancestor_of(node)
        };
        let (opacity, width) = if chosen.iter().any(holds) {
            (1.0, 1.5)
        } else {
            (FAINT, 1.0)
        };
        if let Some((_, colour)) = COLOURS
            .iter()
            .find(|(other, _)| *other == name && !ends.is_empty())
        {
            let lines = overlay.draw_multiline_ex(&ends, colour.with_alpha(opacity));
            lines
                .width(width * editor.get_editor_scale())
                .antialiased(true)
                .done();
        }
    }
    if let Some(icon) = editor
        .get_editor_theme()
        .and_then(|it| it.get_icon("EditorHandle", "EditorIcons"))
    {
        for (_, _, at) in grips() {
            overlay.draw_texture(&icon, at - icon.get_size() / 2.0);
        }
    }
}
