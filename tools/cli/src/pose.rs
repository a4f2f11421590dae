//! `pose`

use bunraku::{Headless, assets::write_file, prelude::*};
use bunraku_commands::{DeviceArgs, Outcome, print};
use std::{path::PathBuf, sync::Arc};

#[derive(clap::Args)]
pub(crate) struct Pose {
    /// The model file
    model: PathBuf,
    /// The OBJ file: every mesh of the scene, posed, in world space
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The clip [default: the rest pose]
    #[arg(long, value_name = "NAME_OR_INDEX")]
    clip: Option<String>,
    /// Takes the clip from this file, retargeted if its rig differs [default clip: its first]
    #[arg(long, value_name = "FILE")]
    clip_from: Option<PathBuf>,
    /// Seconds into the clip, clamped to its ends
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = parse_time, allow_negative_numbers = true)]
    time: f32,
    /// The skinning method [default: the file's own]
    #[arg(long)]
    skinning: Option<Method>,
    /// What skins the vertices
    #[arg(long, default_value = "cpu")]
    on: Processor,
    #[command(flatten)]
    device: DeviceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Linear,
    DualQuaternion,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Processor {
    Gpu,
    Cpu,
}

impl Pose {
    pub(crate) fn run(self) -> Result<Outcome> {
        if !self.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("obj")) {
            return Err(Error::other(format!(
                "{}: `pose` writes OBJ; end the name in .obj",
                self.out.display()
            )));
        }
        let mut app = App::new();
        let (model, clip) = self.load(&app.context)?;
        let instance = self.posed(&model, clip)?;
        let write = |vertices: Vec<Vec<Vec3>>| {
            write_file(&self.out, obj(&model, &vertices).as_bytes())?;
            print(self.out.display())
        };
        match self.on {
            Processor::Cpu => write(instance.posed_vertices()).map(|()| Outcome::Done),
            Processor::Gpu => self.device.with_device(|device| {
                let entity = app.context.world.spawn((instance,));
                write(Headless::new(app, device, [1, 1])?.posed_vertices(entity)?)
            }),
        }
    }

    /// The model, and which of its clips to sample.
    fn load(&self, game: &Context) -> Result<(Arc<Model>, Option<&str>)> {
        let model = game.assets.load_model(&self.model).wait()?;
        let clip = self.clip.as_deref();
        let Some(file) = &self.clip_from else { return Ok((model, clip)) };
        let source = game.assets.load_model(file).wait()?;
        let model = Arc::unwrap_or_clone(model).with_clip_from(&source, clip.unwrap_or("0"))?;
        Ok((Arc::new(model), Some("0")))
    }

    fn posed(&self, model: &Arc<Model>, clip: Option<&str>) -> Result<ModelInstance> {
        let mut instance = ModelInstance::new(Arc::clone(model));
        match self.skinning {
            Some(Method::Linear) => instance.set_skinning(SkinningMethod::Linear),
            Some(Method::DualQuaternion) => instance.set_skinning(SkinningMethod::DualQuaternion),
            None => {}
        }
        if let Some(clip) = clip {
            instance.sample(clip, self.time)?;
        }
        instance.resolve();
        Ok(instance)
    }
}

fn parse_time(text: &str) -> Result<f32, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|seconds: &f32| seconds.is_finite())
        .ok_or("give seconds, as in 0.5")
}

/// One object for each part.
fn obj(model: &Model, posed: &[Vec<Vec3>]) -> String {
    let mut text = String::new();
    let mut first = 1;
    for (part, vertices) in model.parts().iter().zip(posed) {
        let is_special =
            |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter);
        text += &format!("o {}\n", part.name.replace(is_special, "_"));
        text.extend(vertices.iter().map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n")));
        let triangles = model.meshes()[part.mesh].triangles().chunks_exact(3);
        text.extend(
            triangles
                .map(|it| format!("f {} {} {}\n", first + it[0], first + it[1], first + it[2])),
        );
        first += vertices.len() as u32;
    }
    text
}
