//! Joins egui to a window, for its input, cursor, clipboard and input method.

use crate::app::Shell;
use winit::event::{DeviceId, WindowEvent};
use winit::window::Window;

/// Empty until a frame has had widgets.
#[derive(Default)]
pub(in crate::app) struct WindowLink(Option<egui_winit::State>);

impl WindowLink {
    /// Returns whether the event calls for a frame.
    pub fn forward(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let Some(state) = &mut self.0 else { return false };
        state.on_window_event(window, event).repaint && *event != WindowEvent::RedrawRequested
    }

    pub fn before_frame(&mut self, window: &Window, shell: &mut Shell) {
        if let Some((state, widgets)) = self.0.as_mut().zip(shell.widgets.as_mut()) {
            // They differ if the scale factor was forced.
            let zoom = shell.scale_factor / window.scale_factor() as f32;
            widgets.context.options_mut(|options| options.zoom_factor = zoom);
            widgets.input = state.take_egui_input(window);
        }
    }

    pub fn after_frame(&mut self, window: &Window, shell: &mut Shell) {
        let Some(widgets) = &mut shell.widgets else { return };
        let state = self.0.get_or_insert_with(|| {
            let (context, root) = (widgets.context.clone(), egui::ViewportId::ROOT);
            let mut state = egui_winit::State::new(context, root, window, None, None, None);
            // It has missed the events that told of these.
            _ = state.on_window_event(window, &WindowEvent::Focused(window.has_focus()));
            if let Some(pointer) = shell.input.pointer {
                let position = (pointer * shell.scale_factor).to_array().into();
                let moved = WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position };
                _ = state.on_window_event(window, &moved);
            }
            state
        });
        state.handle_platform_output(window, std::mem::take(&mut widgets.output));
    }
}
