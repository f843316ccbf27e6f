//! A texture's picture. Only its header is read with the mesh, since few jobs need its pixels.

use crate::base::files::{self, Inputs, SideFiles};
use image::{DynamicImage, ImageFormat, ImageReader, RgbaImage};
use std::borrow::Cow;
use std::io::{BufRead, Cursor, Seek};
use std::path::{Path, PathBuf};

/// In bytes.
const LARGEST_FILE: u64 = 1 << 30;
/// The most pixels that are decoded: 16,384 square.
const MOST_PIXELS: u64 = 1 << 28;
/// In pixels.
const LARGE: u64 = 1 << 25;
const ADVICE: &str = "it is left out; PNG, JPEG, WebP, TGA and BMP are read";

pub(crate) struct Image {
    /// As a warning names it.
    name: String,
    source: Source,
    pub pixel_count: u64,
}

enum Source {
    File(PathBuf),
    Bytes(Cow<'static, [u8]>),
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

/// Every error here is a warning to show.
impl Image {
    pub fn from_bytes(name: String, bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, String> {
        Self { name, source: Source::Bytes(bytes.into()), pixel_count: 0 }.measured()
    }

    /// Finds a file that a model in `folder` names. The name may be from another system or another person's disk.
    pub fn find(
        folder: &Path,
        name: &str,
        named: &SideFiles,
        inputs: &mut Inputs,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let (path, warning) = named.find(folder, name);
        warnings.extend(warning);
        inputs.add(&path);
        if !path.is_file() {
            return Err(format!("the texture {} is missing, and is left out", path.display()));
        }
        Self { name: path.display().to_string(), source: Source::File(path), pixel_count: 0 }.measured()
    }

    fn measured(self) -> Result<Self, String> {
        let size = match &self.source {
            Source::File(path) => {
                ImageReader::open(path).and_then(ImageReader::with_guessed_format).map(|it| it.into_dimensions())
            }
            Source::Bytes(bytes) => {
                ImageReader::new(Cursor::new(bytes)).with_guessed_format().map(|it| it.into_dimensions())
            }
        };
        let (width, height) =
            size.map_err(image::ImageError::from).flatten().map_err(|cause| unreadable(&self.name, cause))?;
        let pixel_count = u64::from(width) * u64::from(height);
        if pixel_count == 0 || pixel_count > MOST_PIXELS {
            return Err(format!(
                "the texture {} is {width} by {height}, and the limit is 16,384 square; it is left out",
                self.name
            ));
        }
        Ok(Self { pixel_count, ..self })
    }

    fn bytes(&self) -> Result<Cow<'_, [u8]>, String> {
        match &self.source {
            Source::File(path) => files::read(path, LARGEST_FILE).map(Cow::Owned).map_err(|cause| cause.to_string()),
            Source::Bytes(bytes) => Ok(Cow::Borrowed(&**bytes)),
        }
    }

    /// As a PNG or a JPEG, which is all that glTF holds, with its MIME type.
    pub fn for_gltf(&self) -> Result<(Cow<'_, [u8]>, &'static str), String> {
        let bytes = self.bytes()?;
        if let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(&bytes) {
            return Ok((bytes, format.to_mime_type()));
        }
        drop(bytes);
        let mut png = Cursor::new(Vec::new());
        self.decode(u32::MAX)?.write_to(&mut png, ImageFormat::Png).map_err(|cause| unreadable(&self.name, cause))?;
        Ok((png.into_inner().into(), ImageFormat::Png.to_mime_type()))
    }

    /// Whether it should be decoded while no other is, to bound the memory that is in use at once.
    pub fn is_large(&self) -> bool {
        self.pixel_count > LARGE
    }

    /// Scaled down, if need be, to `longest_side`.
    pub fn decode(&self, longest_side: u32) -> Result<Pixels, String> {
        let decoded = match &self.source {
            Source::File(path) => {
                let mut reader = ImageReader::new(files::open(path, LARGEST_FILE).map_err(|cause| cause.to_string())?);
                // TGA has no signature, so its name must tell.
                if let Ok(format) = ImageFormat::from_path(path) {
                    reader.set_format(format);
                }
                self.decode_from(reader)
            }
            Source::Bytes(bytes) => self.decode_from(ImageReader::new(Cursor::new(bytes))),
        };
        let mut picture = decoded.map_err(|cause| unreadable(&self.name, cause))?;
        if picture.width().max(picture.height()) > longest_side {
            picture = picture.thumbnail(longest_side, longest_side);
        }
        Ok(picture.into_rgba8())
    }

    fn decode_from(&self, mut reader: ImageReader<impl BufRead + Seek>) -> image::ImageResult<DynamicImage> {
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(8 * self.pixel_count + (64 << 20));
        reader.limits(limits);
        reader.with_guessed_format()?.decode()
    }
}
