"""Imports a GLB into an empty Blender, and writes what it then holds as JSON.

Usage: blender --background --python describe.py -- SCENE.glb OUT.json
"""
import json
import sys

import bpy
from mathutils import Vector

scene_path, out_path = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)

# With any other shading, Debian 12's importer uses numpy.bool, which its numpy lacks.
bpy.ops.import_scene.gltf(filepath=scene_path, import_shading="SMOOTH")


def describe_mesh(name):
    thing = bpy.data.objects[name]
    return {
        "vertices": [list(thing.matrix_world @ v.co) for v in thing.data.vertices],
        "edges": len(thing.data.edges),
        "faces": [list(face.vertices) for face in thing.data.polygons],
        "faces_up": all(face.normal.z > 0 for face in thing.data.polygons),
    }


def ground_colors():
    """The bytes of the material's texture under each vertex."""
    mesh = bpy.data.objects["ground"].data
    shader = mesh.materials[0].node_tree.nodes["Principled BSDF"]
    image = shader.inputs["Base Color"].links[0].from_node.image
    pixels, side = image.pixels[:], image.size[0]
    colors = [None] * len(mesh.vertices)
    for loop, corner in zip(mesh.loops, mesh.uv_layers[0].data):
        at = 4 * (int(corner.uv.y * side) * side + int(corner.uv.x * side))
        colors[loop.vertex_index] = [round(255 * c) for c in pixels[at : at + 3]]
    return colors


def describe_object(thing):
    return {
        "name": thing.name,
        "mesh": thing.data.name,
        "position": list(thing.matrix_world.translation),
        "x_axis": list(thing.matrix_world.to_3x3() @ Vector((1, 0, 0))),
    }


scene = {t.name: describe_mesh(t.name) for t in bpy.data.objects if t.data and not t.parent}
scene["colors"] = ground_colors()
scene["objects"] = [describe_object(t) for t in bpy.data.objects if t.parent]
with open(out_path, "w", encoding="utf-8") as out:
    json.dump(scene, out)
