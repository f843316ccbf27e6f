//! A texture's picture. Only its header is read with the mesh, since few jobs need its pixels.

use crate::base::colour::to_srgb;
use crate::base::files::{self, Inputs, SideFiles};
use crate::base::pictures::{dds, exr};
use crate::base::text::excerpt;
use glam::UVec2;
use image::{DynamicImage, ImageFormat, ImageReader, Rgba, RgbaImage, imageops};
use std::borrow::Cow;
use std::io::{BufRead, Cursor, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// In bytes.
const LARGEST_FILE: u64 = 1 << 30;
/// The most pixels that are decoded: 16,384 square.
const MOST_PIXELS: u64 = 1 << 28;
/// In pixels.
const LARGE: u64 = 1 << 25;
const ADVICE: &str = "it is left out; PNG, JPEG, WebP, TIFF, EXR, HDR, DDS, TGA and BMP are read";
/// What stands for the number of a tile in a name.
const UDIM_TOKENS: [&str; 3] = ["<UDIM>", "<udim>", "%(UDIM)d"];
const FIRST_TILE: u32 = 1001;
const TILES_ACROSS: u32 = 10;
/// In pixels: the longest side of the sheet that tiles are put together in.
const LONGEST_SHEET: u32 = 8192;

pub(crate) struct Image {
    /// As a warning names it.
    name: String,
    source: Arc<Source>,
    format: ImageFormat,
    role: Role,
    size: UVec2,
    pub pixel_count: u64,
    /// The same picture in other roles, so that materials share those too.
    others: Mutex<Vec<Weak<Self>>>,
}

enum Source {
    File(PathBuf),
    Bytes(Cow<'static, [u8]>),
    /// Each with its column and its row from the bottom, in a grid of so many.
    Tiles(Vec<(UVec2, Image)>, UVec2),
}

/// What a picture's numbers are taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// Those of a picture in floating point are linear, and become sRGB like any other's.
    Colour,
    /// Its alpha if it has any, and otherwise its red.
    Opacity,
    /// This channel, as a grey.
    Channel(usize),
}

pub(crate) type Pixels = RgbaImage;

impl std::fmt::Debug for Image {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(out)
    }
}

fn unreadable(name: &str, cause: impl std::fmt::Display) -> String {
    format!("cannot read the texture {name} ({}); {ADVICE}", cause.to_string().trim_end_matches('.').to_lowercase())
}

fn measure(mut file: impl BufRead + Seek, name: &str) -> Result<(ImageFormat, UVec2), String> {
    let start = file.fill_buf().map_err(|cause| cause.to_string())?;
    // TGA has no signature, so its name must tell.
    let format = image::guess_format(start)
        .or_else(|_| ImageFormat::from_path(name))
        .map_err(|_| "it is in no format that is known")?;
    let size = match format {
        ImageFormat::OpenExr => exr::size(file)?,
        ImageFormat::Dds => dds::size(file)?,
        _ => ImageReader::with_format(file, format).into_dimensions().map_err(|cause| cause.to_string())?.into(),
    };
    Ok((format, size))
}

/// Every error here is a warning to show.
impl Image {
    pub fn from_bytes(name: String, bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, String> {
        let bytes = bytes.into();
        let measured = measure(Cursor::new(&bytes), &name);
        Self::new(name, Source::Bytes(bytes), measured)
    }

    /// For a file that is packed in a model under this name.
    pub fn from_file_bytes(name: &str, bytes: Vec<u8>) -> Result<Self, String> {
        let measured = measure(Cursor::new(&bytes), name);
        Self::new(excerpt(name.as_bytes()), Source::Bytes(bytes.into()), measured)
    }

    /// As a PNG.
    pub fn from_pixels(name: String, pixels: &Pixels) -> Result<Self, String> {
        let png = png_of(pixels).map_err(|cause| unreadable(&name, cause))?;
        Self::from_bytes(name, png)
    }

    /// Finds a file that a model in `folder` names. The name may be from another system or another person's disk.
    pub fn find(
        folder: &Path,
        name: &str,
        named: &SideFiles,
        inputs: &mut Inputs,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        if let Some(token) = UDIM_TOKENS.iter().find(|token| name.contains(**token)) {
            return Self::of_tiles(name, |tile| {
                let (path, _) = named.find(folder, &name.replace(token, tile));
                path.is_file().then(|| Self::open(path, inputs))
            });
        }
        let (path, warning) = named.find(folder, name);
        warnings.extend(warning);
        Self::open(path, inputs)
    }

    fn open(path: PathBuf, inputs: &mut Inputs) -> Result<Self, String> {
        inputs.add(&path);
        let name = path.display().to_string();
        if !path.is_file() {
            return Err(format!("the texture {name} is missing, and is left out"));
        }
        let measured =
            files::open(&path, LARGEST_FILE).map_err(|cause| cause.to_string()).and_then(|file| measure(file, &name));
        Self::new(name, Source::File(path), measured)
    }

    /// One sheet of UDIM tiles. `tile` gives that of a number, if there is one.
    pub fn of_tiles(name: &str, mut tile: impl FnMut(&str) -> Option<Result<Self, String>>) -> Result<Self, String> {
        let mut tiles = Vec::new();
        for index in 0..TILES_ACROSS * TILES_ACROSS {
            if let Some(image) = tile(&(FIRST_TILE + index).to_string()) {
                tiles.push((UVec2::new(index % TILES_ACROSS, index / TILES_ACROSS), image?));
            }
        }
        let grid = tiles.iter().map(|(place, _)| place + 1).reduce(UVec2::max);
        let grid = grid.ok_or_else(|| format!("the texture {name} has none of its tiles, and is left out"))?;
        let sharpest = tiles.iter().map(|(_, image)| image.size.max_element()).max().unwrap_or(1);
        let measured = (tiles[0].1.format, grid * sharpest.min(LONGEST_SHEET / grid.max_element()));
        Self::new(name.into(), Source::Tiles(tiles, grid), Ok(measured))
    }

    fn new(name: String, source: Source, measured: Result<(ImageFormat, UVec2), String>) -> Result<Self, String> {
        let (format, size) = measured.map_err(|cause| unreadable(&name, cause))?;
        let pixel_count = size.as_u64vec2().element_product();
        if pixel_count == 0 || pixel_count > MOST_PIXELS {
            return Err(format!(
                "the texture {name} is {} by {}, and the limit is 16,384 square; it is left out",
                size.x, size.y
            ));
        }
        Ok(Self { name, source: source.into(), format, role: Role::Plain, size, pixel_count, others: Mutex::default() })
    }

    /// A picture that has a role already keeps it.
    pub fn in_role(self: &Arc<Self>, role: Role) -> Arc<Self> {
        let may_be_linear = matches!(self.format, ImageFormat::OpenExr | ImageFormat::Hdr | ImageFormat::Tiff);
        if self.role != Role::Plain || (role == Role::Colour && !may_be_linear) {
            return Arc::clone(self);
        }
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        others.iter().filter_map(Weak::upgrade).find(|other| other.role == role).unwrap_or_else(|| {
            let (name, source) = (self.name.clone(), Arc::clone(&self.source));
            let other = Arc::new(Self { name, source, role, others: Mutex::default(), ..**self });
            others.push(Arc::downgrade(&other));
            other
        })
    }

    /// How many UDIM tiles it has across and up, if it is made of them.
    pub fn grid(&self) -> Option<UVec2> {
        if let Source::Tiles(_, grid) = *self.source { Some(grid) } else { None }
    }

    /// As a PNG or a JPEG, which is all that glTF holds, with its MIME type.
    pub fn for_gltf(&self) -> Result<(Cow<'_, [u8]>, &'static str), String> {
        let is_fit = self.role == Role::Plain && matches!(self.format, ImageFormat::Png | ImageFormat::Jpeg);
        let bytes = match &*self.source {
            Source::File(path) if is_fit => files::read(path, LARGEST_FILE).map_err(|cause| cause.to_string())?.into(),
            Source::Bytes(bytes) if is_fit => Cow::Borrowed(&**bytes),
            _ => {
                let png = png_of(&self.decode(u32::MAX)?).map_err(|cause| unreadable(&self.name, cause))?;
                return Ok((png.into(), ImageFormat::Png.to_mime_type()));
            }
        };
        Ok((bytes, self.format.to_mime_type()))
    }

    /// Whether it should be decoded while no other is, to bound the memory that is in use at once.
    pub fn is_large(&self) -> bool {
        self.pixel_count > LARGE
    }

    /// Scaled down, if need be, to `longest_side`.
    pub fn decode(&self, longest_side: u32) -> Result<Pixels, String> {
        let mut pixels = self.decode_as(self.role == Role::Colour, longest_side)?;
        let channel = match self.role {
            Role::Plain | Role::Colour => return Ok(pixels),
            Role::Opacity if pixels.pixels().any(|pixel| pixel[3] < u8::MAX) => 3,
            Role::Opacity => 0,
            Role::Channel(channel) => channel,
        };
        for pixel in pixels.pixels_mut() {
            pixel.0 = [pixel[channel], pixel[channel], pixel[channel], u8::MAX];
        }
        Ok(pixels)
    }

    fn decode_as(&self, is_colour: bool, longest_side: u32) -> Result<Pixels, String> {
        let decoded = match &*self.source {
            Source::File(path) => {
                self.decode_from(files::open(path, LARGEST_FILE).map_err(|cause| cause.to_string())?, is_colour)
            }
            Source::Bytes(bytes) => self.decode_from(Cursor::new(bytes), is_colour),
            Source::Tiles(tiles, grid) => {
                let side = (self.size.max_element().min(longest_side) / grid.max_element()).max(1);
                let mut sheet = Pixels::from_pixel(grid.x * side, grid.y * side, Rgba([u8::MAX; 4]));
                for (place, tile) in tiles {
                    let pixels = imageops::resize(&tile.decode_as(is_colour, side)?, side, side, imageops::Triangle);
                    imageops::replace(
                        &mut sheet,
                        &pixels,
                        (place.x * side).into(),
                        ((grid.y - 1 - place.y) * side).into(),
                    );
                }
                return Ok(sheet);
            }
        };
        let mut picture = decoded.map_err(|cause| unreadable(&self.name, cause))?;
        if picture.width().max(picture.height()) > longest_side {
            picture = picture.thumbnail(longest_side, longest_side);
        }
        Ok(picture.into_rgba8())
    }

    fn decode_from(&self, file: impl BufRead + Seek, is_colour: bool) -> Result<DynamicImage, String> {
        let byte = |share: f64| (share * 255.0).round() as u8;
        let shown = move |light: f32| byte(if is_colour { to_srgb(light.into()) } else { light.into() });
        let pixel = move |[red, green, blue, alpha]: [f32; 4]| {
            Rgba([shown(red), shown(green), shown(blue), byte(alpha.into())])
        };
        match self.format {
            ImageFormat::OpenExr => return Ok(exr::read(file, MOST_PIXELS, pixel)?.into()),
            ImageFormat::Dds => return Ok(dds::read(file)?.into()),
            _ => {}
        }
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some((32 * self.pixel_count).min(8 * MOST_PIXELS) + (64 << 20));
        let mut reader = ImageReader::with_format(file, self.format);
        reader.limits(limits);
        let (width, height) = self.size.into();
        Ok(match reader.decode().map_err(|cause| cause.to_string())? {
            DynamicImage::ImageRgb32F(light) if light.dimensions() == (width, height) => {
                Pixels::from_fn(width, height, |x, y| pixel(image::Pixel::to_rgba(&light[(x, y)]).0)).into()
            }
            DynamicImage::ImageRgba32F(light) if light.dimensions() == (width, height) => {
                Pixels::from_fn(width, height, |x, y| pixel(light[(x, y)].0)).into()
            }
            picture => picture,
        })
    }
}

fn png_of(pixels: &Pixels) -> image::ImageResult<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}
