// A daemon's ground in a Rapier world, from a URL. It fetches the colliders, and each update asks
// what has changed, so nothing runs in between. ../game-servers.md has the other ways.
import RAPIER from '@dimforge/rapier3d-compat';
import { open } from 'terraind';
import { Ground as Colliders } from 'terraind/rapier';

export class Ground extends Colliders {
  /** `options` are those of the package's Ground, such as `origin` and `error`. */
  static async open(physics, worldUrl, options) {
    const world = await open(worldUrl, { generate: false, follow: false, retrySeconds: 0 });
    return Object.assign(new Ground(RAPIER, physics, world, options), { world });
  }

  /** Takes the positions of players and of loose objects. */
  async update(players, objects) {
    await this.world.sync();
    await super.update(players, objects);
  }
}
