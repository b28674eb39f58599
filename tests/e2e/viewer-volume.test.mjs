// The viewer changes lods on the faces of the coarser chunks, where skirts close the seam.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mayTakeOver } from '../../server/viewer/render/volume.js';

const column = { lod: 0, x: -3, z: 4 };
const parent = '1,-2,2';
const siblings = ['0,-4,4', '0,-3,5', '0,-4,5'];
const among = (names) => (...address) => names.includes(`${address}`);

test('four columns of chunks replace their parent together', () => {
  assert.ok(mayTakeOver(column, 90, among([parent, ...siblings])));
  for (const late of siblings)
    assert.ok(!mayTakeOver(column, 90, among([parent, ...siblings.filter((s) => s !== late)])));
});

test('a column beside the eye, or without a parent, does not wait', () => {
  assert.ok(mayTakeOver(column, 10, among([parent])));
  assert.ok(mayTakeOver(column, 90, among([])));
});
