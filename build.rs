//! Gives the Windows programs their icon.

fn main() {
    println!("cargo::rerun-if-changed=assets/desktop/frostwork.ico");
    #[cfg(feature = "launcher")]
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        let mut resource = winresource::WindowsResource::new();
        resource.set_icon("assets/desktop/frostwork.ico").set("FileDescription", "Frostwork");
        if let Err(cause) = resource.compile() {
            println!("cargo::warning=the program has no icon: {cause}");
        }
    }
}
