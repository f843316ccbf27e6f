//! H.264 in MP4, and ProRes 4444 in MOV, through ffmpeg.

use crate::base::files;
use crate::render::Picture;
use crate::{Error, Result};
use glam::UVec2;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// What goes before the conversion, the pixels that it gives, and the codec. H.264 wants even sides.
const H264: [&str; 3] =
    ["pad=ceil(iw/2)*2:ceil(ih/2)*2,", "yuv420p", "-c:v libx264 -crf 16 -movflags +faststart -f mp4"];
const PRORES: [&str; 3] = ["", "yuva444p10le", "-c:v prores_ks -profile:v 4444 -vendor apl0 -alpha_bits 16 -f mov"];

/// The pixels are sRGB, whose primaries are BT.709's, and are tagged as players expect.
fn encoding([before, pixels, codec]: [&str; 3]) -> String {
    format!(
        "-vf {before}scale=out_color_matrix=bt709:out_range=tv,format={pixels},\
        setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709 -colorspace bt709 -color_primaries bt709 \
        -color_trc bt709 -color_range tv {codec} -y"
    )
}

pub(crate) fn check() -> Result<()> {
    let advice = "writing MP4 or ProRes needs ffmpeg, which was not found; install it (Debian and Ubuntu: `sudo apt install ffmpeg`), or write .gif or frames such as frame-%04d.png";
    Command::new("ffmpeg")
        .arg("-version")
        .stdin(Stdio::null())
        .output()
        .map(drop)
        .map_err(|_| Error::Unavailable(advice.into()))
}

pub(super) fn write(
    path: &Path,
    size: UVec2,
    mut pictures: impl Iterator<Item = Result<Picture>>,
    fps: f32,
) -> Result<()> {
    let draft = files::Draft::new(path, |draft| {
        // With `file:` in front, no name can pass for an option or a protocol.
        let mut target = std::ffi::OsString::from("file:");
        target.push(draft);
        let mut log = tempfile::tempfile()?;
        let is_deep = files::extension(path) == "mov";
        let (pixels, encoding) = if is_deep { ("rgba64be", encoding(PRORES)) } else { ("rgba", encoding(H264)) };
        let input = format!(
            "-v error -f rawvideo -pix_fmt {pixels} -s {}x{} -framerate {fps} -i pipe:0 {encoding}",
            size.x, size.y
        );
        let mut ffmpeg = Command::new("ffmpeg")
            .args(input.split(' '))
            .arg(target)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?)
            .spawn()?;
        let mut pipe = ffmpeg.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let sent = pictures.try_for_each(|picture| {
            let picture = picture.map_err(io::Error::other)?;
            if is_deep { pipe.write_all(&picture.deep_bytes()) } else { pipe.write_all(picture.pixels.as_flattened()) }
        });
        drop(pipe);
        let has_failed = !ffmpeg.wait()?.success();
        if has_failed && sent.as_ref().err().is_none_or(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            let mut said = String::new();
            log.rewind().and_then(|()| log.take(2000).read_to_string(&mut said))?;
            return Err(io::Error::other(format!("ffmpeg failed: {}", said.trim())));
        }
        sent.and_then(|()| std::fs::File::options().write(true).open(draft)?.sync_all())
    });
    draft?.commit()
}
