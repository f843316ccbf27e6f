//! What goes into a [`Document`](super::Document), and what comes out.

use super::recovery::Orphan;
use crate::Result;
use crate::mesh::Source;
use crate::pipeline::Grown;
use crate::scene::Scene;
use crate::scene::project::Project;
use std::path::PathBuf;

pub(in crate::app) enum Event {
    Intend(Intent),
    /// Mesh files have been dropped on the window.
    Dropped(Vec<Source>),
    Save,
    SaveAs,
    /// Read the mesh again: it has changed on disk, or the user asked.
    Reload,
    Undo,
    Redo,
    /// No drag is under way, so any change to the scene is a whole edit.
    EditEnded,
    /// A field has the cursor. Its text is not a whole edit yet, but must outlive a crash.
    Typing,
    Answer(Answer),
    /// The end of an [`Effect::ChooseFile`]. `may_replace` says that the user was warned of replacing this very file.
    Chose {
        path: PathBuf,
        may_replace: bool,
    },
    ChoseNothing,
    /// The ends of the latest [`Effect::LoadMeshes`].
    MeshLoaded,
    MeshFailed,
    /// The frost of this scene.
    Grown(Box<Scene>, Grown),
    ExportBegan,
    ExportEnded {
        has_failed: bool,
    },
}

pub(in crate::app) enum Effect {
    /// In place of any load that is under way. What is on show stays for now.
    LoadMeshes(Vec<Source>),
    CancelLoad,
    /// Show the meshes that have just loaded, in place of all others. If it is new work, play from the start.
    ShowMesh {
        is_new_work: bool,
    },
    /// Its meshes have loaded. Keep them beside the others, and put it into the scene.
    Add(Addition),
    ChooseFile(Wanted),
    Report(Result<String>),
    CancelExport,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Wanted {
    NewProject,
    LostMesh,
}

/// Something that would put other work in the place of the present.
pub(in crate::app) enum Intent {
    Quit,
    /// A project; or a mesh, which keeps the settings and drops the strokes.
    Open(Source),
    /// Another mesh for the object of this number, under the same project, strokes and camera.
    ReplaceMesh(usize, Source),
    Add(Addition),
    Adopt(Box<Opening>),
}

/// An edit that must wait for meshes.
pub(in crate::app) enum Addition {
    Objects(Vec<Source>),
    /// In place of the object of this number, if that is still `whole`.
    Parts {
        object: usize,
        whole: Source,
        parts: Vec<Source>,
    },
}

impl Addition {
    pub fn sources(&self) -> &[Source] {
        let (Self::Objects(sources) | Self::Parts { parts: sources, .. }) = self;
        sources
    }
}

/// A project that becomes the open one when its mesh has loaded.
pub(in crate::app) struct Opening {
    pub project: Project,
    pub path: Option<PathBuf>,
    /// Of the file at `path`, when this was made from it.
    pub stamp: Option<crate::base::files::Stamp>,
    /// Whether it differs from that file already.
    pub is_changed: bool,
    /// Its copy is removed only once this window has one of its own.
    pub orphan: Option<Orphan>,
}

/// A question that must be answered before anything else.
pub(in crate::app) enum Prompt {
    Unsaved(Intent),
    /// A mesh has been dropped on a project of one model.
    AddOrOpen(Source),
    /// Saving would replace a file that is not this project as it was last read or written.
    Replace {
        path: PathBuf,
        then: Option<Intent>,
    },
    Recover(Orphan),
    MissingMesh(Box<Opening>),
    QuitDuringExport,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Answer {
    Save,
    SaveAs,
    DontSave,
    Add,
    Open,
    ReplaceMesh,
    Replace,
    Restore,
    Discard,
    Find,
    Wait,
    StopExport,
    Cancel,
}

impl Opening {
    pub fn untitled(project: Project) -> Self {
        Self { project, path: None, stamp: None, is_changed: false, orphan: None }
    }
}

impl Prompt {
    /// The first destroys nothing, and is what Enter gives.
    pub fn answers(&self, scene: &Scene) -> &'static [Answer] {
        use Answer::*;
        match self {
            Self::Unsaved(Intent::Open(Source::File(path))) if !super::is_project(path) && !scene.has_objects() => {
                &[Save, ReplaceMesh, DontSave, Cancel]
            }
            Self::AddOrOpen(_) => &[Add, Open, ReplaceMesh, Cancel],
            Self::Unsaved(_) => &[Save, DontSave, Cancel],
            Self::Replace { .. } => &[SaveAs, Replace, Cancel],
            Self::Recover(_) => &[Restore, Discard, Cancel],
            Self::MissingMesh(_) => &[Find, Cancel],
            Self::QuitDuringExport => &[Wait, StopExport, Cancel],
        }
    }
}
