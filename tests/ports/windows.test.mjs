// The DLL of `make windows`, under wine.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { BINARY, temporaryFolder } from '../e2e/daemon.mjs';
import { output } from '../packaging/installed.mjs';
import { FUNCTIONS, assertSameAsDaemon, hostGet } from '../packaging/library.mjs';

const [DLL, IMPORTS] = ['dll', 'lib'].map((end) => join(dirname(BINARY), `windows/terraind.${end}`));
const mingw = (tool, ...args) => output(`x86_64-w64-mingw32-${tool}`, ...args);

test("it exports the header's functions, and needs only Windows's own DLLs", () => {
  const headers = mingw('objdump', '--private-headers', DLL);
  assert.deepEqual(headers.match(/(?<=^\t\[ *\d+\] )\w+$/gm), FUNCTIONS);
  assert.deepEqual(headers.match(/(?<=DLL Name: ).*/g).sort(), ['KERNEL32.dll', 'msvcrt.dll']);
});

test('it has wide vectors, and no move that needs them aligned', () => {
  const code = mingw('objdump', '--disassemble', '--no-show-raw-insn', DLL);
  assert.ok(/vmovups .*%ymm/.test(code));
  assert.equal(code.match(/vmov(ap|dqa).*%[yz]mm.*/)?.[0], undefined);
});

test("it gives the daemon's bytes in any locale and with any arithmetic", () => {
  const folder = temporaryFolder();
  const host = join(folder, 'host.exe');
  copyFileSync(DLL, join(folder, 'terraind.dll'));
  const flags = ['-Icore', '-DTERRAIND_DLL', '-static', '-pthread'];
  mingw('gcc', ...flags, 'tests/packaging/host.c', IMPORTS, '-o', host);
  assertSameAsDaemon(hostGet(['wine', host, 'Turkish']));
});
