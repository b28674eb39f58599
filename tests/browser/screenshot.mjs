// Saves the viewer's picture of a URL as a PNG, or as a JPEG if the file's name ends in .jpg.
import { writeFile } from 'node:fs/promises';
import { launchChromium, newPage, pictureFinished, screenshot } from './chromium.mjs';

const JPEG = { type: 'jpeg', quality: 80 };

const [url, file, size = '1280x720'] = process.argv.slice(2);
const [width, height] = size.split('x').map(Number);
if (!file || !(width > 0 && height > 0)) {
  console.error('usage: node tests/browser/screenshot.mjs URL FILE.png|FILE.jpg [WIDTHxHEIGHT]');
  process.exit(2);
}

const browser = await launchChromium();
try {
  const { page, errors } = await newPage(browser, { width, height });
  await page.goto(url);
  await pictureFinished(page);
  await writeFile(file, await screenshot(page, file.endsWith('.jpg') ? JPEG : {}));
  console.log(await page.textContent('#readout'));
  if (errors.length) throw new Error(errors.join('\n'));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await browser.close();
}
