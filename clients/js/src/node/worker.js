// A pool's worker in Node.
import { parentPort } from 'node:worker_threads';
import { answer } from '../worker-calls.js';

parentPort?.on('message', (call) => answer(call, (...reply) => parentPort?.postMessage(...reply)));
