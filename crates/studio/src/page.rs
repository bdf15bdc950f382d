//! The area that the workspaces are laid out in, which is never smaller than they need.

use eframe::egui::scroll_area::{ScrollBarVisibility, ScrollSource};
use eframe::egui::style::ScrollStyle;
use eframe::egui::{Rect, ScrollArea, Ui, UiBuilder, Vec2, vec2};

use crate::theme;

/// The page's minimum size in points. It leaves room for a title bar and a task bar on a screen of
/// 1024 × 640.
const MIN_SIZE: Vec2 = vec2(1000.0, 560.0);

/// Whether the page fits in a window of some size.
pub(crate) fn fits(window: Vec2) -> bool {
    window.x >= MIN_SIZE.x && window.y >= MIN_SIZE.y
}

/// Lays out the page to fill the window. A window that is too small shows a part, with scroll bars.
pub(crate) fn ui(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.painter().rect_filled(ui.max_rect(), 0.0, theme::PANEL);
    let window = ui.available_size();
    let style = ui.style().clone();
    ui.spacing_mut().scroll = ScrollStyle { foreground_color: true, ..ScrollStyle::solid() };
    let bar = ui.spacing().scroll.allocated_width();
    let fits = fits(window);
    let size = if fits { window } else { (window - Vec2::splat(bar)).max(MIN_SIZE) };
    // The wheel and a drag belong to the sketch and the view.
    let area = ScrollArea::new([!fits; 2])
        .scroll_source(ScrollSource::SCROLL_BAR)
        .scroll_bar_visibility(ScrollBarVisibility::VisibleWhenNeeded)
        .animated(false)
        .auto_shrink(false);
    area.show(ui, |ui| {
        let page = Rect::from_min_size(ui.max_rect().min, size);
        contents(&mut ui.new_child(UiBuilder::new().max_rect(page).style(style)));
        ui.expand_to_include_rect(page);
    });
}
