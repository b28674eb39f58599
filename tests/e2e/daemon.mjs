// Runs the real binary for a test: as a daemon on a free loopback port, or as a command.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Postgresql } from './support/postgresql.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY = resolve(ROOT, process.env.TERRAIND ?? 'build/terraind');

const folders = [];
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that is removed when the tests end. */
export function temporaryFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'terraind-')));
  return folders.at(-1);
}

/** The environment without the developer's own settings. */
function environment(extra) {
  const kept = Object.entries(process.env).filter(([name]) => !name.startsWith('TERRAIND_'));
  return { ...Object.fromEntries(kept), ...extra };
}

/** With STORE=postgresql, each data folder stands for a database, which holds its saved worlds. */
export const ON_POSTGRESQL = process.env.STORE === 'postgresql';

/** The options of a test that is about the file worlds.db itself. */
export const ONLY_SQLITE = { skip: ON_POSTGRESQL && 'it is about worlds.db' };

const databases = new Map();
let server;

function databaseOf(args) {
  const data = args.includes('--data') && args[args.lastIndexOf('--data') + 1];
  if (!ON_POSTGRESQL || !data) return {};
  if (!databases.has(data)) databases.set(data, (server ??= new Postgresql()).createDatabase());
  return { TERRAIND_DATABASE: databases.get(data) };
}

export function run(args, { env, ...options } = {}) {
  env = environment({ ...databaseOf(args), ...env });
  const result = spawnSync(BINARY, args, { env, maxBuffer: 1 << 30, ...options });
  return { status: result.status, stdout: result.stdout, stderr: result.stderr.toString() };
}

/** Starts the binary or `command`, with standard error piped. It does not outlive the tests. */
export function launch(args, env, { command = [BINARY], cwd } = {}) {
  const [program, ...rest] = [...command, ...args];
  const stdio = ['ignore', 'ignore', 'pipe'];
  const child = spawn(program, rest, { env: environment({ ...databaseOf(args), ...env }), stdio, cwd });
  children.add(child);
  return child.on('close', () => children.delete(child));
}

export async function startDaemon({ args = [], env, data = temporaryFolder(), ...how } = {}) {
  const child = launch(['--listen', '127.0.0.1:0', '--data', data, ...args], env, how);
  const closed = once(child, 'close');

  let log = '';
  const url = await new Promise((listening, failed) => {
    child.stderr.on('data', (text) => {
      log += text;
      const match = /listening on (http:\S+)\n/.exec(log);
      if (match) listening(match[1]);
    });
    closed.then(() => failed(new Error(`terraind did not start: ${log}`)));
  });

  return {
    url,
    data,
    pid: child.pid,
    log: () => log,
    /** Resolves to the exit code. */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
