// What the viewer's shaders make, on a canvas whose clock the test controls.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { shareChanged } from './chromium.mjs';
import { paintSky, shareOfSky, useViewer } from './viewing.mjs';

const SIDE = 96;
const RECIPES = {
  rough: {
    tile_size: 64,
    sea_level: -500,
    layers: [{ type: 'noise', wavelength: 160, amplitude: 40, octaves: 6 }],
    overhangs: { slope: 35, depth: 3, size: 20 },
  },
  gentle: { tile_size: 64, sea_level: -500, layers: [{ type: 'noise', wavelength: 300, amplitude: 2, octaves: 1 }] },
};

/** Runs in the page. `load` gives a scene that has all it needs, and `picture` draws one. */
async function setStage(side) {
  const { loadPrograms } = await import('./viewer/render/programs.js');
  const { Scene } = await import('./viewer/render/scene.js');
  const gl = new OffscreenCanvas(side, side).getContext('webgl2');
  const programs = await loadPrograms(gl);
  const read = (width) => {
    const pixels = new Uint8Array(4 * width * width);
    gl.readPixels(0, 0, width, width, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return [...pixels];
  };
  globalThis.stage = {
    async load(name, position, { seconds = Infinity, ground = 'clipmap' } = {}) {
      const world = await (await fetch(`v1/worlds/${name}`)).json();
      const start = { pose: { position, heading: 0, pitch: -90 }, aboveGround: true, sun: [0, 60] };
      const scene = new Scene(gl, programs, world, start, { detail: 'low', distance: 0.15, ground });
      for (let quiet = 0; quiet < 3; quiet = scene.missingCount ? 0 : quiet + 1) {
        scene.update(seconds);
        if (scene.error) throw scene.error;
        await new Promise((resume) => setTimeout(resume, 5));
      }
      return scene;
    },
    picture(scene, seconds = 0) {
      scene.draw(seconds);
      return read(side);
    },
    texels(texture, width) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture.handle, 0, 0);
      const pixels = read(width);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      return pixels;
    },
  };
}

/** How far east and south the moving parts of three pictures go from each to the next, in pixels. */
function motionOf([first, second, third]) {
  const red = (pixels, x, y) => pixels[4 * (y * SIDE + x)];
  let best = { score: -Infinity };
  for (let east = -12; east <= 12; east++) {
    for (let north = -12; north <= 12; north++) {
      let score = 0;
      for (let y = 16; y < SIDE - 16; y++) {
        for (let x = 16; x < SIDE - 16; x++) {
          score += (red(second, x, y) - red(first, x, y)) *
            (red(third, x + east, y + north) - red(second, x + east, y + north));
        }
      }
      if (score > best.score) best = { score, east, south: -north };
    }
  }
  return best;
}

describe('the viewer', () => {
  const { open, get } = useViewer({ recipes: RECIPES });

  test('draws', async (suite) => {
    const { page, errors } = await open(suite, 'world=nowhere:1', paintSky);
    await page.evaluate(setStage, SIDE);

    await suite.test('rivers that flow the way of rivers.json', async () => {
      for (const [world, tile] of [['earth:42', '2/-25/4'], ['alpine:42', '2/-8/4']]) {
        const { origin, rivers } = await (await get(`worlds/${world}/tiles/${tile}/rivers.json`)).json();
        const { points } = rivers.reduce((a, b) => (b.points[0][3] > a.points[0][3] ? b : a));
        for (const share of [0.2, 0.7]) {
          const [[x, , z], [nextX, , nextZ]] = points.slice(Math.floor(share * points.length));
          const { east, south } = motionOf(await page.evaluate(async ([name, position]) => {
            const scene = await globalThis.stage.load(name, position);
            return [0.9, 1.25, 1.6].map((seconds) => globalThis.stage.picture(scene, seconds));
          }, [world, [origin[0] + x, 7, origin[2] + z]]));
          const along = (east * (nextX - x) + south * (nextZ - z)) / Math.hypot(nextX - x, nextZ - z);
          assert.ok(along > 1 && along > 0.85 * Math.hypot(east, south), `${east}, ${south} in ${world}`);
        }
      }
    });

    await suite.test('with the normals of normal.png, up to the edges of tiles', async () => {
      for (const [world, maxMean] of [['rough:1', 0.7], ['gentle:1', 0.35]]) {
        const [derived, served] = await page.evaluate(async (name) => {
          const { terrain } = await globalThis.stage.load(name, [32, 2, 32]);
          const file = await (await fetch(`v1/worlds/${name}/tiles/0/0/0/normal.png`)).blob();
          const context = new OffscreenCanvas(64, 64).getContext('2d');
          context.drawImage(await createImageBitmap(file), 0, 0);
          return [globalThis.stage.texels(terrain.textures.uNormals, 64), [...context.getImageData(0, 0, 64, 64).data]];
        }, world);
        const misses = derived.map((byte, at) => Math.abs(byte - served[at])).filter((_, at) => at % 2 === 0);
        const mean = misses.reduce((sum, miss) => sum + miss) / misses.length;
        assert.ok(Math.max(...misses) <= 4 && mean < maxMean, `${world}: ${mean} levels on average`);
      }
    });

    await suite.test('meshes that fade in a share of the pixels at a time, with no gap', async () => {
      for (const ground of ['clipmap', 'smooth']) {
        const [before, half, after] = await page.evaluate(async (options) => {
          const scene = await globalThis.stage.load('rough:1', [300, 30, -170], options);
          const trees = [scene.volume.tree, scene.meshTiles?.tree];
          // Lod 0 goes, and comes back.
          return [[1, Infinity], [0, 0.25], [0, Infinity]].map(([finestLod, seconds]) => {
            for (const tree of trees) tree?.update([300, -170], finestLod, seconds);
            return globalThis.stage.picture(scene);
          });
        }, { ground });
        const whole = shareChanged(before, after);
        const parts = [shareChanged(before, half), shareChanged(half, after)];
        assert.ok(whole > 0.002 && parts.every((part) => part > 0.3 * whole && part < 0.7 * whole), `${parts} of ${whole}`);
        assert.deepEqual([before, half, after].map(shareOfSky), [0, 0, 0], ground);
      }
    });
    assert.deepEqual(errors.filter((error) => !error.includes('404')), []);
  });
});
