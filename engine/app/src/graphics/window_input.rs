//! Turns a window's events into the game's.

use crate::{App, Button, InputEvent};
use glam::{UVec2, Vec2};
use winit::{
    event::{ElementState, MouseScrollDelta, WindowEvent},
    keyboard::PhysicalKey,
    window::Window,
};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 50.0;

pub(super) struct WindowInput {
    held: Vec<Button>,
    /// Unknown until the system says.
    has_focus: Option<bool>,
    #[cfg(feature = "gamepads")]
    gamepads: Option<super::gamepads::Gamepads>,
}

impl WindowInput {
    pub(super) fn new() -> Self {
        Self {
            held: Vec::new(),
            has_focus: None,
            #[cfg(feature = "gamepads")]
            gamepads: super::gamepads::Gamepads::open(),
        }
    }

    /// Sends what does not come as the window's events.
    pub(super) fn poll(&mut self, window: &Window, size: [u32; 2], app: &mut App) {
        let size = size.into();
        app.send_input(InputEvent::Picture { size, scale: window.scale_factor() as f32 });
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(self.has_focus != Some(false), |event| app.send_input(event));
        }
    }

    /// `size` is the window's, in pixels.
    pub(super) fn forward(&mut self, event: &WindowEvent, size: [u32; 2], app: &mut App) {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let key = match event.physical_key {
                    PhysicalKey::Code(code) => Button::from_key(code),
                    PhysicalKey::Unidentified(_) => None,
                };
                match key.filter(|key| event.repeat && self.held.contains(key)) {
                    Some(key) => app.send_input(InputEvent::Repeat(key)),
                    None => self.change(key, event.state, app),
                }
                // A key that was down when the window got the focus was typed elsewhere.
                if event.state.is_pressed() && !is_synthetic {
                    let letters = event.text.iter().flat_map(|text| text.chars());
                    letters.for_each(|letter| app.send_input(InputEvent::Text(letter)));
                }
            }
            WindowEvent::DroppedFile(path) => app.send_input(InputEvent::drop_file(path)),
            WindowEvent::MouseInput { button, state, .. } => {
                self.change(Button::from_mouse(*button), *state, app);
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pixels = Vec2::new(position.x as f32, position.y as f32);
                app.send_input(InputEvent::Cursor(
                    pixels / UVec2::from(size).max(UVec2::ONE).as_vec2(),
                ));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                app.send_input(InputEvent::Wheel(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => *notches,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
                }));
            }
            // Their releases will go to another window.
            WindowEvent::Focused(false) if self.has_focus == Some(true) => {
                self.has_focus = Some(false);
                self.held.drain(..).for_each(|button| app.send_input(InputEvent::Release(button)));
                app.send_input(InputEvent::FocusLost);
            }
            // A new window is told that it lacks the focus, which is no loss.
            WindowEvent::Focused(has_focus) => self.has_focus = Some(*has_focus),
            _ => {}
        }
    }

    /// Drops what changes nothing.
    fn change(&mut self, button: Option<Button>, state: ElementState, app: &mut App) {
        let Some(button) = button.filter(|button| self.held.contains(button) != state.is_pressed())
        else {
            return;
        };
        if state.is_pressed() {
            self.held.push(button);
            app.send_input(InputEvent::Press(button));
        } else {
            self.held.retain(|held| *held != button);
            app.send_input(InputEvent::Release(button));
        }
    }
}
