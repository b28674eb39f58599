// Elevation files as GDAL writes them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from './daemon.mjs';
import { save } from './support/fixtures.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { AUTHORIZED, heightAt, makeWorld, serveSaved, worldPath } from './support/saved.mjs';
import { assertNear, readTile, tilePath } from './support/tiles.mjs';

/** @typedef {(i: number, j: number) => number} Ground */

const SIDE = 33;
const UTM = { srs: 'EPSG:32632', transform: [4e5, 30, 0, 5e6, 0, -30] };

/** @type {Ground} */
const peaks = (i, j) => 2000 + 1800 * Math.sin(i / 5) * Math.cos(j / 7) + 0.001 * i;
/** @type {Ground} */
const whole = (i, j) => Math.round(peaks(i, j));
/** @type {Ground} */
const ramp = (i, j) => 20 + 2 * i + 4 * j;
/** @type {(value: number) => Ground} */
const holed = (value) => (i, j) => (Math.hypot(i - 14, j - 18) < 9 ? value : ramp(i, j));

/** @param {Ground} ground */
const samplesOf = (ground, width = SIDE, height = SIDE) =>
  Array.from({ length: width * height }, (_, n) => ground(n % width, Math.floor(n / width)));

/** @param {Float32Array | Uint16Array | Int16Array} values */
const bytesOf = (values) => Buffer.from(values.buffer);

/** A daemon, with ways to write images for it and to read them back as worlds. */
async function workshop(t) {
  const daemon = await serveSaved(t, { recipes: {} });
  const cwd = daemon.recipes;
  const env = { ...process.env, GDAL_PAM_ENABLED: 'NO' };

  /** @param {string} line A GDAL command. */
  function gdal(line) {
    const [program, ...args] = line.split(/ +/).filter(Boolean);
    execFileSync(program, args, { cwd, env, stdio: 'pipe' });
  }

  /** Has GDAL write bands, each a Ground, with gdal_translate's options. Returns the file's name. */
  function write(file, bands, options = '', { srs = '', transform = null, unit = '' } = {}) {
    const described = [bands].flat().map((ground, n) => {
      save(cwd, `band${n}`, bytesOf(new Float32Array(samplesOf(ground))));
      return `<VRTRasterBand dataType="Float32" band="${n + 1}" subClass="VRTRawRasterBand">
        <SourceFilename relativeToVRT="1">band${n}</SourceFilename><UnitType>${unit}</UnitType>
        </VRTRasterBand>`;
    });
    const place = transform ? `<SRS>${srs}</SRS><GeoTransform>${transform}</GeoTransform>` : '';
    const size = `rasterXSize="${SIDE}" rasterYSize="${SIDE}"`;
    save(cwd, 'in.vrt', `<VRTDataset ${size}>${place}${described.join('')}</VRTDataset>`);
    gdal(`gdal_translate ${options} in.vrt ${file}`);
    return file;
  }

  /** Makes the world own:1 of one image layer. */
  function use(image, keys = {}, spacing = 1) {
    save(cwd, 'own.json', { tile_size: 32, spacing, layers: [{ type: 'image', image, ...keys }] });
  }

  async function assertGround(ground, tolerance = 0) {
    const { values } = await readTile(daemon, 'own:1', [0, 0, 0], 'height.f32');
    samplesOf(ground).forEach((height, n) => assertNear(values[n], Math.fround(height), tolerance));
  }

  /** Of a world that is `ramp`, to a few parts in ten thousand. */
  async function assertPixelSize(east, south) {
    const at = (i, j) => heightAt(daemon, 'own:1', i * east, j * south);
    const rises = [(await at(28, 4)) - (await at(4, 4)), (await at(4, 28)) - (await at(4, 4))];
    assertNear([rises[0] / 48, rises[1] / 96], [1, 1], 3e-4);
  }

  const assertRefused = async (message) =>
    assertProblem(await request(daemon, '/v1/worlds/own:1'), 422, message);

  return { daemon, cwd, gdal, write, use, assertGround, assertPixelSize, assertRefused };
}

test('a GeoTIFF of any layout has its true heights, to the bit, with no other key', async (t) => {
  const { write, use, assertGround } = await workshop(t);
  const tiles = '-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16';
  for (const [ground, options] of [
    [peaks, ''],
    [peaks, `${tiles} -co COMPRESS=DEFLATE -co PREDICTOR=3`],
    [peaks, '-co BLOCKYSIZE=5 -co COMPRESS=ZSTD -co BIGTIFF=YES'],
    [peaks, '-ot Float64 -co ENDIANNESS=BIG -co BIGTIFF=YES -co COMPRESS=PACKBITS'],
    [peaks, '-of COG -co COMPRESS=LERC'],
    [(i, j) => whole(i, j) - 3000, '-ot Int16 -co ENDIANNESS=BIG -co COMPRESS=LZW -co PREDICTOR=2'],
    [whole, `-ot UInt16 ${tiles}`],
    [whole, '-ot UInt16 -co NBITS=12'],
    [whole, '-ot Int32'],
    [whole, '-ot UInt32'],
    [ramp, '-ot Byte'],
  ]) {
    use(write('dem.tif', ground, options, UTM), {}, 30);
    await assertGround(ground);
  }
});

test("a GeoTIFF's scale, offset and unit of height are applied", async (t) => {
  const { write, use, assertGround } = await workshop(t);
  const newYork = { ...UTM, srs: 'EPSG:2263+6360' };
  for (const [options, about, scale, offset] of [
    ['-ot UInt16 -a_scale 0.1 -a_offset -50', {}, 0.1, -50],
    ['', { ...UTM, unit: 'ft' }, 0.3048, 0],
    ['', { ...UTM, srs: 'EPSG:32632+8228' }, 0.3048, 0],
    ['', newYork, 1200 / 3937, 0],
    ['-co PROFILE=GeoTIFF', newYork, 1200 / 3937, 0],
    ['', { ...UTM, srs: 'EPSG:2263+5703' }, 1, 0],
  ]) {
    use(write('dem.tif', whole, options, about), { pixel_size: 1 });
    await assertGround((i, j) => whole(i, j) * scale + offset, 2e-4);
  }
});

test("a GeoTIFF's pixels have their size on the ground", async (t) => {
  const { write, use, assertPixelSize } = await workshop(t);
  const second = 1 / 3600;
  for (const [srs, transform, east, south, ground = ramp] of [
    ['EPSG:32632', [4e5, 10, 0, 5e6, 0, -25], 10, 25],
    ['EPSG:32632', [4e5, 8, 6, 5e6, 6, -8], 10, 10],
    ['EPSG:2263', [1e6, 100, 0, 2e5, 0, -100], 30.48, 30.48],
    ['EPSG:2263+5703', [1e6, 100, 0, 2e5, 0, -100], 30.48, 30.48],
    ['EPSG:32632+8228', [4e5, 10, 0, 5e6, 0, -10], 10, 10, (i, j) => ramp(i, j) / 0.3048],
    // A degree is 55,800 by 111,412 m at 60°, and 111,320 by 110,574 m at the equator.
    ['EPSG:4326', [7, second, 0, -60, 0, -second], 55800 * second, 111412 * second],
    ['EPSG:4326+3855', [7, second, 0, 0, 0, -second], 111320 * second, 110574 * second],
    ['EPSG:3857', [0, 40, 0, 8399738, 0, -40], 20, 20],
  ]) {
    // GDAL writes a system with a vertical part as GeoTIFF 1.1, which has no keys for units.
    for (const options of ['', '-co GEOTIFF_VERSION=1.0']) {
      use(write('dem.tif', ground, options, { srs, transform }));
      await assertPixelSize(east, south);
    }
  }
  use('dem.tif', { pixel_size: 1 });
  await assertPixelSize(1, 1);
});

test('a GeoTIFF whose rows run north, or columns west, is turned north up', async (t) => {
  const { write, use, assertGround } = await workshop(t);
  for (const [transform, stored] of [
    [[4e5, 30, 0, 5e6, 0, 30], (i, j) => peaks(i, SIDE - 1 - j)],
    [[4e5, -30, 0, 5e6, 0, -30], (i, j) => peaks(SIDE - 1 - i, j)],
  ]) {
    use(write('dem.tif', stored, '', { ...UTM, transform }), {}, 30);
    await assertGround(peaks);
  }
});

test('voids are filled from around them, however a file marks them', async (t) => {
  const { write, use, assertGround, assertRefused } = await workshop(t);
  const opacity = (i, j) => (holed(0)(i, j) ? 255 : 0);
  const sparse = '-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 -co SPARSE_OK=YES';
  for (const [bands, options] of [
    [holed(-9999), '-a_nodata -9999'],
    [holed(-9999.9), '-a_nodata -9999.9'],
    [holed(-3.4028234663852886e38), '-a_nodata -3.4028234663852886e38'],
    [holed(NaN), ''],
    [holed(-32768), '-ot Int16'],
    [holed(65535), '-ot UInt16 -a_nodata 65535'],
    [[holed(0), opacity], '-co ALPHA=YES -co INTERLEAVE=BAND'],
    [[holed(0), opacity], '-b 1 -mask 2 --config GDAL_TIFF_INTERNAL_MASK YES'],
    [(i, j) => (i >> 4 === 1 && j >> 4 === 1 ? -1 : ramp(i, j)), `-a_nodata -1 ${sparse}`],
  ]) {
    use(write('dem.tif', bands, options, UTM), {}, 30);
    await assertGround(ramp, 0.02);
  }
  use(write('dem.tif', holed(-99), '-a_nodata -99', UTM), { voids: 'keep' }, 30);
  await assertGround(holed(-99));
  use(write('dem.tif', () => NaN));
  await assertRefused(/every pixel of the TIFF is transparent or no data/);
});

test('an .hgt file has its heights, and the pixel size that its name implies', async (t) => {
  const { cwd, gdal, write, use, assertGround, assertPixelSize, assertRefused } = await workshop(t);
  const step = 1 / 1200;
  const transform = [7 - step / 2, step, 0, 60 + step / 2, 0, -step];
  write('dem.tif', holed(-32768), '-ot Int16 -a_nodata -32768', { srs: 'EPSG:4326', transform });
  gdal('gdal_translate -of SRTMHGT -srcwin 0 0 1201 1201 dem.tif N59E007.hgt');

  use('N59E007.hgt');
  await assertPixelSize(56639 * step, 111404 * step);
  use(save(cwd, 'tile.HGT', readFileSync(join(cwd, 'N59E007.hgt'))));
  await assertRefused(/a name such as N46E007.hgt: give pixel_size/);
  use('tile.HGT', { pixel_size: 1 });
  await assertGround(ramp, 0.02);
});

test('files with no header are square, unless they are given a width', async (t) => {
  const { cwd, use, assertGround, assertRefused } = await workshop(t);
  use(save(cwd, 'a.f32', bytesOf(new Float32Array(samplesOf(peaks)))));
  await assertGround(peaks);
  use(save(cwd, 'a.r16', bytesOf(new Uint16Array(samplesOf(whole)))), { max: 655.35 });
  await assertGround((i, j) => whole(i, j) / 100, 1e-4);

  use(save(cwd, 'wide.RAW', bytesOf(new Uint16Array(samplesOf(whole, 40)))));
  await assertRefused(/2640 bytes are not a square of 16-bit heights.*"width"/);
  use('wide.RAW', { width: 40, encoding: 'metres' });
  await assertGround(whole);
});

test('a grey picture spans min to max, or is in metres if its recipe says so', async (t) => {
  const { write, use, assertGround } = await workshop(t);
  for (const file of ['a.png', 'a.tif']) {
    use(write(file, whole, '-ot UInt16'));
    await assertGround((i, j) => (whole(i, j) * 100) / 65535, 1e-5);
    use(file, { max: 65535 });
    await assertGround(whole, 1e-3);
    use(file, { encoding: 'metres' });
    await assertGround(whole);
  }
  use(write('a.png', ramp, '-ot Byte'), { encoding: 'metres' });
  await assertGround(ramp);
  for (const [file, bands, options] of [
    ['a.jpg', ramp, '-co QUALITY=95'],
    ['a.jpg', [ramp, ramp, ramp], '-co QUALITY=95 -co PROGRESSIVE=ON'],
    ['a.tif', [ramp, ramp, ramp], '-co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR -co JPEG_QUALITY=95'],
    ['a.tif', [ramp, ramp, ramp], '-co INTERLEAVE=BAND'],
  ]) {
    use(write(file, bands, `-ot Byte ${options}`), { max: 255 });
    await assertGround(ramp, 2);
  }
});

test('floats span min to max if they are shares, or if the recipe insists', async (t) => {
  const { write, use, assertGround, assertRefused } = await workshop(t);
  use(
    write('a.tif', (i, j) => peaks(i, j) / 4096),
    { max: 4096 },
  );
  await assertGround(peaks, 1e-3);
  use(write('a.tif', ramp), { max: 50 });
  await assertRefused(/in metres, from 20 to 212, so max does nothing.*"range"/);
  use('a.tif', { encoding: 'range', min: 0, max: 96 });
  await assertGround((i, j) => (ramp(i, j) - 20) / 2, 1e-4);
});

test('an island in metres slopes to min', async (t) => {
  const { daemon, write, use, assertGround } = await workshop(t);
  use(write('a.tif', peaks), { edge: 'island', min: -300 });
  await assertGround(peaks);
  assert.equal(await heightAt(daemon, 'own:1', 500, 0), -300);
});

test('a coloured picture is refused until its recipe says how to read it', async (t) => {
  const { write, use, assertGround, assertRefused } = await workshop(t);
  const choices = /not grey.*"terrarium".*"terrain-rgb".*"range".*"channel"/;
  for (const [encoding, pack, tolerance] of [
    ['terrarium', (height) => (height + 32768) * 256, 1 / 256],
    ['terrain-rgb', (height) => (height + 10000) * 10, 0.051],
  ]) {
    const rgb = [16, 8, 0].map((shift) => (i, j) => (Math.round(pack(peaks(i, j))) >> shift) & 255);
    for (const file of ['a.png', 'a.tif']) {
      use(write(file, rgb, '-ot Byte'));
      await assertRefused(choices);
      use(file, { encoding: 'metres' });
      await assertRefused(choices);
      use(file, { encoding });
      await assertGround(peaks, tolerance);
      use(file, { channel: 'green', max: 255 });
      await assertGround(rgb[1], 1e-4);
    }
    use(write('a.jpg', rgb, '-ot Byte'), { min: 0, max: 10 });
    await assertRefused(choices);
    use('a.jpg', { encoding });
    await assertRefused(/needs exact colours/);
  }
  use(write('a.png', ramp, '-ot Byte'), { encoding: 'terrarium' });
  await assertRefused(/needs red, green and blue/);
});

test('a picture with transparent pixels is refused until its recipe says what they are', async (t) => {
  const { write, use, assertGround, assertRefused } = await workshop(t);
  for (const [bands, options] of [
    [holed(0), '-a_nodata 0'],
    [[holed(0), (i, j) => (holed(0)(i, j) ? 255 : 0)], ''],
  ]) {
    use(write('a.png', bands, `-ot Byte ${options}`), { max: 255 });
    await assertRefused(/transparent pixels.*"voids": "fill".*"voids": "keep"/);
    use('a.png', { max: 255, voids: 'fill' });
    await assertGround(ramp, 0.02);
    use('a.png', { max: 255, voids: 'keep' });
    await assertGround(holed(0), 1e-4);
    use('a.png', { encoding: 'metres' });
    await assertGround(ramp, 0.02);
  }
});

test('what cannot be read says what it is, and what to do', async (t) => {
  const { cwd, write, use, assertRefused } = await workshop(t);
  const cut = (file) => readFileSync(join(cwd, file)).subarray(0, -40);
  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n';
  for (const [file, content, message] of [
    ['a.exr', Buffer.from('762f310102000000', 'hex'), /OpenEXR.*convert it to a 32-bit float TIFF/],
    ['a.png', pointer, /Git LFS pointer.*git lfs pull/],
    ['a.r16', pointer, /Git LFS pointer/],
    ['a.hgt.zip', 'PK\x03\x04', /ZIP archive: unpack it/],
    ['a.png', '', /is empty/],
    ['a.xyz', '0 0 5', /not a PNG, TIFF or JPEG.*gdal_translate/],
    ['cut.tif', cut(write('a.tif', peaks)), /TIFF cannot be read, and may be cut short/],
    ['cut.jpg', cut(write('a.jpg', ramp, '-ot Byte')), /JPEG cannot be read: Premature end/],
  ]) {
    use(save(cwd, file, content));
    await assertRefused(message);
  }
  use(write('a.tif', peaks, '-ot CFloat32'));
  await assertRefused(/type of sample.*gdal_translate/);
  use(write('a.tif', () => 0, '-outsize 9000 9000 -ot Byte -co SPARSE_OK=YES'));
  await assertRefused(/9000 by 9000 pixels, but at most 8193/);
  use('https://example.invalid/dem.tif');
  await assertRefused(/this is a URL.*download the file/);
});

test('whatever a file changes in the world changes its fingerprint', async (t) => {
  const { daemon, write, use } = await workshop(t);
  const shares = (i, j) => ramp(i, j) / 256;
  const fingerprints = [];
  for (const [about, keys] of [
    [UTM, {}],
    [UTM, { pixel_size: 1 }],
    [UTM, { max: 100 }],
    [{ ...UTM, transform: [4e5, 30, 0, 5e6, 0, -31] }, {}],
  ]) {
    use(write('a.tif', shares, '', about), keys);
    fingerprints.push((await getJson(daemon, '/v1/worlds/own:1')).fingerprint);
  }
  assert.equal(new Set(fingerprints).size, fingerprints.length);
});

test('a saved world keeps a PNG, with the bits and fingerprint of the seed world', async (t) => {
  const { daemon, cwd, write, use } = await workshop(t);
  const degrees = { srs: 'EPSG:4326', transform: [7, 1e-4, 0, 46, 0, 1e-4] };
  const uriOf = (file) => `data:image/tiff;base64,${readFileSync(join(cwd, file), 'base64')}`;
  const rgb = [() => 130, ramp, (i) => i];
  const cases = [
    [write('a.tif', holed(NaN), '', degrees), { blur: 1 }],
    [uriOf('a.tif'), { edge: 'island', min: -5 }],
    ['a.tif', { encoding: 'range', max: 20 }],
    [write('b.tif', holed(-32768), '-ot Int16 -a_nodata -32768', UTM), { voids: 'keep' }],
    [write('c.tif', rgb, '-ot Byte', UTM), { encoding: 'terrarium' }],
    [write('d.tif', [...rgb, ramp], '-ot Byte -co ALPHA=YES', UTM), { channel: 'alpha' }],
    [write('e.jpg', rgb, '-ot Byte'), { channel: 'green' }],
    [save(cwd, 'N46E007.hgt', bytesOf(new Int16Array(samplesOf(whole))).swap16()), {}],
    [save(cwd, 'f.r16', bytesOf(new Uint16Array(samplesOf(whole, 40)))), { width: 40 }],
  ];
  for (const [n, [image, keys]] of cases.entries()) {
    use(image, keys, 7);
    await makeWorld(daemon, `w${n}`, 'own');
    const saved = JSON.parse((await get(daemon, worldPath(`w${n}`), { headers: AUTHORIZED })).body);
    assert.match(saved.recipe.layers[0].image, /^data:image\/png;base64,iVBOR/);
    assert.equal(saved.fingerprint, (await getJson(daemon, worldPath('own:1'))).fingerprint);

    // A seed world of the same fingerprint would share the cache, so another seed shows the bits.
    await makeWorld(daemon, `copy${n}`, saved.recipe, '2');
    for (const lod of [0, 3]) {
      const tile = async (name) => (await get(daemon, tilePath(name, [lod, 0, 0], 'height.f32'))).body;
      assert.deepEqual(await tile(`copy${n}`), await tile('own:1'));
    }
  }
});

test("the manual's examples are served", async (t) => {
  const { daemon, cwd, write } = await workshop(t);
  write('dem.tif', peaks, '', UTM);
  write('tile.png', [() => 130, ramp, () => 0], '-ot Byte');
  const examples = readFileSync(join(ROOT, 'docs/images.md'), 'utf8').split('```json').slice(1);
  assert.notEqual(examples.length, 0);
  for (const example of examples) {
    save(cwd, 'own.json', example.split('```')[0]);
    await get(daemon, worldPath('own:1'));
  }
});

test('the token gets a recipe with its images inside, which gives the same world', async (t) => {
  const daemon = await serveSaved(t, { recipes: {} });
  save(daemon.recipes, 'dem.f32', bytesOf(Float32Array.from(samplesOf(peaks))));
  save(daemon.recipes, 'named.json', { layers: [{ type: 'image', image: 'dem.f32' }] });
  const path = '/v1/recipes/named?images=inside';
  assertProblem(await request(daemon, path), 401, /token/);
  const { body } = await get(daemon, path, { headers: AUTHORIZED });
  assert.match(JSON.parse(body).layers[0].image, /^data:image\/png;base64,/);
  save(daemon.recipes, 'whole.json', body);
  const [named, whole] = await Promise.all(
    ['named:1', 'whole:1'].map((world) => getJson(daemon, worldPath(world))),
  );
  assert.equal(whole.fingerprint, named.fingerprint);
});

test('an image that is neither a file nor a data: URI leaves room for the cause', async (t) => {
  const daemon = await serveSaved(t);
  const put = (body) =>
    request(daemon, worldPath('a'), { method: 'PUT', headers: AUTHORIZED, body });
  const recipe = (image) => `{"recipe": {"layers": [{"type": "image", "image": "${image}"}]}}`;
  assertProblem(await put(recipe('é'.repeat(2000))), 400, /\.\.\.é+: .*data:/);
  assertProblem(await put(recipe('data:image/png;base64,AAAA\nAAAA')), 400, /base64 -w0/);
});

test("a saved world keeps its maps' files, among those of its layers", async (t) => {
  const daemon = await serveSaved(t, { recipes: {} });
  const shares = samplesOf(ramp).map((level) => level / 255);
  save(daemon.recipes, 'paint.f32', bytesOf(Float32Array.from(shares)));
  save(daemon.recipes, 'dem.f32', bytesOf(Float32Array.from(samplesOf(peaks))));
  save(daemon.recipes, 'named.json', {
    layers: [{ type: 'noise' }, { type: 'image', image: 'dem.f32', mask: { by: 'map', map: 'z' } }],
    maps: { z: { image: 'paint.f32' }, a: { image: 'dem.f32' } },
  });
  const expected = await heightAt(daemon, 'named:1', 9, 20);
  await makeWorld(daemon, 'kept', 'named');
  save(daemon.recipes, 'paint.f32', bytesOf(new Float32Array(SIDE * SIDE)));
  assert.notEqual(await heightAt(daemon, 'named:1', 9, 20), expected);
  assert.equal(await heightAt(daemon, 'kept', 9, 20), expected);
});
