//! H.264 in MP4, and ProRes 4444 in MOV, through ffmpeg.

use crate::base::files;
use crate::base::system::System;
use crate::render::Picture;
use crate::{Error, Result};
use glam::UVec2;
use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// For an MP4, best first. x264 is left out of some systems' ffmpeg for its licence, and every build has the last.
const MP4_ENCODERS: [&str; 5] = ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf", "mpeg4"];
/// For those that have no setting for a constant quality.
const BITS_A_PIXEL: f32 = 0.5;
const BITS_A_SECOND: [f32; 2] = [5e5, 2e8];
/// The pixels that it takes, and its options.
const PRORES: [&str; 2] = ["yuva444p10le", "-c:v prores_ks -profile:v 4444 -vendor apl0 -alpha_bits 16 -f mov"];
/// ffmpeg's name for the sRGB transfer.
const SRGB: &str = "iec61966-2-1";
/// In bytes: how much of what ffmpeg said goes into an error.
const LONGEST_LOG: u64 = 2000;

/// The pixels are sRGB, whose primaries are BT.709's. `before` is any filters that come first.
fn encoding(before: &str, [pixels, codec]: [&str; 2]) -> String {
    format!(
        "-vf {before}scale=out_color_matrix=bt709:out_range=tv,format={pixels},\
        setparams=colorspace=bt709:color_primaries=bt709:color_trc={SRGB} -colorspace bt709 -color_primaries bt709 \
        -color_trc {SRGB} -color_range tv {codec} -y"
    )
}

/// H.264 wants even sides, so the last row or column is doubled.
fn evening(size: UVec2) -> String {
    let UVec2 { x: right, y: bottom } = size % 2;
    if right + bottom == 0 {
        return String::new();
    }
    format!("format=gbrp,pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,")
}

fn ffmpeg() -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new("ffmpeg");
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command
}

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(crate) fn check() -> Result<()> {
    let missing = |_| {
        Error::Unavailable(format!(
            "writing MP4 or ProRes needs ffmpeg, which was not found; install it ({}), or write .gif or frames such as frame-%04d.png",
            System::here().ffmpeg_advice()
        ))
    };
    ffmpeg().arg("-version").stdin(Stdio::null()).output().map(drop).map_err(missing)
}

fn mp4_codec(size: UVec2, fps: f32) -> io::Result<String> {
    let listed = ffmpeg().args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output()?.stdout;
    let listed = String::from_utf8_lossy(&listed);
    let encoder = MP4_ENCODERS
        .into_iter()
        .find(|name| listed.split_whitespace().any(|word| word == *name))
        .unwrap_or(MP4_ENCODERS[0]);
    let rate = (BITS_A_PIXEL * size.element_product() as f32 * fps).clamp(BITS_A_SECOND[0], BITS_A_SECOND[1]);
    let quality = if encoder == MP4_ENCODERS[0] { "-crf 16".into() } else { format!("-b:v {rate:.0}") };
    Ok(format!("-c:v {encoder} {quality} -movflags +faststart -f mp4"))
}

/// Reads a clip back without decoding it, and counts its frames. `None` if it is damaged.
fn whole_frames(clip: &OsStr) -> io::Result<Option<usize>> {
    let mut command = ffmpeg();
    command.args(["-v", "error", "-xerror", "-i"]).arg(clip).args(["-map", "0:v", "-c", "copy", "-f", "framecrc", "-"]);
    let read = command.stdin(Stdio::null()).output()?;
    let is_a_frame = |line: &&[u8]| line.first().is_some_and(u8::is_ascii_digit);
    Ok(read.status.success().then(|| read.stdout.split(|&byte| byte == b'\n').filter(is_a_frame).count()))
}

pub(super) fn write(
    path: &Path,
    size: UVec2,
    mut pictures: impl Iterator<Item = Result<Picture>>,
    fps: f32,
) -> Result<()> {
    let draft = files::Draft::new(path, |draft| {
        // With `file:` in front, no name can pass for an option or a protocol.
        let mut target = OsString::from("file:");
        target.push(draft);
        let mut log = tempfile::tempfile()?;
        let is_deep = files::extension(path) == "mov";
        let (pixels, encoding) = if is_deep {
            ("rgba64be", encoding("", PRORES))
        } else {
            ("rgba", encoding(&evening(size), ["yuv420p", &mp4_codec(size, fps)?]))
        };
        let input = format!(
            "-v error -f rawvideo -pix_fmt {pixels} -s {}x{} -framerate {fps} -i pipe:0 {encoding}",
            size.x, size.y
        );
        let mut ffmpeg = ffmpeg()
            .args(input.split(' '))
            .arg(&target)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?)
            .spawn()?;
        let mut pipe = ffmpeg.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let mut frames = 0;
        let sent = pictures.try_for_each(|picture| {
            frames += 1;
            let picture = picture.map_err(io::Error::other)?;
            if is_deep { pipe.write_all(&picture.deep_bytes()) } else { pipe.write_all(picture.pixels.as_flattened()) }
        });
        drop(pipe);
        let has_succeeded = ffmpeg.wait()?.success();
        let fault = match sent {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => return Err(cause),
            Ok(()) if has_succeeded && whole_frames(&target)? == Some(frames) => {
                return std::fs::File::options().write(true).open(draft)?.sync_all();
            }
            // When the disk fills as it writes the clip's index, ffmpeg says so and yet succeeds.
            Ok(()) if has_succeeded => "ffmpeg left the clip incomplete, as it does on a full disk",
            _ => "ffmpeg failed",
        };
        let mut said = Vec::new();
        log.rewind().and_then(|()| log.take(LONGEST_LOG).read_to_end(&mut said))?;
        Err(io::Error::other(format!("{fault}: {}", String::from_utf8_lossy(&said)).trim_end_matches([':', ' ', '\n'])))
    });
    draft?.commit()
}
