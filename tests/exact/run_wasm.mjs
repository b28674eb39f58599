// Runs a WebAssembly program that takes arguments and prints. Usage: run_wasm.mjs PROGRAM ARGUMENT...
// Node's own WASI needs other flags in each version, and these few calls are all that it takes.
import { readFileSync, writeSync } from 'node:fs';

const [OK, NOT_IMPLEMENTED] = [0, 52];
const args = process.argv.slice(2).map((arg) => Buffer.from(`${arg}\0`));
const memory = () => Buffer.from(instance.exports.memory.buffer);

/** @type {Record<string, (...numbers: number[]) => number>} */
const calls = {
  args_sizes_get(countAt, sizeAt) {
    memory().writeUInt32LE(args.length, countAt);
    memory().writeUInt32LE(Buffer.concat(args).length, sizeAt);
    return OK;
  },
  args_get(pointerAt, textAt) {
    for (const arg of args) {
      pointerAt = memory().writeUInt32LE(textAt, pointerAt);
      textAt += arg.copy(memory(), textAt);
    }
    return OK;
  },
  fd_write(fd, parts, count, writtenAt) {
    let written = 0;
    for (let at = parts; at < parts + 8 * count; at += 8)
      written += writeSync(fd, memory(), memory().readUInt32LE(at), memory().readUInt32LE(at + 4));
    memory().writeUInt32LE(written, writtenAt);
    return OK;
  },
  proc_exit: (status) => process.exit(status),
};

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {
  wasi_snapshot_preview1: new Proxy(calls, { get: (_, name) => calls[name] ?? (() => NOT_IMPLEMENTED) }),
});
instance.exports._start();
