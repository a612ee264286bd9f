//! The crowd's material, made to look like a standard one.

use godot::classes::base_material_3d::{
    BlendMode, CullMode, DiffuseMode, Feature, Flags, ShadingMode, SpecularMode, TextureFilter,
    Transparency,
};
use godot::classes::{
    BaseMaterial3D, Material, OrmMaterial3D, Shader, ShaderMaterial, StandardMaterial3D,
};

use crate::engine::prelude::*;

/// The properties that the shader has uniforms of the same names for.
const COPIED: &str = "albedo_color albedo_texture metallic metallic_specular metallic_texture roughness \
    roughness_texture orm_texture emission emission_energy_multiplier emission_texture normal_scale normal_texture \
    ao_light_affect ao_texture rim rim_tint rim_texture clearcoat clearcoat_roughness clearcoat_texture anisotropy \
    anisotropy_flowmap subsurf_scatter_strength subsurf_scatter_texture backlight backlight_texture \
    alpha_scissor_threshold alpha_hash_scale uv1_scale uv1_offset grow_amount metallic_texture_channel \
    roughness_texture_channel ao_texture_channel";
/// The most passes that are kept, which also ends a ring of them.
const MOST_PASSES: usize = 4;

/// `uniforms` are those that pose the model.
pub(super) fn posed_like(
    source: Option<Gd<Material>>,
    uniforms: &[(&str, Variant)],
    owner: &str,
) -> Gd<ShaderMaterial> {
    let passes = std::iter::successors(source, |pass| pass.get_next_pass()).take(MOST_PASSES);
    let mut passes = passes.filter_map(|pass| {
        if pass.is_class("ShaderMaterial") {
            godot_warn!("{owner}: its model has a ShaderMaterial, which cannot pose members. Use a standard material.");
        }
        pass.try_cast::<BaseMaterial3D>().ok()
    });
    let first = passes
        .next()
        .unwrap_or_else(|| StandardMaterial3D::new_gd().upcast());
    let material = pass_like(&first, uniforms);
    passes.fold(material.clone(), |mut last, pass| {
        let next = pass_like(&pass, uniforms);
        last.set_next_pass(&next);
        next
    });
    material
}

fn pass_like(source: &Gd<BaseMaterial3D>, uniforms: &[(&str, Variant)]) -> Gd<ShaderMaterial> {
    let (mut shader, mut material) = (Shader::new_gd(), ShaderMaterial::new_gd());
    shader.set_code(&format!(
        "{}{}",
        heading_of(source),
        include_str!("member.gdshaderinc")
    ));
    material.set_shader(&shader);
    material.set_render_priority(source.get_render_priority());
    for name in COPIED.split_whitespace() {
        material.set_shader_parameter(name, &source.get(name));
    }
    for (name, value) in uniforms {
        material.set_shader_parameter(*name, value);
    }
    material
}

/// The render modes, and a definition for each feature that is on.
fn heading_of(source: &Gd<BaseMaterial3D>) -> String {
    let (transparency, filter) = (source.get_transparency(), source.get_texture_filter());
    let modes = [
        (source.get_cull_mode() == CullMode::FRONT, "cull_front"),
        (
            source.get_cull_mode() == CullMode::DISABLED,
            "cull_disabled",
        ),
        (
            source.get_shading_mode() == ShadingMode::UNSHADED,
            "unshaded",
        ),
        (
            source.get_shading_mode() == ShadingMode::PER_VERTEX,
            "vertex_lighting",
        ),
        (source.get_blend_mode() == BlendMode::MIX, "blend_mix"),
        (source.get_blend_mode() == BlendMode::ADD, "blend_add"),
        (source.get_blend_mode() == BlendMode::SUB, "blend_sub"),
        (source.get_blend_mode() == BlendMode::MUL, "blend_mul"),
        (
            source.get_blend_mode() == BlendMode::PREMULT_ALPHA,
            "blend_premul_alpha",
        ),
        (
            source.get_diffuse_mode() == DiffuseMode::BURLEY,
            "diffuse_burley",
        ),
        (
            source.get_diffuse_mode() == DiffuseMode::LAMBERT_WRAP,
            "diffuse_lambert_wrap",
        ),
        (
            source.get_diffuse_mode() == DiffuseMode::TOON,
            "diffuse_toon",
        ),
        (
            source.get_specular_mode() == SpecularMode::SCHLICK_GGX,
            "specular_schlick_ggx",
        ),
        (
            source.get_specular_mode() == SpecularMode::TOON,
            "specular_toon",
        ),
        (
            source.get_specular_mode() == SpecularMode::DISABLED,
            "specular_disabled",
        ),
        (
            transparency == Transparency::ALPHA_DEPTH_PRE_PASS,
            "depth_prepass_alpha",
        ),
        (
            source.get_flag(Flags::DISABLE_DEPTH_TEST),
            "depth_test_disabled",
        ),
        (
            source.get_flag(Flags::DONT_RECEIVE_SHADOWS),
            "shadows_disabled",
        ),
        (
            source.get_flag(Flags::DISABLE_AMBIENT_LIGHT),
            "ambient_light_disabled",
        ),
        (source.get_flag(Flags::DISABLE_FOG), "fog_disabled"),
    ];
    let features = [
        (transparency != Transparency::DISABLED, "HAS_ALPHA"),
        (transparency == Transparency::ALPHA_SCISSOR, "HAS_SCISSOR"),
        (transparency == Transparency::ALPHA_HASH, "HAS_HASH"),
        (source.as_a::<OrmMaterial3D>().is_some(), "HAS_ORM"),
        (source.is_grow_enabled(), "HAS_GROW"),
        (
            source.get_emission_operator().ord() == 1,
            "MULTIPLIES_EMISSION",
        ),
        (source.get_feature(Feature::EMISSION), "HAS_EMISSION"),
        (
            source.get_feature(Feature::NORMAL_MAPPING),
            "HAS_NORMAL_MAP",
        ),
        (source.get_feature(Feature::AMBIENT_OCCLUSION), "HAS_AO"),
        (source.get_feature(Feature::RIM), "HAS_RIM"),
        (source.get_feature(Feature::CLEARCOAT), "HAS_CLEARCOAT"),
        (source.get_feature(Feature::ANISOTROPY), "HAS_ANISOTROPY"),
        (
            source.get_feature(Feature::SUBSURFACE_SCATTERING),
            "HAS_SUBSURFACE",
        ),
        (source.get_feature(Feature::BACKLIGHT), "HAS_BACKLIGHT"),
    ];
    let filter = match filter {
        TextureFilter::NEAREST => "filter_nearest",
        TextureFilter::LINEAR => "filter_linear",
        TextureFilter::NEAREST_WITH_MIPMAPS => "filter_nearest_mipmap",
        TextureFilter::NEAREST_WITH_MIPMAPS_ANISOTROPIC => "filter_nearest_mipmap_anisotropic",
        TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC => "filter_linear_mipmap_anisotropic",
        _ => "filter_linear_mipmap",
    };
    let repeat = if source.get_flag(Flags::USE_TEXTURE_REPEAT) {
        "enable"
    } else {
        "disable"
    };
    let chosen = |all: &[(bool, &'static str)]| {
        Vec::from_iter(all.iter().filter(|one| one.0).map(|one| one.1))
    };
    let defines: String = chosen(&features)
        .iter()
        .flat_map(|name| ["#define ", name, "\n"])
        .collect();
    let modes = chosen(&modes).join(", ");
    format!(
        "shader_type spatial;\nrender_mode {modes};\n{defines}#define SAMPLING {filter}, repeat_{repeat}\n"
    )
}
