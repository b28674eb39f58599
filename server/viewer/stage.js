// A scene, and the parts of the page that belong to it. They all end together.
import { isSaved } from './stream/api.js';
import { Editor } from './ui/editor.js';
import { Finder } from './ui/finder.js';
import { showOptions } from './ui/options.js';
import { Overview } from './ui/overview.js';
import { setText } from './ui/page.js';
import { Readout } from './ui/readout.js';

export class Stage {
  #ending = new AbortController();

  /**
   * @param {import('./render/scene.js').Scene} scene
   * @param {import('./stream/history.js').History} history
   */
  constructor(scene, history) {
    const { signal } = this.#ending;
    this.scene = scene;
    this.readout = new Readout(scene, signal);
    this.overview = new Overview(scene, signal);
    this.finder = new Finder(scene, this.overview, signal);
    this.editor = isSaved(scene.world) ? new Editor(scene, history, signal) : null;
    showOptions(scene);
    setText('edit', this.editor ? 'Edit' : 'Save and edit');
    document.body.classList.add('has-world');
  }

  /** @param {import('./stream/api.js').Change} change */
  refresh(change) {
    for (const part of [this.scene, this.overview, this.editor]) part?.refresh(change);
  }

  dispose() {
    this.#ending.abort();
    this.scene.dispose();
    document.body.classList.remove('has-world');
  }
}
