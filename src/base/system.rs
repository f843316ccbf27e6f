//! Advice that fits the operating system.

/// The name of a thread on which a library's panic over a damaged file is turned into an error.
pub(crate) const GUARDED_THREAD: &str = "guarded";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum System {
    Windows,
    MacOs,
    Debian,
    Fedora,
    Arch,
    Other,
}

/// What something is called by apt, dnf and pacman.
type Packages = [&'static str; 3];

const VULKAN: Packages =
    ["mesa-vulkan-drivers libvulkan1", "mesa-vulkan-drivers vulkan-loader", "vulkan-swrast vulkan-icd-loader"];
const FFMPEG: Packages = ["ffmpeg", "ffmpeg", "ffmpeg"];
const X11: Packages = [
    "libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1",
    "libxkbcommon-x11 libXcursor libXi libX11-xcb",
    "libxkbcommon-x11 libxcursor libxi",
];

impl System {
    pub fn here() -> Self {
        if cfg!(windows) {
            Self::Windows
        } else if cfg!(target_os = "macos") {
            Self::MacOs
        } else {
            Self::of_os_release(&std::fs::read_to_string("/etc/os-release").unwrap_or_default())
        }
    }

    fn of_os_release(text: &str) -> Self {
        let ids = text.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
        let family = |id: &str| match id {
            "debian" | "ubuntu" => Some(Self::Debian),
            "fedora" | "rhel" => Some(Self::Fedora),
            "arch" => Some(Self::Arch),
            _ => None,
        };
        ids.flat_map(|ids| ids.split([' ', '"', '\''])).find_map(family).unwrap_or(Self::Other)
    }

    fn install(self, [apt, dnf, pacman]: Packages) -> String {
        match self {
            Self::Debian => format!("`sudo apt install {apt}`"),
            Self::Fedora => format!("`sudo dnf install {dnf}`"),
            Self::Arch => format!("`sudo pacman -S {pacman}`"),
            _ => format!("your system's packages for {}", dnf.replace(' ', ", ")),
        }
    }

    pub fn graphics_advice(self) -> String {
        match self {
            Self::Windows => {
                "Install the newest driver from your graphics card's maker: DirectX 12 or Vulkan is needed".into()
            }
            Self::MacOs => "Metal is needed: update macOS, or leave the virtual machine if this is one".into(),
            _ => format!(
                "Install or update your graphics driver, or without a GPU, Mesa's software Vulkan: {}",
                self.install(VULKAN)
            ),
        }
    }

    pub fn ffmpeg_advice(self) -> String {
        match self {
            Self::Windows => "`winget install ffmpeg`".into(),
            Self::MacOs => "`brew install ffmpeg`".into(),
            _ => self.install(FFMPEG),
        }
    }

    /// `None` where there is always a display.
    pub fn display_advice(self) -> Option<String> {
        (!matches!(self, Self::Windows | Self::MacOs)).then(|| self.install(X11))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_debian_and_its_kin_are_told_of_apt() {
        for (release, system) in [
            ("NAME=\"Linux Mint\"\nID=linuxmint\nID_LIKE=\"ubuntu debian\"", System::Debian),
            ("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"", System::Fedora),
            ("ID=manjaro\nID_LIKE=arch", System::Arch),
            ("ID=nixos\nVERSION_ID=debian", System::Other),
        ] {
            assert_eq!(System::of_os_release(release), system);
        }
        for system in [System::Windows, System::MacOs, System::Debian, System::Fedora, System::Arch, System::Other] {
            for advice in [system.graphics_advice(), system.ffmpeg_advice()].into_iter().chain(system.display_advice())
            {
                assert_eq!(advice.contains("apt "), system == System::Debian, "{advice}");
            }
        }
    }
}
