//! The fonts that text masks and SVG pictures are set in.

use resvg::usvg::fontdb;
use std::sync::OnceLock;

/// The built-in font, which stands for any family that is not there; and after it, if wanted, those that are installed.
pub(super) fn fonts(with_installed: bool) -> fontdb::Database {
    static INSTALLED: OnceLock<fontdb::Database> = OnceLock::new();
    let load = |with_installed: bool| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(epaint_default_fonts::UBUNTU_LIGHT.into());
        let family = fonts.faces().next().map(|face| face.families[0].0.clone()).unwrap_or_default();
        if with_installed {
            fonts.load_system_fonts();
        }
        // The last resort. The system's own choice may not be installed.
        fonts.set_serif_family(family);
        fonts
    };
    if with_installed { INSTALLED.get_or_init(|| load(true)).clone() } else { load(false) }
}
