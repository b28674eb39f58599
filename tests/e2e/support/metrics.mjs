import { get } from './http.mjs';

/** The samples of /metrics, by name and labels without `terraind_`: `requests_total{code="200"}`. */
export async function readMetrics(daemon) {
  const text = (await get(daemon, '/metrics')).body.toString();
  const samples = [...text.matchAll(/^terraind_(\S+) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}
