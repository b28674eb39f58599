// The footer: where the camera is, what has been loaded, and links to the tile underfoot.
import { getPoint, tileUrl } from '../stream/api.js';
import { pause, traffic } from '../stream/connection.js';
import { element, setText } from './page.js';

const BIOME_INTERVAL_MS = 400;

export class Readout {
  #biome = '';

  /** @param {import('../render/scene.js').Scene} scene @param {AbortSignal} signal Ends it. */
  constructor(scene, signal) {
    this.scene = scene;
    if (scene.world.biomes?.length) this.#followBiome(signal).catch(() => {});
    signal.addEventListener('abort', () => {
      for (const id of ['whereabouts', 'traffic']) setText(id, '');
    });
  }

  update() {
    const { pose, footing, loadedCount, missingCount } = this.scene;
    const [x, y, z] = pose.position.map(Math.round);
    const whereabouts = [
      `x ${x} y ${y} z ${z}`,
      footing.roofed ? 'under rock' : `${Math.round(footing.altitude)} m up`,
      this.#biome,
      missingCount && `loading ${missingCount}`,
    ];
    const loaded = [
      `${loadedCount} tiles`,
      `${(traffic.bytes / 1e6).toFixed(1)} MB`,
      `${Math.round(traffic.latencyMs)} ms`,
      `${Math.round((100 * traffic.cacheHits) / (traffic.replies || 1))}% cached`,
    ];
    setText('whereabouts', whereabouts.filter(Boolean).join(' · '));
    setText('traffic', ` · ${loaded.join(' · ')}`);
    this.#showDownloads();
  }

  #showDownloads() {
    const { world, pose } = this.scene;
    const side = world.tile_size * world.spacing;
    const [x, , z] = pose.position.map((metres) => Math.floor(metres / side));
    for (const link of element('downloads').querySelectorAll('a')) {
      const product = String(link.dataset.product);
      link.href = tileUrl(world, { lod: 0, x, z }, product);
      link.download = `${world.name.replace(':', '-')}_0_${x}_${z}_${product}`;
    }
  }

  /** Asks again whenever the camera has moved. @param {AbortSignal} signal */
  async #followBiome(signal) {
    for (let known = ''; ; await pause(BIOME_INTERVAL_MS, signal)) {
      const { position } = this.scene.pose;
      const place = `${Math.round(position[0])} ${Math.round(position[2])}`;
      if (place === known) continue;
      const point = await getPoint(this.scene.world, position, signal).catch(() => null);
      signal.throwIfAborted();
      known = point ? place : '';
      this.#biome = point?.biome?.replaceAll('_', ' ') ?? '';
      this.update();
    }
  }
}
