//! The names of the hard rules.

/// In the order in which they are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    Height,
    Support,
    Room,
    Zone,
    Wall,
    Near,
    Facing,
    Swing,
    Window,
    Avoid,
    Overlap,
    Doors,
    Reach,
}

impl Rule {
    /// What breaking it means, to follow "it would".
    pub fn broken(self) -> &'static str {
        match self {
            Self::Height => "leave the heights that its role allows",
            Self::Support => "not rest wholly on a support",
            Self::Room => "reach outside the room",
            Self::Zone => "reach outside its zone",
            Self::Wall => "not have its back against a wall",
            Self::Near => "be too far from an object that it must be near",
            Self::Facing => "break a rule about facing",
            Self::Swing => "be in a door's swing",
            Self::Window => "stand before a window",
            Self::Avoid => "be in an area to avoid",
            Self::Overlap => "overlap another object",
            Self::Doors => "cut off a door or a walkway",
            Self::Reach => "put itself or other furniture out of reach",
        }
    }
}
