import { compareFunctions, getSignature, summarizeFunction } from '../src/index.ts';

export const compareRecords = async (from, to) =>
  compareFunctions(from.map(summarizeFunction), to.map(summarizeFunction));

export const getRecordSignature = (record) => getSignature(summarizeFunction(record));
