// A PostgreSQL server of the tests' own, on loopback. It does not outlive them.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, openSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const PASSWORD = 'not-for-the-log';
const VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65534; // PostgreSQL refuses to run as root.
const AS_OWNER = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

const program = (name) => join(VERSIONS, `${Math.max(...readdirSync(VERSIONS))}`, 'bin', name);
const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** One below those that the kernel hands out, so that no client takes it while the server is down. */
export const randomPort = () => 10000 + Math.floor(Math.random() * 20000);

export class Postgresql {
  #folder = mkdtempSync(join(tmpdir(), 'terraind-postgresql-'));
  #log = openSync(join(this.#folder, 'log'), 'a');
  #child;
  #databases = 0;

  /** A killed process loses nothing that it has written, so only a benchmark needs `fsync`. */
  constructor({ fsync = false } = {}) {
    const [folder, password] = [this.#folder, join(this.#folder, 'password')];
    writeFileSync(password, PASSWORD);
    if (AS_OWNER.uid) chownSync(folder, NOBODY, NOBODY);
    const flags = ['-U', 'terraind', '-A', 'password', '-E', 'UTF8', '--no-locale', '--no-sync'];
    execFileSync(program('initdb'), [...flags, '--pwfile', password, 'data'], { cwd: folder, ...AS_OWNER });
    this.settings = { fsync, listen_addresses: '127.0.0.1', unix_socket_directories: '', max_connections: 200 };
    process.on('exit', () => this.remove());

    for (let tries = 0; !this.#start((this.port = randomPort())); tries++)
      if (tries === 5) throw new Error('PostgreSQL did not start');
  }

  #start(port) {
    const settings = Object.entries({ ...this.settings, port }).map(([name, value]) => `--${name}=${value}`);
    this.#child = spawn(program('postgres'), ['-D', 'data', ...settings], {
      cwd: this.#folder,
      stdio: ['ignore', 'ignore', this.#log],
      ...AS_OWNER,
    });
    this.#child.unref();
    const hasEnded = () => /\) Z /.test(readFileSync(`/proc/${this.#child.pid}/stat`, 'utf8'));
    for (; !hasEnded(); pause(10))
      if (this.#isReady()) return true;
    return false;
  }

  #isReady() {
    try {
      const state = readFileSync(join(this.#folder, 'data/postmaster.pid'), 'utf8');
      return parseInt(state) === this.#child.pid && /^ready/m.test(state);
    } catch {
      return false; // It has yet to write the file.
    }
  }

  /** The server and its children, each of which is a process group of its own. */
  get pids() {
    const { pid } = this.#child;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8');
    return [pid, ...children.split(' ').filter(Boolean).map(Number)];
  }

  signal(name) {
    process.kill(this.#child.pid, 'SIGSTOP'); // So that it starts no other meanwhile.
    for (const pid of this.pids.reverse()) process.kill(pid, name); // None is reaped meanwhile.
  }

  async kill() {
    this.#child.ref();
    const closed = once(this.#child, 'close');
    this.signal('SIGKILL');
    await closed;
  }

  /** It refuses while any process of the killed one is left. */
  restart() {
    for (let tries = 0; !this.#start(this.port); pause(20))
      if (++tries === 500) throw new Error('PostgreSQL did not start again');
  }

  /** An immediate shutdown, which unlike a kill leaves no shared memory behind. */
  remove() {
    if (this.#child.exitCode === null && this.#child.signalCode === null) {
      this.signal('SIGCONT');
      spawnSync(program('pg_ctl'), ['stop', '-D', 'data', '-m', 'immediate'], { cwd: this.#folder, ...AS_OWNER });
    }
    rmSync(this.#folder, { recursive: true, force: true });
  }

  urlOf = (name) => `postgresql://terraind:${PASSWORD}@127.0.0.1:${this.port}/${name}`;

  /** Gives the rows as text. */
  sql = (url, text) => `${execFileSync(program('psql'), ['-XAtq', url, '-c', text])}`.trim();

  /** Keeps a statement's locks, until the function that it resolves to is called. */
  async hold(url, statement) {
    const client = spawn(program('psql'), ['-XAtq', url], { stdio: ['pipe', 'pipe', 'inherit'] });
    client.stdin.write(`BEGIN; ${statement};\n`);
    await once(client.stdout, 'data');
    return () => once(client.stdin.end() && client, 'close');
  }

  /** How many statements match, of those that `use` runs through the URL that it is given. */
  async countingStatements(url, pattern, use) {
    const lines = () => readFileSync(join(this.#folder, 'log'), 'utf8').split('\n');
    const before = lines().length - 1;
    await use(`${url}?options=-clog_statement%3Dall`);
    return lines().slice(before).filter((line) => pattern.test(line)).length;
  }

  /** Gives the URL of a new, empty database. */
  createDatabase() {
    const name = `d${this.#databases++}`;
    this.sql(this.urlOf('postgres'), `CREATE DATABASE ${name} STRATEGY FILE_COPY`);
    return this.urlOf(name);
  }
}
