// The manual's examples, installed as a reader would: beside the packages that they import.
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, temporaryFolder } from '../daemon.mjs';

export function importExample(name) {
  const project = temporaryFolder();
  symlinkSync(join(ROOT, 'tests/node_modules'), join(project, 'node_modules'));
  copyFileSync(join(ROOT, 'docs/examples', name), join(project, name));
  return import(pathToFileURL(join(project, name)));
}
