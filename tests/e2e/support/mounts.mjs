// Commands that start the binary with a file system of its own, which no other process sees.
import { spawnSync } from 'node:child_process';
import { BINARY, temporaryFolder } from '../daemon.mjs';

const withTmpfs = (folder, size, setUp, program = BINARY) => [
  ...['unshare', '-rm', 'sh', '-c'],
  `mount -t tmpfs -o size=${size} tmpfs "$0" && (cd "$0" && ${setUp}) && exec "$@"`,
  ...[folder, program],
];

const [unshare, ...trial] = withTmpfs(temporaryFolder(), '1m', 'true', 'true');

/** For the options of a test that needs these. */
export const skip = spawnSync(unshare, trial).status !== 0 && 'no user may mount a tmpfs here';

export const onSmallDisk = (folder, size) => withTmpfs(folder, size, 'true');

/** The daemon reads these limits as a container's, though nothing enforces them. */
export const inContainer = (processors, bytes) =>
  withTmpfs(
    '/sys/fs/cgroup',
    '1m',
    `echo ${processors * 1e5} 100000 >cpu.max && echo ${bytes} >memory.max`,
  );
