import type { FunctionSummary } from '@firmstack/compare';

/**
 * Summaries serialized for another thread. One string and one typed array are much faster to clone than the objects.
 */
export interface SummaryBatch {
  json: string;
  features: Int32Array;
}

export function packSummaries(summaries: FunctionSummary[]): SummaryBatch {
  const features = new Int32Array(summaries.reduce((sum, summary) => sum + summary.features.length, 0));
  let featureEndIndex = 0;
  const rows = summaries.map((summary) => {
    features.set(summary.features, featureEndIndex);
    featureEndIndex += summary.features.length;
    return { ...summary, features: featureEndIndex };
  });
  return { json: JSON.stringify(rows), features };
}

export function* unpackSummaries({ json, features }: SummaryBatch): Generator<FunctionSummary> {
  let featureStartIndex = 0;
  for (const row of JSON.parse(json)) {
    const featureEndIndex = row.features;
    row.features = features.subarray(featureStartIndex, featureEndIndex);
    featureStartIndex = featureEndIndex;
    yield row;
  }
}
