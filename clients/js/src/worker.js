// A pool's worker in a browser.
import { answer } from './worker-calls.js';

onmessage = ({ data }) => answer(data, (message, transfer) => postMessage(message, { transfer }));
