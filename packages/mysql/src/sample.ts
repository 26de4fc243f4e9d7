export async function sampleKeys(..._: unknown[]): Promise<undefined> {
  return undefined;
}
