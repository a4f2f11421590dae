//! Keys and mouse buttons.

use winit::{event::MouseButton, keyboard::KeyCode};

macro_rules! buttons {
    (keys { $($key:ident = $code:ident,)* } mouse { $($button:ident = $mouse:ident,)* }) => {
        /// A mouse button, or a key by its place on a US keyboard whatever the layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Button {
            $(#[doc = concat!("The key ", stringify!($key), ".")] $key,)*
            $(#[doc = concat!("The mouse button ", stringify!($mouse), ".")] $button,)*
        }

        impl Button {
            pub(crate) const ALL: &[Self] = &[$(Self::$key,)* $(Self::$button,)*];

            /// Its name in input scripts, which is the variant's.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => stringify!($key),)*
                    $(Self::$button => stringify!($button),)*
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
        Minus = Minus, Equal = Equal, LeftBracket = BracketLeft, RightBracket = BracketRight,
        Semicolon = Semicolon, Quote = Quote, Backquote = Backquote, Backslash = Backslash,
        Comma = Comma, Period = Period, Slash = Slash,
    }
    mouse {
        MouseLeft = Left, MouseRight = Right, MouseMiddle = Middle,
        MouseBack = Back, MouseForward = Forward,
    }
}

impl Button {
    /// The button of this [`Self::name`], in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|button| button.name().eq_ignore_ascii_case(name))
    }

    /// Its bit in a set of buttons.
    pub(crate) fn bit(self) -> u128 {
        const { assert!(Self::ALL.len() <= u128::BITS as usize) };
        1 << self as u32
    }
}
