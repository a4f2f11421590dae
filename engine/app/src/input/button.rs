//! Keys, and the buttons of the mouse and of gamepads.

use crate::error::suggestion;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use winit::{event::MouseButton, keyboard::KeyCode};

macro_rules! buttons {
    (
        keys { $($key:ident = $code:ident,)* }
        mouse { $($button:ident = $mouse:ident,)* }
        others { $($other:ident = $about:literal,)* }
    ) => {
        /// A button of the mouse or a gamepad, or a key by its place on a US keyboard whatever the
        /// layout. Triggers and the directions of sticks are buttons that go down half way.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Button {
            $(#[doc = concat!("The key ", stringify!($key), ".")] $key,)*
            $(#[doc = concat!("The mouse button ", stringify!($mouse), ".")] $button,)*
            $(#[doc = $about] $other,)*
        }

        impl Button {
            pub(crate) const ALL: &[Self] = &[$(Self::$key,)* $(Self::$button,)* $(Self::$other,)*];

            /// Its name in scripts and files of bindings, which is the variant's.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => stringify!($key),)*
                    $(Self::$button => stringify!($button),)*
                    $(Self::$other => stringify!($other),)*
                }
            }

            pub(crate) fn from_key(code: KeyCode) -> Option<Self> {
                match code {
                    $(KeyCode::$code => Some(Self::$key),)*
                    _ => None,
                }
            }

            pub(crate) fn from_mouse(button: MouseButton) -> Option<Self> {
                match button {
                    $(MouseButton::$mouse => Some(Self::$button),)*
                    _ => None,
                }
            }
        }
    };
}

buttons! {
    keys {
        A = KeyA, B = KeyB, C = KeyC, D = KeyD, E = KeyE, F = KeyF, G = KeyG, H = KeyH, I = KeyI,
        J = KeyJ, K = KeyK, L = KeyL, M = KeyM, N = KeyN, O = KeyO, P = KeyP, Q = KeyQ, R = KeyR,
        S = KeyS, T = KeyT, U = KeyU, V = KeyV, W = KeyW, X = KeyX, Y = KeyY, Z = KeyZ,
        Digit0 = Digit0, Digit1 = Digit1, Digit2 = Digit2, Digit3 = Digit3, Digit4 = Digit4,
        Digit5 = Digit5, Digit6 = Digit6, Digit7 = Digit7, Digit8 = Digit8, Digit9 = Digit9,
        F1 = F1, F2 = F2, F3 = F3, F4 = F4, F5 = F5, F6 = F6,
        F7 = F7, F8 = F8, F9 = F9, F10 = F10, F11 = F11, F12 = F12,
        Up = ArrowUp, Down = ArrowDown, Left = ArrowLeft, Right = ArrowRight,
        Space = Space, Enter = Enter, Escape = Escape, Tab = Tab, Backspace = Backspace,
        Insert = Insert, Delete = Delete, Home = Home, End = End,
        PageUp = PageUp, PageDown = PageDown,
        LeftShift = ShiftLeft, RightShift = ShiftRight, LeftControl = ControlLeft,
        RightControl = ControlRight, LeftAlt = AltLeft, RightAlt = AltRight,
        LeftSuper = SuperLeft, RightSuper = SuperRight,
        Minus = Minus, Equal = Equal, LeftBracket = BracketLeft, RightBracket = BracketRight,
        Semicolon = Semicolon, Quote = Quote, Backquote = Backquote, Backslash = Backslash,
        Comma = Comma, Period = Period, Slash = Slash, CapsLock = CapsLock,
        Numpad0 = Numpad0, Numpad1 = Numpad1, Numpad2 = Numpad2, Numpad3 = Numpad3,
        Numpad4 = Numpad4, Numpad5 = Numpad5, Numpad6 = Numpad6, Numpad7 = Numpad7,
        Numpad8 = Numpad8, Numpad9 = Numpad9,
        NumpadEnter = NumpadEnter, NumpadPlus = NumpadAdd, NumpadMinus = NumpadSubtract,
    }
    mouse {
        MouseLeft = Left, MouseRight = Right, MouseMiddle = Middle,
        MouseBack = Back, MouseForward = Forward,
    }
    others {
        WheelUp = "A turn of the wheel away from the player, as a press and a release at once.",
        WheelDown = "A turn of the wheel toward the player.",
        PadSouth = "A gamepad's lower face button: A, or the cross.",
        PadEast = "A gamepad's right face button: B, or the circle.",
        PadWest = "A gamepad's left face button: X, or the square.",
        PadNorth = "A gamepad's upper face button: Y, or the triangle.",
        PadUp = "Up on a gamepad's cross of directions.",
        PadDown = "Down on the cross of directions.",
        PadLeft = "Left on the cross of directions.",
        PadRight = "Right on the cross of directions.",
        PadStart = "A gamepad's Start, Menu or Options.",
        PadSelect = "A gamepad's Select, View or Share.",
        LeftBumper = "A gamepad's upper left shoulder button.",
        RightBumper = "A gamepad's upper right shoulder button.",
        LeftTrigger = "A gamepad's left trigger.",
        RightTrigger = "A gamepad's right trigger.",
        LeftThumb = "A click of the left stick.",
        RightThumb = "A click of the right stick.",
        LeftStickUp = "The left stick, pushed up.",
        LeftStickDown = "The left stick, pulled down.",
        LeftStickLeft = "The left stick, pushed left.",
        LeftStickRight = "The left stick, pushed right.",
        RightStickUp = "The right stick, pushed up.",
        RightStickDown = "The right stick, pulled down.",
        RightStickLeft = "The right stick, pushed left.",
        RightStickRight = "The right stick, pushed right.",
    }
}

impl Button {
    pub(super) const LEFT_STICK: [Self; 4] =
        [Self::LeftStickUp, Self::LeftStickDown, Self::LeftStickLeft, Self::LeftStickRight];
    pub(super) const RIGHT_STICK: [Self; 4] =
        [Self::RightStickUp, Self::RightStickDown, Self::RightStickLeft, Self::RightStickRight];

    /// Whether it is a gamepad's.
    pub fn is_gamepad(self) -> bool {
        self as u32 >= Self::PadSouth as u32
    }

    /// The button of this [`Self::name`], in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|button| button.name().eq_ignore_ascii_case(name))
    }

    /// Its bit in a set of buttons.
    pub(crate) fn bit(self) -> u128 {
        const { assert!(Self::ALL.len() <= u128::BITS as usize) };
        1 << self as u32
    }

    pub(crate) fn in_set(set: u128) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |button| set & button.bit() != 0)
    }
}

impl Serialize for Button {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Button {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(name.trim()).ok_or_else(|| {
            let hint = suggestion(&name, Self::ALL.iter().map(|button| button.name()));
            serde::de::Error::custom(format!(
                "{name:?} is no button; {hint}Names are like W, Digit1, Space, LeftShift, \
                 MouseLeft and PadSouth"
            ))
        })
    }
}
