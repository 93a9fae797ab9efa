//! From a saved file to pixels: the real watcher and a real window, on lavapipe under Xvfb.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, ImageFormat, MapState,
};
use x11rb::rust_connection::RustConnection;

use crate::distribution::{assert_tidy, example, template};
use crate::support::project::Project;
use crate::support::watcher::Watcher;
use crate::support::{Running, assert_mentions, checkout, eventually, run, tree};

/// Turns on Khronos' validation layer, with its checks of synchronisation.
pub fn validated(command: &mut Command) -> &mut Command {
    let tools = PathBuf::from(env::var_os("SPIRV_TEST_TOOLS").expect("run the tests through scripts/test"));
    command
        .env("VK_LAYER_PATH", tools.join("workflow/share/vulkan/explicit_layer.d"))
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_VALIDATE_SYNC", "1")
        .env("VK_LOADER_DEBUG", "layer")
}

/// Checks from a program's output that the layer was loaded and found nothing.
pub fn assert_validated(printed: &str) {
    assert_mentions(printed, &["Insert instance layer \"VK_LAYER_KHRONOS_validation\""]);
    assert!(!printed.contains("Validation Error") && !printed.contains("Validation Warning"), "{printed}");
}

/// A project's program in a window on a display of its own.
struct App<'a> {
    project: &'a Project,
    process: Running,
    x: RustConnection,
    window: u32,
    _server: Running,
}

impl<'a> App<'a> {
    /// `flags` are for `cargo build`.
    fn start(project: &'a Project, flags: &[&str]) -> Self {
        run(project.cargo(&["build"]).args(flags));
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is missing; use scripts/test"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let (x, _) = x11rb::connect(Some(&display)).unwrap();

        let log = File::create(project.path("app.log")).unwrap();
        let mut command = project.command(project.executable());
        validated(&mut command).env("DISPLAY", display).stdout(log.try_clone().unwrap()).stderr(log);
        let mut process = Running(command.spawn().unwrap());
        let mut window = None;
        eventually("the window opens", || {
            assert!(process.0.try_wait().unwrap().is_none(), "{}", project.read("app.log"));
            let state = |window| Some(x.get_window_attributes(window).ok()?.reply().ok()?.map_state);
            let windows = x.query_tree(x.setup().roots[0].root).unwrap().reply().unwrap().children;
            window = windows.into_iter().find(|&window| state(window) == Some(MapState::VIEWABLE));
            window.is_some()
        });
        let app = Self { project, process, x, window: window.unwrap(), _server: server };
        app.resize(160, 90);
        app
    }

    fn resize(&self, width: u32, height: u32) {
        self.x
            .configure_window(self.window, &ConfigureWindowAux::new().width(width).height(height))
            .unwrap()
            .check()
            .unwrap();
    }

    /// Red, green and blue of the whole window.
    fn pixels(&self) -> Vec<[u8; 3]> {
        let size = self.x.get_geometry(self.window).unwrap().reply().unwrap();
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, size.width, size.height, !0).unwrap();
        image.reply().unwrap().data.chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }

    fn shows(&self, colour: [u8; 3]) -> bool {
        is_all(&self.pixels(), colour)
    }

    /// Whether there is white text in the upper half, and `colour` all over the lower one.
    fn shows_problem_over(&self, colour: [u8; 3]) -> bool {
        let pixels = self.pixels();
        let (upper, lower) = pixels.split_at(pixels.len() / 2);
        upper.iter().filter(|&&pixel| pixel == [255; 3]).count() > 100 && is_all(lower, colour)
    }

    fn wait_for_aurora(&self) {
        let is_green = |&[red, green, _]: &[u8; 3]| green > 100 && green / 2 > red / 2 + 20;
        eventually("there is green light over dark mountains", || {
            let pixels = self.pixels();
            pixels.iter().any(is_green) && pixels.iter().any(|pixel| pixel.iter().all(|&channel| channel < 30))
        });
    }

    #[track_caller]
    fn assert_keeps_behind_a_problem(&self, colour: [u8; 3]) {
        eventually("a problem is shown", || self.shows_problem_over(colour));
        for _ in 0..10 {
            thread::sleep(Duration::from_millis(50));
            assert!(self.shows_problem_over(colour));
        }
    }

    /// Closes the window as a window manager would, so that the layer sees the clean-up too.
    fn close(mut self) {
        let atom = |name: &str| self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let message =
            ClientMessageEvent::new(32, self.window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        self.x.send_event(false, self.window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        eventually("the app exits", || self.process.0.try_wait().unwrap().is_some());
        let log = self.project.read("app.log");
        assert!(self.process.0.wait().unwrap().success(), "{log}");
        assert_validated(&log);
    }
}

fn is_all(pixels: &[[u8; 3]], colour: [u8; 3]) -> bool {
    pixels.iter().all(|pixel| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 8))
}

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// The example's fragment shader, flooded with one colour but still using all its resources.
fn flooded(ir: &str, colour: [u8; 3]) -> String {
    let store = ir.lines().find(|line| line.contains("store <4 x float>") && line.contains("@SV_Target")).unwrap();
    let value = store.split_whitespace().nth(4).unwrap().trim_end_matches(',');
    let [red, green, blue] = colour.map(|channel| channel / 255);
    let faint = format!("%faint = fmul <4 x float> {value}, splat (float 0x3F30000000000000)");
    let flood =
        format!("%flood = fadd <4 x float> %faint, <float {red}.0, float {green}.0, float {blue}.0, float 1.0>");
    ir.replace(store, &format!("{faint}\n{flood}\n{}", store.replace(value, "%flood")))
}

#[test]
fn the_example_shows_good_edits_and_outlasts_bad_ones() {
    let project = example("window", "aurora");
    let app = App::start(&project, &["--no-default-features"]);
    app.wait_for_aurora();
    let watcher = Watcher::start(&project, &[]);
    let path = "shaders/aurora.frag.ll";
    let original = project.read("shaders/aurora.frag.ll");

    project.write(path, flooded(&original, RED));
    eventually("it turns red", || app.shows(RED));

    project.write(path, flooded(&original, BLUE).replace("%flood = fadd", "%flood = oops"));
    assert_mentions(&watcher.next("failed")["rendered"], &["%flood = oops"]);
    app.assert_keeps_behind_a_problem(RED);

    project.write(
        path,
        flooded(&original, BLUE).replace("(i32 0, i32 0, i32 1, i32 0, ptr", "(i32 0, i32 3, i32 1, i32 0, ptr"),
    );
    let refusal = "was set 0 binding 0, is set 0 binding 3";
    assert_mentions(&watcher.next("needs-rebuild")["message"], &[refusal, "rebuild"]);
    app.assert_keeps_behind_a_problem(RED);

    project.write(path, flooded(&original, BLUE));
    eventually("it turns blue", || app.shows(BLUE));
    for (width, height) in [(400, 300), (1, 1), (220, 130)] {
        app.resize(width, height);
        eventually("the new size is filled", || app.shows(BLUE));
    }
    app.close();
}

#[test]
fn saving_hlsl_changes_the_pixels() {
    let project = example("window", "aurora-hlsl");
    let settings = project.read("shaders/spirv.toml");
    project.write("shaders/spirv.toml", format!("languages = ['hlsl']\nexclude = ['*.ll']\n{settings}"));
    project.replace("src/main.rs", "{ field0: seconds, field1: aspect }", "{ seconds, aspect }");
    let app = App::start(&project, &[]);
    app.wait_for_aurora();
    project.replace(
        "shaders/aurora.frag.hlsl",
        "float4(1 - exp(-1.5 * reflected * scenery(p)), 1)",
        "float4(1, 0, 0, 1)",
    );
    eventually("it turns red", || app.shows(RED));
    app.close();
}

/// From a template's gradient to blue, past an error. `edit` is applied to the file at `path`.
fn assert_a_save_turns_it_blue(project: &Project, path: &str, edit: impl Fn(String) -> String) {
    let app = App::start(project, &[]);
    eventually("there is a gradient", || app.pixels().last().is_some_and(|&[red, green, _]| red > 250 && green > 250));
    let blue = edit(project.read(path));
    project.write(path, &blue);
    eventually("it turns blue", || app.shows(BLUE));
    project.write(path, format!("oops\n{blue}"));
    app.assert_keeps_behind_a_problem(BLUE);
    project.write(path, blue);
    eventually("the error goes", || app.shows(BLUE));
    app.close();
}

#[test]
fn the_hot_reload_template_works_when_copied_and_with_its_shaders_in_hlsl() {
    let project = template("hot-reload");
    let blue = "<4 x float> <float 0.0, float 0.0, float 1.0, float 1.0>,";
    assert_a_save_turns_it_blue(&project, "shaders/colour.ll", |text| text.replace("<4 x float> %rgba,", blue));

    project.remove("shaders");
    project.copy("templates/hlsl-window", "shaders");
    assert_a_save_turns_it_blue(&project, "shaders/colour.frag.hlsl", |text| {
        text.replace("uv, wave * wave", "0, 0, 1")
    });
}

#[test]
fn the_wgpu_template_draws_with_rust_shaders_and_takes_a_new_varying() {
    let project = template("wgpu-window");
    let app = App::start(&project, &[]);
    let has =
        |colour: [u8; 3]| app.pixels().iter().any(|pixel| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 100));
    eventually("each corner has its colour", || [RED, [0, 255, 0], BLUE, [0; 3]].into_iter().all(has));

    let path = "shaders/scene/src/lib.rs";
    let edited = (project.read(path))
        .replace("shade: &mut Vec3,", "shade: &mut Vec3, glow: &mut f32,")
        .replace("*shade = colour;", "*shade = colour; *glow = 1.0;")
        .replace("shade: Vec3,", "shade: Vec3, glow: f32,")
        .replace("shade.extend(1.0)", "(shade + glow).extend(1.0)");
    project.write(path, &edited);
    eventually("the triangle turns white", || has([255; 3]) && !has(RED));

    let is_corner_black = || is_all(&app.pixels()[..1], [0; 3]);
    project.write(path, edited.replace("= 1.0;", "= oops;"));
    eventually("a panel shows the error", || !is_corner_black());
    project.write(path, edited);
    eventually("the error goes", is_corner_black);
    app.close();
}

#[test]
fn the_rust_template_works_when_copied() {
    let project = template("rust");
    assert_mentions(run(&mut project.cargo(&["test", "--package=scene", "--lib"])), &["1 passed"]);
    let app = App::start(&project, &[]);
    eventually("there is an orange ring", || app.pixels().iter().any(|&[red, _, blue]| red > 240 && blue < 100));

    let path = "shaders/scene/src/lib.rs";
    let blue = project.read(path).replace("(BACKGROUND + glow)", "(BACKGROUND + 0.0 * glow + Vec3::Z)");
    project.write(path, &blue);
    eventually("it turns blue", || app.shows(BLUE));
    project.write(path, blue.replace("Vec3::Z", "oops"));
    app.assert_keeps_behind_a_problem(BLUE);
    project.write(path, blue);
    eventually("the error goes", || app.shows(BLUE));
    app.close();
}

/// Each is a whole project, so that one command copies it.
#[test]
fn the_templates_with_ash_have_one_renderer() {
    let shared = |name: &str| {
        let mut files = tree(&checkout().join("templates").join(name).join("src"));
        files.remove("main.rs");
        files
    };
    assert!(shared("rust") == shared("hot-reload"), "copy the change to the other template");
}

#[test]
fn the_ray_traced_example_reloads_on_save() {
    let project = example("rays", "rays").with_wasm();
    assert_tidy(&project);
    let app = App::start(&project, &[]);
    let leads = |pixel: &[u8; 3], channel: usize| {
        (0..3).all(|other| other == channel || pixel[other].saturating_add(40) < pixel[channel])
    };
    eventually("there are red, green and blue balls", || {
        let pixels = app.pixels();
        (0..3).all(|channel| pixels.iter().any(|pixel| leads(pixel, channel)))
    });
    let samples = "(exposed.sum::<Vec3>() / SAMPLES.len() as f32)";
    project.replace("shaders/tracer/src/lib.rs", samples, "(exposed.sum::<Vec3>() / 1e5 + Vec3::X)");
    eventually("it turns red", || app.shows(RED));
    app.close();
}
