//! Panels that resize and fold, and are remembered by name.

use std::collections::BTreeMap;

use eframe::egui::{Frame, Margin, Panel, Ui, UiBuilder};
use eigentone_workflow::home::PanelSettings;

/// No panel takes more than this share of the room that is left for it.
const MAX_SHARE: f32 = 0.7;

/// The share of a small screen that its one panel takes.
const COMPACT_SHARE: f32 = 0.56;

/// A pointer this near to a panel's edge may be resizing it, in points.
const EDGE_PT: f32 = 40.0;

/// The edge that a panel lies along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

/// A panel of a workspace. Its sizes are widths at the left and the right, and otherwise heights.
#[derive(Clone, Copy)]
pub(crate) struct PanelSpec {
    pub(crate) name: &'static str,
    pub(crate) side: Side,
    pub(crate) min_size: f32,
    /// The share of the room that the panel starts with.
    pub(crate) share: f32,
    pub(crate) margin: Margin,
}

/// Which of a workspace's panels there is room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shown {
    /// All that are not folded.
    All,
    /// At most the one of this name, on a small screen.
    Only(Option<&'static str>),
}

/// The panels of one frame.
pub(crate) struct Panels<'a> {
    pub(crate) settings: &'a mut BTreeMap<String, PanelSettings>,
    /// The names of the panels that the workspace has, folded or not.
    pub(crate) names: &'a mut Vec<&'static str>,
    pub(crate) shown: Shown,
}

impl PanelSpec {
    /// The margin of a panel of fields.
    pub(crate) const FORM: Margin = Margin::symmetric(10, 6);

    /// A column of fields that starts as narrow as those allow.
    pub(crate) const fn form(name: &'static str, side: Side, min_size: f32) -> Self {
        Self { name, side, min_size, share: 0.0, margin: Self::FORM }
    }
}

impl Panels<'_> {
    /// Shows a panel unless it is folded. Its contents are given the name of its tab.
    pub(crate) fn show<R>(
        &mut self,
        ui: &mut Ui,
        spec: PanelSpec,
        contents: impl FnOnce(&mut Ui, &mut String) -> R,
    ) -> Option<R> {
        let PanelSpec { name, side, min_size, share, margin } = spec;
        self.names.push(name);
        let settings = self.settings.entry(name.into()).or_default();
        let inside = |ui: &mut Ui, tab: &mut String| {
            // The contents get the panel's size, and never change it.
            let (_, area) = ui.allocate_space(ui.available_size());
            let mut inside = ui.new_child(UiBuilder::new().max_rect(area - margin));
            inside.shrink_clip_rect(area);
            contents(&mut inside, tab)
        };
        if let Shown::Only(chosen) = self.shown {
            let show =
                || compact_panel(name, ui).show(ui, |ui| inside(ui, &mut settings.tab)).inner;
            return (chosen == Some(name)).then(show);
        }
        let axis = usize::from(matches!(side, Side::Top | Side::Bottom));
        let room = ui.available_size()[axis];
        let max_size = (MAX_SHARE * room).max(min_size);
        let wanted = settings.size.unwrap_or(share * room).max(min_size).min(max_size).round();
        let panel = match side {
            Side::Left => Panel::left(name),
            Side::Right => Panel::right(name),
            Side::Top => Panel::top(name),
            Side::Bottom => Panel::bottom(name),
        };
        // Only the pointer gives a panel another size than it wants, so that it follows the window's.
        let may_be_dragged =
            ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let sizes = if may_be_dragged { min_size..=max_size } else { wanted..=wanted + 0.25 };
        let panel = panel.resizable(true).size_range(sizes).default_size(wanted).frame(Frame::NONE);
        let mut is_open = !settings.is_folded;
        let shown = panel.show_collapsible(ui, &mut is_open, |ui| inside(ui, &mut settings.tab));
        settings.is_folded = !is_open;
        let shown = shown?;
        let size = shown.response.rect.size()[axis].round();
        let is_at_edge = ui
            .input(|input| input.pointer.latest_pos())
            .is_some_and(|at| shown.response.rect.signed_distance_to_pos(at).abs() < EDGE_PT);
        if may_be_dragged && is_at_edge && size >= min_size && (size - wanted).abs() > 1.0 {
            settings.size = Some(size);
        }
        Some(shown.inner)
    }
}

/// The one panel of a small screen, which divides that screen's longer side.
fn compact_panel(name: &'static str, ui: &Ui) -> Panel {
    let room = ui.available_size();
    let panel = if room.x > room.y { Panel::right(name) } else { Panel::bottom(name) };
    panel.exact_size((COMPACT_SHARE * room.max_elem()).round()).resizable(false).frame(Frame::NONE)
}

/// A row of tabs, of which the first is shown until another is chosen. Returns the one that is shown.
pub(crate) fn tabs_ui(
    ui: &mut Ui,
    chosen: &mut String,
    tabs: &[(&'static str, &str)],
) -> &'static str {
    let mut shown = tabs.iter().find(|tab| tab.0 == chosen).unwrap_or(&tabs[0]).0;
    ui.spacing_mut().item_spacing.x = 2.0;
    for &(name, about) in tabs {
        if ui.selectable_value(&mut shown, name, name).on_hover_text(about).clicked() {
            *chosen = name.into();
        }
    }
    shown
}
