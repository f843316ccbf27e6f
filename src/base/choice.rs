//! Enums whose variants have names, for files and the command line.

use crate::{Error, Result};

pub(crate) trait Choice: Copy + 'static {
    const VARIANTS: &'static [Self];

    fn index(self) -> usize;
}

/// The place of `text` among `names`, in any letter case. `what` is the thing that is being chosen.
pub(crate) fn find(what: &str, names: &[&str], text: &str) -> Result<usize> {
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| Error::invalid(format!("{what} must be one of {}, not `{text}`", names.join(", "))))
}

/// A type's name, as a message has it.
pub(crate) fn in_words(name: &str) -> String {
    let spaced: String =
        name.chars().flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain([letter])).collect();
    spaced.trim_start().to_lowercase()
}

/// Declares an enum whose variants have the given names.
macro_rules! choice {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        $vis enum $name { $($(#[$doc])* $variant,)+ }

        impl $name {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];
            pub(crate) const NAMES: &'static [&'static str] = &[$($text),+];

            /// The name used on the command line and in files.
            #[allow(dead_code, reason = "not every choice is written out")]
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;
            fn from_str(text: &str) -> $crate::Result<Self> {
                Ok(Self::ALL[$crate::base::choice::find(&$crate::base::choice::in_words(stringify!($name)), Self::NAMES, text)?])
            }
        }

        impl $crate::base::choice::Choice for $name {
            const VARIANTS: &'static [Self] = Self::ALL;

            fn index(self) -> usize {
                self as usize
            }
        }
    };
}

pub(crate) use choice;
