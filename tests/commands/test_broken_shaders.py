"""The shaders that `mutate` gives a Vulkan game are valid, and broken as their kind says."""

import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, compile_c, need, run

LIT = """#version 450
layout(binding = 0) uniform sampler2D paint;
layout(binding = 1) uniform sampler2D light;
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3, rgba8) uniform image2D marks;
layout(binding = 4, rgba8) uniform image2D more_marks;
layout(binding = 5) uniform Fog { vec4 fog; };
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;
void main() {
  colour = texture(paint, place) * texture(light, place) + texture(sky, place.xyx) + fog;
  imageStore(marks, ivec2(0), colour);
  imageStore(more_marks, ivec2(0), colour);
}
"""
# As Direct3D's shaders have them: textures apart from their samplers.
APART = """#version 450
layout(binding = 0) uniform texture2D paint;
layout(binding = 1) uniform texture2D light;
layout(binding = 2) uniform sampler near;
layout(binding = 3) uniform sampler smoothed;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;
void main() {
  colour = texture(sampler2D(paint, near), place) * texture(sampler2D(light, smoothed), place);
}
"""
PLACED = """#version 450
layout(location = 0) in vec4 corner;
void main() { gl_Position = corner; }
"""


@pytest.fixture(scope="module")
def break_shader(tmp_path_factory):
    need("glslangValidator", "spirv-val", "spirv-dis")
    program = compile_c(
        "tests/programs/break_shader.c",
        tmp_path_factory.mktemp("breaker") / "break_shader",
        ROOT / "capture/preload/mutate/vulkan/spirv.c",
        f"-I{ROOT}",
    )

    def broken(source, kind, stage="frag", vulkan="vulkan1.0"):
        """Its assembly, or nothing if it is left whole."""
        Path(f"whole.{stage}").write_text(source)
        run("glslangValidator", "--target-env", vulkan, f"whole.{stage}", "-o", "whole.spv")
        whole = Path("whole.spv").read_bytes()
        done = subprocess.run([program, kind], input=whole, capture_output=True, check=False)
        if done.returncode == 1:
            return None
        assert done.returncode == 0 and done.stdout != whole
        Path("broken.spv").write_bytes(done.stdout)
        run("spirv-val", "--target-env", vulkan, "broken.spv")
        return run("spirv-dis", "broken.spv").stdout

    return broken


@pytest.mark.parametrize("vulkan", ["vulkan1.0", "vulkan1.3"])
def test_every_kind_gives_a_valid_shader(break_shader, vulkan):
    for fault in "missing", "swapped", "corruption", "blurred", "rescaled", "tinted", "alpha_lost":
        assert break_shader(LIT, f"texture_{fault}", vulkan=vulkan), fault
        assert break_shader(APART, f"texture_{fault}", vulkan=vulkan), fault
    assert break_shader(LIT, "uniform_lost", vulkan=vulkan)
    assert break_shader(LIT, "uniform_wrong", vulkan=vulkan)
    assert break_shader(PLACED, "hud_moved", "vert", vulkan)


def test_a_texture_is_swapped_only_for_a_like_one_that_is_read(break_shader):
    def bindings(source):
        loads = re.findall(r"OpLoad %\d+ %([a-z_]+)", break_shader(source, "texture_swapped"))
        return " ".join(loads)

    assert bindings(LIT) == "paint paint sky marks more_marks"
    assert bindings(APART) == "paint near paint smoothed"
    assert break_shader(LIT.replace("(light,", "(paint,"), "texture_swapped") is None
