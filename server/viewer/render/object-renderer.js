// Draws objects as models nearby and as sprites beyond, and keeps the maps of their shade.
import { add, clamp, cross, direction, dot, normalize, scale, subtract } from '../math.js';
import { foliageTexture } from './foliage.js';
import { Texture, drawInto, withEnabled } from './gl.js';
import { ModelMesh } from './model-mesh.js';
import { OBJECT_FLOATS, OBJECT_LODS } from './objects.js';

/** @typedef {import('./gl.js').Uniforms} Uniforms */
/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {import('./view.js').View} View */
/** @typedef {{chunks: import('./glb.js').Glb[], version: string}} Rock What else casts shadows. */

const MODEL_METRES = 130;
const MAX_COPIES = 6;
const PICTURE_SIDE = 128;
const PICTURE_ELEVATIONS = [0, 30, 60];
const SHADOW_SIDE = 2048;
const SHADOW_HALF_METRES = 90;
/** The shadow map is drawn again when the eye is this far from its middle. */
const SHADOW_STRAY_METRES = 8;
const CANOPY_SIDE = 512;
/** A canopy map moves in steps of this share of its half width. */
const CANOPY_STEP = 1 / 16;

/**
 * A parallel projection of a cube.
 * @param {Vec3} toViewer @param {Vec3} middle @param {number} halfSize @param {number} halfDepth
 */
function boxProjection(toViewer, middle, halfSize, halfDepth) {
  const right = normalize(cross([0, 1, 0], toViewer));
  const rows = [
    scale(right, 1 / halfSize),
    scale(cross(toViewer, right), 1 / halfSize),
    scale(toViewer, -1 / halfDepth),
  ];
  const columns = [0, 1, 2].flatMap((axis) => [...rows.map((row) => row[axis]), 0]);
  return [...columns, ...rows.map((row) => -dot(row, middle)), 1];
}

/** @param {View} view @param {import('./objects.js').ObjectTile} tile */
const tileUniforms = (view, { texture, origin, fraction }) => ({
  uObjects: texture,
  uTileOrigin: subtract(origin, view.eye),
  uFraction: fraction,
});

export class ObjectRenderer {
  /** What each canopy map was last drawn from. @type {string[]} */
  #canopyInputs = [];
  #shadow = { middle: /** @type {Vec3} */ ([0, 0, 0]), version: '' };

  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./programs.js').Programs} programs
   * @param {import('./objects.js').Objects} objects
   */
  constructor(gl, programs, objects) {
    this.gl = gl;
    this.programs = programs;
    this.objects = objects;
    this.meshes = objects.models.map((model) => new ModelMesh(gl, model));
    const wrap = gl.CLAMP_TO_EDGE;
    const pictures = [PICTURE_ELEVATIONS.length * PICTURE_SIDE, PICTURE_SIDE, this.meshes.length];
    this.textures = {
      uFoliage: foliageTexture(gl),
      uPictures: new Texture(gl, gl.SRGB8_ALPHA8, pictures, { wrap, mipmaps: true }),
      uCanopy: new Texture(gl, gl.R8, [CANOPY_SIDE, CANOPY_SIDE, OBJECT_LODS], { wrap }),
      uShadowMap: new Texture(gl, gl.DEPTH_COMPONENT16, [SHADOW_SIDE, SHADOW_SIDE], { wrap }),
    };
    this.textures.uShadowMap.bind();
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.#takePictures();
  }

  /**
   * Redraws the maps that are out of date, and returns the uniforms of shade.glsl.
   * @param {View} view @param {Uniforms} uniforms @param {Rock} rock
   */
  updateShade(view, uniforms, rock) {
    const lods = Array.from({ length: OBJECT_LODS }, (_, lod) => lod);
    return {
      ...this.textures,
      uShadowProjection: this.#updateShadowMap(view, /** @type {Vec3} */ (uniforms.uSun), rock),
      uCanopyLods: lods.flatMap((lod) => this.#updateCanopy(view, uniforms, lod)),
    };
  }

  /** @param {View} view @param {Uniforms} uniforms */
  draw(view, uniforms) {
    const { gl, programs } = this;
    const { stream, world } = this.objects;
    programs.model.use(uniforms);
    this.#drawModels(view.eye, MODEL_METRES, view);

    programs.sprite.use(uniforms);
    let drawnTo = 0;
    stream.coverage.forEach((coverage, lod) => {
      if (coverage <= drawnTo) return;
      // Only lod 0 has models, and a coarser one may have to stand in for it.
      programs.sprite.set({ uBand: [drawnTo, coverage], uModelMetres: lod ? 0 : MODEL_METRES });
      for (const tile of stream.loaded(lod)) {
        const { data } = tile;
        const nearest = stream.distanceTo(tile);
        const farthest = Math.max(nearest + world.tile_size * 2 ** lod, Number(uniforms.uAltitude));
        if (!data.count || nearest > coverage || 1.4 * farthest < drawnTo) continue;
        if (!view.sees(data.min, data.max)) continue;
        const uCopies = clamp(Math.round(1 / data.fraction), 1, MAX_COPIES);
        programs.sprite.set({ ...tileUniforms(view, data), uCopies });
        gl.drawArraysInstanced(gl.TRIANGLES, 0, 6 * data.count, uCopies);
      }
      drawnTo = coverage;
    });
  }

  dispose() {
    for (const part of [...this.meshes, ...Object.values(this.textures)]) part.dispose();
  }

  /** Draws each model from a few heights, for its sprite. */
  #takePictures() {
    const { gl } = this;
    const { uPictures, uFoliage } = this.textures;
    const depth = new Texture(gl, gl.DEPTH_COMPONENT16, [uPictures.width, uPictures.height]);
    this.programs.silhouette.use({ uFoliage });
    gl.enable(gl.DEPTH_TEST);
    this.objects.models.forEach(({ middle, halfSize }, layer) => {
      drawInto(gl, { color: uPictures, layer, depth }, () => {
        PICTURE_ELEVATIONS.forEach((elevation, index) => {
          const toViewer = direction(180, elevation);
          const uProjection = boxProjection(toViewer, [0, middle, 0], halfSize, 2 * halfSize);
          this.programs.silhouette.set({ uProjection });
          gl.viewport(index * PICTURE_SIDE, 0, PICTURE_SIDE, PICTURE_SIDE);
          this.meshes[layer].draw([0, 0, 0, 1, 0]);
        });
      });
    });
    gl.disable(gl.DEPTH_TEST);
    depth.dispose();
    uPictures.buildMipmaps();
  }

  /**
   * Draws the objects near a point, placed relative to it, with the current program.
   * @param {Vec3} middle @param {number} metres @param {View} [view] Leaves out what it cannot see.
   */
  #drawModels(middle, metres, view) {
    const { stream, world, models } = this.objects;
    /** @type {number[][]} */
    const places = models.map(() => []);
    for (const tile of stream.loaded(0)) {
      if (stream.distanceTo(tile) * world.spacing > metres) continue;
      const { origin, packed, count } = tile.data;
      const [dx, dy, dz] = subtract(origin, middle);
      for (let at = 0; at < count * OBJECT_FLOATS; at += OBJECT_FLOATS) {
        const [x, y, z] = [packed[at] + dx, packed[at + 1] + dy, packed[at + 2] + dz];
        if (x * x + y * y + z * z > metres * metres) continue;
        const [radius, yaw, model] = packed.subarray(at + 3, at + 6);
        const size = models[model].halfSize * radius;
        const min = add(middle, [x - size, y - size, z - size]);
        if (view && !view.sees(min, add(min, [2 * size, 3 * size, 2 * size]))) continue;
        places[model].push(x, y, z, radius, yaw);
      }
    }
    this.meshes.forEach((mesh, model) => mesh.draw(places[model]));
  }

  /** Returns its projection from the eye. @param {View} view @param {Vec3} sun @param {Rock} rock */
  #updateShadowMap(view, sun, rock) {
    const { gl, programs } = this;
    const version = `${this.objects.stream.lodVersions[0]} ${rock.version} ${sun}`;
    /** @param {Vec3} middle */
    const project = (middle) => boxProjection(sun, middle, SHADOW_HALF_METRES, 2 * MODEL_METRES);
    const strayed = Math.hypot(...subtract(this.#shadow.middle, view.eye)) > SHADOW_STRAY_METRES;
    if (strayed || version !== this.#shadow.version) {
      // Moving by whole texels keeps the shadows' edges from crawling.
      const texel = (2 * SHADOW_HALF_METRES) / SHADOW_SIDE;
      const right = normalize(cross([0, 1, 0], sun));
      const middle = [right, cross(sun, right)].reduce(
        (point, axis) => subtract(point, scale(axis, dot(point, axis) % texel)), view.eye);
      this.#shadow = { middle, version };
      const { uFoliage, uShadowMap } = this.textures;
      const uProjection = project([0, 0, 0]);
      drawInto(gl, { depth: uShadowMap }, () => withEnabled(gl, [gl.DEPTH_TEST], () => {
        programs.silhouette.use({ uFoliage, uProjection });
        this.#drawModels(middle, MODEL_METRES);
        // Only faces that are turned from the sun cast, so lit ground cannot shade itself.
        programs.caster.use({ uProjection });
        gl.cullFace(gl.FRONT);
        withEnabled(gl, [gl.CULL_FACE], () => {
          for (const chunk of rock.chunks) chunk.draw(programs.caster, middle);
        });
        gl.cullFace(gl.BACK);
      }));
    }
    return project(subtract(this.#shadow.middle, view.eye));
  }

  /** Returns the map's row of uCanopyLods. @param {View} view @param {Uniforms} uniforms */
  #updateCanopy(view, uniforms, /** @type {number} */ lod) {
    const { gl, programs } = this;
    const { stream } = this.objects;
    if (lod >= stream.slots.length) return [0, 0, 1, 0];
    const half = stream.reach * 2 ** lod;
    const step = half * CANOPY_STEP;
    const middle = view.eyeSample.map((at) => Math.round(at / step) * step);
    const place = [middle[0] - view.origin[0], middle[1] - view.origin[1], half];
    const inputs = `${middle} ${stream.lodVersions[lod]}`;
    if (this.#canopyInputs[lod] !== inputs) {
      this.#canopyInputs[lod] = inputs;
      programs.canopy.use({ ...uniforms, uMap: [...place, CANOPY_SIDE] });
      gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_COLOR);
      drawInto(gl, { color: this.textures.uCanopy, layer: lod }, () =>
        withEnabled(gl, [gl.BLEND], () => {
          for (const { data } of stream.loaded(lod)) {
            programs.canopy.set(tileUniforms(view, data));
            gl.drawArrays(gl.POINTS, 0, data.count);
          }
        }));
    }
    return [...place, Math.min(stream.coverage[lod], half - step)];
  }
}
