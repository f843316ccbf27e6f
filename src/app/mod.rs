pub(crate) fn run(_: crate::scene::Scene, _: Option<f32>) -> crate::Result<()> { Ok(()) }
