// Starts the Chromium on PATH for browser tests. It draws in software, so it needs no GPU.
import { existsSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const LOWEST_PRIORITY = 19;
const TIMEOUT_MS = 180_000;

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = candidates.find(existsSync);
  if (!path) throw new Error(`Browser tests need one of ${NAMES.join(', ')} on PATH.`);
  return path;
}

/** Also lowers this process's priority, which the browser inherits: it would take every core. */
export function launchChromium() {
  if (getPriority() < LOWEST_PRIORITY) setPriority(LOWEST_PRIORITY);
  return chromium.launch({
    executablePath: findChromium(),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
}

/** A page with still water. `errors` collects exceptions, console errors and WebGL's complaints. */
export async function newPage(browser, viewport = { width: 320, height: 200 }, device = {}) {
  const page = await browser.newPage({ viewport, reducedMotion: 'reduce', ...device });
  page.setDefaultTimeout(TIMEOUT_MS);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('console', (message) => {
    const text = message.text();
    if (message.type() === 'error' || /INVALID_|GL_OUT_OF/.test(text)) errors.push(text);
  });
  return { page, errors };
}

/** Waits until the viewer has drawn everything in reach. Throws its message if it shows one. */
export async function pictureFinished(page) {
  // The state changes in the frame after whatever caused it.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const finished = () => document.body.dataset.state !== 'loading';
  await page.waitForFunction(finished, null, { polling: 100 });
  const message = await page.textContent('#message');
  if (message) throw new Error(message);
}

/** The world alone, without the panels: a PNG, unless Playwright's options say otherwise. */
export function screenshot(page, options = {}) {
  return page.screenshot({ ...options, style: '.panel { display: none !important; }' });
}

/** The RGBA bytes of what the page shows. */
export async function pixelsOf(page) {
  const png = (await screenshot(page)).toString('base64');
  return page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    return [...context.getImageData(0, 0, image.width, image.height).data];
  }, png);
}

/** The share of bytes that differ visibly between two results of pixelsOf. */
export const shareChanged = (a, b) =>
  a.filter((byte, at) => Math.abs(byte - b[at]) > 8).length / a.length;
