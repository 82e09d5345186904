import type { FunctionNode } from './call-graph.ts';
import { FEATURE_SPACE_SIZE } from './features.ts';

/** Indexed by `FeatureKind`. A shared string or import is stronger evidence than a shared pair of mnemonics. */
const WEIGHT_BY_FEATURE_KIND = [0.5, 1, 1, 4];
/** The weight factor for a feature's second and later occurrences in one function. */
const REPEAT_WEIGHT = 0.4;

/** Scores function similarity, with features weighted by their inverse frequency in the two programs. */
export class SimilarityScorer {
  readonly #weightByFeature = new Float32Array(FEATURE_SPACE_SIZE);

  constructor(from: FunctionNode[], to: FunctionNode[]) {
    const [olderCounts, newerCounts] = [countFunctionsByFeature(from), countFunctionsByFeature(to)];
    const functionCount = from.length + to.length + 1;
    for (let feature = 0; feature < FEATURE_SPACE_SIZE; feature++) {
      const olderCount = olderCounts[feature] ?? 0;
      const newerCount = newerCounts[feature] ?? 0;
      if (olderCount + newerCount === 0) continue;
      // A feature that is absent from one program changed globally, so it is weak evidence against any single pair.
      const presenceFactor = olderCount > 0 && newerCount > 0 ? 1 : 0.3;
      this.#weightByFeature[feature] =
        Math.log(functionCount / (olderCount + newerCount)) *
        (WEIGHT_BY_FEATURE_KIND[feature & 3] ?? 0) *
        presenceFactor;
    }
  }

  getFeatureWeight(feature: number): number {
    return this.#weightByFeature[feature] ?? 0;
  }

  /** Returns the weight of the shared features divided by the mean weight of the two functions, from 0 to 1. */
  scorePair({ features: olderFeatures }: FunctionNode, { features: newerFeatures }: FunctionNode): number {
    let [olderIndex, newerIndex, sharedWeight, totalWeight, previousFeature] = [0, 0, 0, 0, -1];
    while (olderIndex < olderFeatures.length || newerIndex < newerFeatures.length) {
      const olderFeature = olderIndex < olderFeatures.length ? (olderFeatures[olderIndex] ?? 0) : FEATURE_SPACE_SIZE;
      const newerFeature = newerIndex < newerFeatures.length ? (newerFeatures[newerIndex] ?? 0) : FEATURE_SPACE_SIZE;
      const feature = Math.min(olderFeature, newerFeature);
      const weight = this.getFeatureWeight(feature) * (feature === previousFeature ? REPEAT_WEIGHT : 1);
      previousFeature = feature;
      if (olderFeature <= newerFeature) olderIndex++;
      if (newerFeature <= olderFeature) newerIndex++;
      if (olderFeature === newerFeature) sharedWeight += 2 * weight;
      totalWeight += olderFeature === newerFeature ? 2 * weight : weight;
    }
    return totalWeight === 0 ? 0 : sharedWeight / totalWeight;
  }
}

function countFunctionsByFeature(nodes: FunctionNode[]): Uint32Array {
  const counts = new Uint32Array(FEATURE_SPACE_SIZE);
  for (const { features } of nodes) {
    let previousFeature = -1;
    for (const feature of features) {
      if (feature !== previousFeature) counts[feature] = (counts[feature] ?? 0) + 1;
      previousFeature = feature;
    }
  }
  return counts;
}
