export async function minimumDelay(page) {
  let minimum = Infinity;
  for await (const { delay } of page.rows()) if (delay !== null) minimum = Math.min(minimum, delay);
  return minimum;
}
