//! The bar over the sketch, which picks a tool, a side and a role.

use eframe::egui::{Role, Sense, Ui, WidgetInfo, vec2};
use eigentone_model::Body;
use eigentone_sketch::{Facing, StrokeRole};

use super::state::Sketch;
use super::tools::{TOOLS, Tool};
use crate::fields::button_ui;

impl Sketch {
    pub(super) fn toolbar_ui(&mut self, ui: &mut Ui, body: &Body) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tool, name, instructions) in TOOLS.into_iter().filter(|tool| tool.0.applies_to(body)) {
            let (icon, response) = ui.allocate_exact_size(vec2(24.0, 22.0), Sense::click());
            response
                .widget_info(|| WidgetInfo::selected(Role::Button, true, self.tool == tool, name));
            let look = ui.style().interact_selectable(&response, self.tool == tool);
            if self.tool == tool || response.hovered() || response.has_focus() {
                ui.painter().rect_filled(icon, 5.0, look.weak_bg_fill);
            }
            tool.paint(ui.painter(), icon, look.fg_stroke.color);
            if response.on_hover_text(format!("{name}: {}", instructions.to_lowercase())).clicked()
            {
                self.tool = tool;
                self.points = Vec::new();
                self.set_facing(if matches!(tool, Tool::Fix(_)) {
                    Facing::of_fixtures(body)
                } else {
                    self.facing
                });
            }
        }
        if let facings @ [_, _, ..] = Facing::all_for(body) {
            ui.add_space(8.0);
            for &facing in facings {
                let name = match facing {
                    Facing::Top => "Top",
                    Facing::Front => "Side",
                    Facing::End => "End",
                };
                if ui.selectable_label(self.facing == facing, name).clicked() {
                    self.set_facing(facing);
                }
            }
        }
        ui.add_space(6.0);

        if body.profile().is_none() {
            ui.toggle_value(&mut self.is_mirrored, "Mirror")
                .on_hover_text("Make each edit on both sides of the middle");
        }
        ui.toggle_value(&mut self.snaps, "Snap")
            .on_hover_text("Snap to the grid and into line with other points; hold Alt not to");
        if matches!(self.tool, Tool::Select | Tool::Fix(_) | Tool::Slit | Tool::Tongue)
            || body.tunnels().is_some()
        {
            self.viewport.take_if(|_| button_ui(ui, "Fit", "Bring the whole shape into view"));
            return;
        }
        ui.add_space(8.0);
        ui.selectable_value(&mut self.role, StrokeRole::Cut, "Cut")
            .on_hover_text("A hole, or a notch where it crosses the edge");
        ui.selectable_value(&mut self.role, StrokeRole::Outline, "Outline")
            .on_hover_text("The body's new shape");
        if body.sheet().is_some() {
            ui.selectable_value(&mut self.role, StrokeRole::Part, "Part")
                .on_hover_text("Another piece, which rings on its own");
        }
    }
}
