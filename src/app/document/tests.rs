//! A user who does things at random, and an auditor who knows only the scene, the disk and what the user agreed to.

use super::*;
use crate::base::random::Random;
use crate::frost::Stroke;
use crate::scene::project::Project;
use crate::{Mesh, Model};
use std::collections::BTreeMap;
use std::fs;

const PROJECTS: [&str; 3] = ["a.frost", "shot.v2.frost", "lost.frost"];

/// The seed, the camera's bearing and the strokes. Every edit makes a value that has not been seen before.
type Work = (u32, f32, Vec<Stroke>);

fn work_of(scene: &Scene) -> Work {
    (scene.growth.seed, scene.view.yaw, scene.growth.strokes.clone())
}

struct Desk {
    folder: tempfile::TempDir,
    document: Document,
    loading: Option<Source>,
    shown: Option<Source>,
    has_quit: bool,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("mesh.obj"), "").unwrap();
        for (name, mesh) in PROJECTS.into_iter().zip(["model = 'pane'", "mesh = 'mesh.obj'", "mesh = 'gone.obj'"]) {
            fs::write(folder.path().join(name), format!("format = 2\n{mesh}\n[growth]\nseed = {}", name.len()))
                .unwrap();
        }
        let mut desk = Self { folder, document: Document::default(), loading: None, shown: None, has_quit: false };
        desk.launch();
        desk.send(Event::MeshLoaded);
        desk
    }

    /// Whatever was running ends as in a crash.
    fn launch(&mut self) {
        self.document = Document::default();
        let (recovery, orphan) = Recovery::new(&self.path("recovery"));
        let opening = Opening::untitled(Scene::default().into());
        let (document, effects) = Document::start(opening, Recent::default(), recovery, orphan);
        self.document = document;
        self.has_quit = false;
        self.obey(effects);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn open(&mut self, name: &str) {
        self.send(Event::Intend(Intent::Open(Source::File(self.path(name)))));
    }

    fn send(&mut self, event: Event) {
        let effects = self.document.handle(event);
        self.obey(effects);
    }

    fn obey(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::LoadMeshes(mut sources) => self.loading = sources.pop(),
                Effect::CancelLoad => self.loading = None,
                Effect::ShowMesh { .. } => self.shown = self.loading.take(),
                Effect::Quit => self.has_quit = true,
                _ => {}
            }
        }
    }

    fn projects_on_disk(&self) -> BTreeMap<PathBuf, String> {
        let paths = fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| is_project(path)).map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
    }

    fn add_stroke(&mut self, x: f64) {
        self.document.scene.growth.strokes.push(Stroke::Nucleus { at: glam::DVec3::X * x });
    }

    /// Anything that a user, a job or the system could do now, and some things that they should not.
    fn random_event(&mut self, random: &mut Random) -> Event {
        let names = ["a.frost", "shot.v2", "shot.v2.frost", "lost.frost", "new", "mesh.obj", "no/such.frost"];
        let path = self.path(names[random.below(names.len())]);
        if random.below(4) > 0 {
            if let Some(prompt) = self.document.prompt() {
                let answers = prompt.answers(&self.document.scene);
                return Event::Answer(answers[random.below(answers.len())]);
            } else if self.document.is_choosing_a_file() {
                return Event::Chose { path, may_replace: random.below(3) == 0 };
            } else if self.loading.is_some() && random.below(2) == 0 {
                return Event::MeshLoaded;
            }
        }
        match random.below(17) {
            0..=2 => Event::Intend(Intent::Open(Source::File(path))),
            3 => Event::Intend(Intent::Open(Source::Embedded(Model::Goblet))),
            4 => Event::Intend(Intent::ReplaceMesh(0, Source::File(self.path("mesh.obj")))),
            5 => Event::Intend(Intent::Quit),
            6 | 7 => Event::Save,
            8 => Event::SaveAs,
            9 => Event::Reload,
            10 => Event::Undo,
            11 => Event::ChoseNothing,
            12 => Event::MeshFailed,
            13 => Event::ExportBegan,
            14 => Event::ExportEnded { has_failed: random.below(3) == 0 },
            15 => Event::Answer([Answer::DontSave, Answer::Replace, Answer::Save][random.below(3)]),
            _ => Event::EditEnded,
        }
    }
}

#[test]
fn no_sequence_of_events_loses_work_or_replaces_a_file_unasked() {
    let (mut replacements, mut losses, mut quits) = (0, 0, 0);
    for seed in 0..60 {
        let (mut desk, mut random) = (Desk::new(), Random::new(seed, 0));
        // Work that has been saved or given up, and each file as the document last read or wrote it.
        let mut spared = vec![work_of(&Scene::default())];
        let mut known: Vec<(PathBuf, String)> = Vec::new();
        for turn in 100..220 {
            match random.below(12) {
                _ if desk.document.is_asking() => {}
                0 => desk.document.scene.growth.seed = turn,
                1 => desk.document.scene.view.yaw = turn as f32,
                2 => desk.add_stroke(turn.into()),
                3 => {
                    let text = format!("format = 2\nmodel = 'vase'\n#{}", "-".repeat(turn as usize));
                    fs::write(desk.path(PROJECTS[random.below(2)]), text).unwrap();
                }
                _ => {}
            }
            let event = desk.random_event(&mut random);
            let (before, disk) = (work_of(&desk.document.scene), desk.projects_on_disk());
            let mut allowed = None;
            match (&event, desk.document.prompt()) {
                (Event::Answer(Answer::DontSave), Some(Prompt::Unsaved(_))) => spared.push(before.clone()),
                (Event::Answer(Answer::Replace), Some(Prompt::Replace { path, .. })) => allowed = Some(path.clone()),
                (Event::Chose { path, may_replace: true }, _) => allowed = Some(path.clone()),
                _ => {}
            }
            if let Some(path) =
                desk.document.path().filter(|_| matches!(event, Event::Save | Event::Answer(Answer::Save)))
            {
                let is_as_known = known.contains(&(path.into(), disk.get(path).cloned().unwrap_or_default()));
                allowed = is_as_known.then(|| path.into());
            }
            let (is_undo, is_loaded) = (matches!(event, Event::Undo), matches!(event, Event::MeshLoaded));
            let was_loading = desk.loading.clone();
            desk.send(event);

            for (path, text) in desk.projects_on_disk() {
                if disk.get(&path).is_some_and(|earlier| *earlier != text) {
                    assert_eq!(Some(&path), allowed.as_ref(), "seed {seed}, turn {turn}: replaced unasked");
                    replacements += 1;
                }
                let is_written = disk.get(&path) != Some(&text);
                let may_be_read =
                    was_loading != desk.loading || desk.document.prompt().is_some() || desk.loading.is_some();
                if is_written || may_be_read {
                    spared.push(work_of(&Project::load(&path).unwrap().scene));
                    known.push((path, text));
                }
            }
            let after = work_of(&desk.document.scene);
            if (desk.has_quit || after != before) && !is_undo {
                assert!(spared.contains(&before), "seed {seed}, turn {turn}: lost {before:?} unasked");
                // Settings that go along to another mesh are as safe as they were.
                spared.push((before.0, before.1, Vec::new()));
                losses += 1;
            }
            if is_loaded && desk.loading.is_none() && was_loading.is_some() {
                assert_eq!(desk.shown.as_ref(), Some(&desk.document.scene.source), "seed {seed}, turn {turn}");
            }
            if desk.has_quit {
                quits += 1;
                desk.launch();
            }
        }
    }
    assert!(replacements > 50 && losses > 100 && quits > 20, "{replacements} {losses} {quits}");
}

#[test]
fn a_file_that_another_program_changed_is_not_saved_over_unasked() {
    let mut desk = Desk::new();
    desk.open("a.frost");
    desk.send(Event::MeshLoaded);
    desk.send(Event::Save);
    assert!(desk.document.prompt().is_none());
    fs::write(desk.path("a.frost"), "theirs").unwrap();
    desk.send(Event::Save);
    assert!(matches!(desk.document.prompt(), Some(Prompt::Replace { .. })));
    assert_eq!(fs::read_to_string(desk.path("a.frost")).unwrap(), "theirs");
}

#[test]
fn tuning_outlives_a_switch_of_model_and_a_moved_camera_is_unsaved_work() {
    let edits: [fn(&mut Scene); 2] = [|scene| scene.growth.curl = 5.0, |scene| scene.view.yaw = 5.0];
    for edit in edits {
        let mut desk = Desk::new();
        edit(&mut desk.document.scene);
        desk.send(Event::Intend(Intent::Open(Source::Embedded(Model::Pane))));
        desk.send(Event::MeshLoaded);
        desk.send(Event::Intend(Intent::Quit));
        assert_eq!(desk.shown, Some(Source::Embedded(Model::Pane)));
        assert!(!desk.has_quit && matches!(desk.document.prompt(), Some(Prompt::Unsaved(Intent::Quit))));
    }
}

#[test]
fn replacing_the_mesh_keeps_the_project_its_strokes_and_its_undo_steps() {
    let mut desk = Desk::new();
    desk.open("a.frost");
    desk.send(Event::MeshLoaded);
    desk.add_stroke(0.1);
    desk.send(Event::EditEnded);
    desk.open("mesh.obj");
    desk.send(Event::Answer(Answer::ReplaceMesh));
    desk.send(Event::MeshLoaded);
    let revised = Source::File(desk.path("mesh.obj"));
    assert_eq!((&desk.document.scene.source, desk.document.scene.growth.strokes.len()), (&revised, 1));
    assert_eq!(desk.document.path(), Some(&*desk.path("a.frost")));
    desk.send(Event::Undo);
    desk.send(Event::MeshLoaded);
    assert_eq!((&desk.shown, desk.document.scene.growth.strokes.len()), (&Some(Source::Embedded(Model::Pane)), 1));
    desk.send(Event::Undo);
    assert!(!desk.document.is_unsaved());
}

#[test]
fn a_re_export_that_changes_the_saved_frost_is_reported_and_leaves_the_project_unsaved() {
    let mut desk = Desk::new();
    desk.document.scene.growth.segments = 500;
    let scene = desk.document.scene.clone();
    let grown = |model| {
        let frosts = vec![Frost::grow(&Mesh::embedded(model), &scene.growth).unwrap().into()];
        Event::Grown(scene.clone().into(), Grown { frosts, timings: vec![Default::default()] })
    };
    desk.send(grown(Model::Vase));
    desk.send(Event::Save);
    desk.send(Event::Chose { path: desk.path("new.frost"), may_replace: false });
    for (model, is_changed) in [(Model::Vase, false), (Model::Pane, true)] {
        desk.send(Event::Reload);
        desk.send(Event::MeshLoaded);
        let effects = desk.document.handle(grown(model));
        assert_eq!(
            (matches!(effects[..], [Effect::Report(Err(_))]), desk.document.is_unsaved()),
            (is_changed, is_changed)
        );
    }
}

#[test]
fn a_change_during_a_reload_is_loaded_afterwards() {
    let mut desk = Desk::new();
    desk.send(Event::Reload);
    desk.send(Event::Reload);
    desk.send(Event::MeshLoaded);
    assert!(desk.loading.is_some());
    desk.send(Event::MeshLoaded);
    assert!(desk.loading.is_none());
}

#[test]
fn work_outlives_any_number_of_crashes_until_it_is_given_up() {
    let mut desk = Desk::new();
    desk.add_stroke(0.3);
    desk.document.scene.view.yaw = 77.0;
    desk.send(Event::EditEnded);
    let work = work_of(&desk.document.scene);
    for answer in [Answer::Cancel, Answer::Restore, Answer::Restore] {
        desk.launch();
        desk.send(Event::Answer(answer));
        desk.send(Event::MeshLoaded);
    }
    assert_eq!(work_of(&desk.document.scene), work);
    desk.send(Event::Intend(Intent::Quit));
    desk.send(Event::Answer(Answer::DontSave));
    assert!(
        desk.has_quit && fs::read_dir(desk.path("recovery")).unwrap().all(|file| !is_project(&file.unwrap().path()))
    );
}

#[test]
fn quitting_during_an_export_waits_or_stops_it_and_stays_for_an_error() {
    for (answer, has_failed) in [(Answer::Wait, false), (Answer::StopExport, false), (Answer::Wait, true)] {
        let mut desk = Desk::new();
        desk.send(Event::ExportBegan);
        desk.send(Event::Intend(Intent::Quit));
        let effects = desk.document.handle(Event::Answer(answer));
        assert_eq!(matches!(effects[..], [Effect::CancelExport]), answer == Answer::StopExport);
        assert!(!desk.has_quit && !desk.document.is_asking());
        desk.send(Event::ExportEnded { has_failed });
        assert_eq!(desk.has_quit, !has_failed);
    }
}

#[test]
fn a_file_does_not_take_on_an_examples_settings() {
    let mut desk = Desk::new();
    let example = crate::scene::gallery::EXAMPLES.iter().find(|example| example.title == "Red glaze").unwrap();
    desk.send(Event::Intend(Intent::Adopt(Opening::untitled(example.project().unwrap()).into())));
    desk.send(Event::MeshLoaded);
    assert!(desk.document.scene.look.floor);
    let source = Source::File(desk.path("own.obj"));
    desk.send(Event::Intend(Intent::Open(source.clone())));
    desk.send(Event::MeshLoaded);
    assert!(desk.document.scene == Scene { source, ..Scene::default() });
}
