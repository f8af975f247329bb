"""Draws meshes with OpenGL, off screen and without needing a GPU."""

from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from importlib.resources import files
from typing import Any

import moderngl
import numpy as np

from dbm_perception.arrays import Array, Size
from dbm_perception.errors import DbmError
from dbm_training.simulator.graphics import textures
from dbm_training.simulator.graphics.lighting import Lighting
from dbm_training.simulator.graphics.mesh import VERTEX_FORMAT, Mesh, merge

MESA_PACKAGES = "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"
DEPTH_RANGE = 1.9  # metres that the alpha channel spans


class Renderer:
    """Load a scene once, then draw it from any number of cameras."""

    def __init__(self) -> None:
        self._context = _open_context()
        self._context.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        shaders = files("dbm_training.simulator.graphics")
        self._program: Any = self._context.program(
            vertex_shader=(shaders / "vertex.glsl").read_text(),
            fragment_shader=(shaders / "fragment.glsl").read_text(),
        )
        bank, square = textures.pattern_bank(), (textures.SIZE, textures.SIZE)
        self._context.texture_array((*square, len(bank)), 4, bank.tobytes()).use(0)
        self._context.texture(square, 4, textures.relief_map().tobytes()).use(1)
        self._set("relief_map", 1)
        self._set("depth_range", DEPTH_RANGE)

        self._vertices = self._context.buffer(reserve=4, dynamic=True)
        self._faces = self._context.buffer(reserve=4, dynamic=True)
        self._triangles = self._context.vertex_array(self._program, [(self._vertices, *VERTEX_FORMAT)], self._faces)
        self._corner_count = 0
        self._framebuffers: dict[Size, moderngl.Framebuffer] = {}

    def load(self, meshes: Sequence[Mesh], lighting: Lighting) -> None:
        """Near things should come first in `meshes`: what they hide is then never shaded."""
        scene = merge(meshes)
        for buffer, content in ((self._vertices, scene.vertices), (self._faces, scene.faces)):
            if content.nbytes > buffer.size:
                buffer.orphan(content.nbytes)
            buffer.write(content)
        self._corner_count = scene.faces.size
        for field in fields(lighting):
            self._set(field.name, getattr(lighting, field.name))

    def draw(self, eye: Array, view_projection: Array, size: Size) -> Array:
        """An 8-bit picture: half the root of the radiance as RGB, and distance over `DEPTH_RANGE`."""
        if size not in self._framebuffers:
            self._framebuffers[size] = self._context.simple_framebuffer(size)
        framebuffer = self._framebuffers[size]
        framebuffer.use()
        framebuffer.clear(0.05, 0.05, 0.05, 1.0)
        self._set("eye", eye)
        self._set("view_projection", view_projection.T)
        self._triangles.render(vertices=self._corner_count)
        pixels = np.frombuffer(framebuffer.read(components=4), dtype=np.uint8)
        return pixels.reshape(size[1], size[0], 4)[::-1]

    def _set(self, uniform: str, value: Array | float) -> None:
        if isinstance(value, int | float):
            self._program[uniform].value = value
        else:
            self._program[uniform].write(value.astype(np.float32).tobytes())


@cache
def shared_renderer() -> Renderer:
    """The process's renderer: a thread has only one current OpenGL context."""
    return Renderer()


def _open_context() -> moderngl.Context:
    settings: dict[str, Any] = {"backend": "egl"}
    try:
        return moderngl.create_context(standalone=True, require=330, **settings)
    except Exception as error:  # moderngl raises plain `Exception`
        raise DbmError(
            f"The simulator cannot start OpenGL ({error}). Install Mesa: sudo apt-get install {MESA_PACKAGES}"
        ) from error
