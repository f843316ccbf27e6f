//! The options that name a project and change it, which the window and each command that grows frost take.

use super::console::{tell, with_bar};
use crate::base::params::{Kind, Table};
use crate::mesh::Source;
use crate::pipeline::{Pipeline, Tolerance};
use crate::scene::project::Project;
use crate::scene::{FileKind, LAST_FRAME, Moment, Scene};
use crate::{Error, Preset, Result, Settings};
use clap::Args;
use std::path::PathBuf;

/// The options that decide the frost. Values are checked by the settings tables, so that one out of range is bad
/// input (exit status 1) however it was given.
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Recipe {
    /// A mesh, a project, or an embedded model: vase (the default), goblet, pane, bottle, twig, lantern, table or screen. The window and `render` also take
    /// a room or a file of queries
    #[arg(value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The weather: winter (the default), hoar, rime, icicles or chilled. Or ferns alone: fern, feather, stars, classic, plumes,
    /// flurry or blades
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The same seed gives the same frost
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    /// About how many segments the finished frost has [default: 150000]
    #[arg(long, value_name = "N")]
    segments: Option<String>,
    /// The moment of the growth, from 0 to 1 [default: the project's, or 1]
    #[arg(long, value_name = "0..1")]
    progress: Option<String>,
    /// How far the frost has melted, from 0 to 1 [default: 0]
    #[arg(long, value_name = "0..1")]
    melt: Option<String>,
    /// One frame of the project's clip [default: for a picture, the project's playhead, or else the frame with most frost]
    #[arg(long, value_name = "N")]
    frame: Option<String>,
    /// Frost only on this material or object, in place of a project's own list. May be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// No frost on this material or object, in place of a project's own list. May be repeated
    #[arg(long, value_name = "NAME")]
    except: Vec<String>,
    /// Pose the model and its frost in this clip, by its name or its number from 0. `frostwork info` lists them
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// The moment of the animation, which a rendered clip starts at [default: 0]
    #[arg(long, value_name = "SECONDS")]
    time: Option<String>,
    /// How many threads to use. The frost is the same with any number [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    /// Change a setting; `frostwork settings` lists them. NAME.KEY is that of one object or light. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Fail if a project does not give the frost that it saved, even after an edit by hand or with locked stems
    #[arg(long)]
    strict: bool,
    /// Go on if a project gives another frost than it saved, as when its mesh has changed
    #[arg(long, conflicts_with = "strict")]
    accept: bool,
}

impl Recipe {
    /// The project that was named, or a new one, with the options applied.
    pub fn project(&self) -> Result<Project> {
        let mut project = match self.file.as_deref().map(|path| (path, FileKind::of(path))) {
            Some((path, FileKind::Project)) => Project::load(path)?,
            Some((path, FileKind::Mesh)) => Scene::on(Source::named(path)).into(),
            _ => Scene::default().into(),
        };
        let saved = project.scene.clone();
        self.apply(&mut project.scene)?;
        if let Some(record) = &mut project.record {
            record.is_overridden = !project.scene.grows_like(&saved);
        }
        Ok(project)
    }

    /// Like [`Recipe::project`], for a command that has no use for a demo's file.
    pub fn frost_project(&self) -> Result<Project> {
        match self.other_file() {
            Some(path) => Err(Error::invalid("this is not a mesh, so frost cannot grow on it").in_file(path)),
            None => self.project(),
        }
    }

    /// Reads the project's mesh.
    pub fn load(&self, project: Project) -> Result<Pipeline> {
        let file = self.file.as_deref().filter(|path| FileKind::of(path) == FileKind::Project);
        let mut pipeline = with_bar(|progress| Pipeline::load(project, file, progress))?;
        if self.strict {
            pipeline.tolerance = Tolerance::None;
        } else if self.accept {
            pipeline.tolerance = Tolerance::Any;
        }
        pipeline.is_for_one_use = true;
        Ok(pipeline)
    }

    /// Whether nothing has been asked for, so that the window may show what it likes.
    pub fn is_blank(&self) -> bool {
        self.file.is_none()
            && self.preset.is_none()
            && self.seed.is_none()
            && self.segments.is_none()
            && self.melt.is_none()
            && self.set.is_empty()
    }

    /// The file, if it is for a demo and holds no mesh.
    pub fn other_file(&self) -> Option<&PathBuf> {
        self.file.as_ref().filter(|path| FileKind::of(path).is_for_a_demo())
    }

    fn apply(&self, scene: &mut Scene) -> Result<()> {
        if let Some(name) = &self.preset {
            scene.choose(name.parse::<Preset>()?);
        }
        let flags = [
            ("seed", &self.seed),
            ("segments", &self.segments),
            ("melt", &self.melt),
            ("animation", &self.animation),
            ("time", &self.time),
        ];
        let mut changes: Vec<(&str, &str)> =
            flags.iter().filter_map(|(key, value)| Some((*key, value.as_deref()?))).collect();
        changes.extend(self.only.iter().map(|name| ("only", name.as_str())));
        changes.extend(self.except.iter().map(|name| ("except", name.as_str())));
        for pair in &self.set {
            let mistyped = || Error::invalid(format!("--set takes key=value, not `{pair}`"));
            let (key, value) = pair.split_once('=').ok_or_else(mistyped)?;
            changes.push((key.trim(), value));
        }
        scene.override_with(&changes)?;
        if self.time.is_some()
            && self.animation.is_none()
            && scene.output.animation == crate::scene::NONE
            && !scene.has_objects()
        {
            return Err(Error::invalid("--time needs --animation; `frostwork info MESH` lists a model's clips"));
        }
        scene.settle();
        scene.growths().try_for_each(Settings::check_ranges)
    }

    pub fn progress(&self) -> Result<Option<f32>> {
        self.progress.as_ref().map(|text| Ok(Kind::Number(0.0, 1.0).parse("--progress", text)? as f32)).transpose()
    }

    pub fn frame(&self) -> Result<Option<u32>> {
        self.frame.as_ref().map(|text| Ok(Kind::Count(0.0, LAST_FRAME).parse("--frame", text)? as u32)).transpose()
    }

    /// The moment that `--frame` and `--progress` name, which the project then keeps; or else the `usual` one.
    pub fn moment(&self, project: &mut Project, usual: impl FnOnce(&Project) -> Moment) -> Result<Moment> {
        let (frame, progress) = (self.frame()?, self.progress()?);
        if frame.is_some() || progress.is_some() {
            project.playhead = frame.map(|frame| project.scene.output.share_at(frame.into()));
        }
        project.scene.output.grows_to = progress.unwrap_or(project.scene.output.grows_to);
        let scene = &project.scene;
        let (first, last) = scene.output.frames().into_inner();
        if scene.has_keys() && scene.keyed_frames().all(|frame| !(first..=last).contains(&frame)) {
            tell("warning", &format!("every key is outside the shot, which runs from frame {first} to {last}"));
        }
        if let Some(frame) = frame.filter(|frame| !(first..=last).contains(frame)) {
            tell("warning", &format!("frame {frame} is outside the shot, which runs from {first} to {last}"));
        }
        let mut moment = frame.map_or_else(|| usual(project), |frame| scene.at(frame));
        moment.progress = progress.unwrap_or(moment.progress);
        if self.time.is_some() && frame.is_none() {
            moment.time = scene.output.time.into();
        }
        Ok(moment)
    }

    pub fn start_threads(&self) -> Result<()> {
        let Some(text) = &self.threads else { return Ok(()) };
        let count = Kind::Count(1.0, 256.0).parse("--threads", text)? as usize;
        let started = rayon::ThreadPoolBuilder::new().num_threads(count).build_global();
        started.map_err(|cause| Error::Unavailable(format!("cannot start {count} threads: {cause}")))
    }
}
