//! H.264 in MP4, through ffmpeg.

use crate::base::files;
use crate::render::Picture;
use crate::{Error, Result};
use glam::UVec2;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// H.264 wants even sides. The pixels are sRGB, whose primaries are BT.709's, and are tagged as players expect.
const ENCODING: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709 -c:v libx264 -crf 16 -colorspace bt709 -color_primaries bt709 \
    -color_trc bt709 -color_range tv -movflags +faststart -f mp4 -y";

pub(super) fn check() -> Result<()> {
    let advice = "MP4 needs ffmpeg, which was not found; install it (Debian and Ubuntu: `sudo apt install ffmpeg`), or write .gif or frames such as frame-%04d.png";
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
        let input = format!(
            "-v error -f rawvideo -pix_fmt rgba -s {}x{} -framerate {fps} -i pipe:0 {ENCODING}",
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
        let sent =
            pictures.try_for_each(|picture| pipe.write_all(picture.map_err(io::Error::other)?.pixels.as_flattened()));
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
