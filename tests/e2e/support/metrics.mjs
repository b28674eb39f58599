import { until } from './fixtures.mjs';
import { get } from './http.mjs';

/** The samples of /metrics, by name and labels without `terraind_`: `requests_total{code="200"}`. */
export async function readMetrics(daemon) {
  const text = (await get(daemon, '/metrics')).body.toString();
  const samples = [...text.matchAll(/^terraind_(\S+) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}

/** Waits until requests have given back all the memory that they claimed, and fails if they never do. */
export const untilNothingIsInFlight = (daemon) =>
  until(async () => (await readMetrics(daemon)).in_flight_bytes === 0);
