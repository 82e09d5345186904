import { buffer } from 'node:stream/consumers';
import type { Archive } from '@firmstack/archive';
import type { Database } from '@firmstack/database';
import { FirmstackError, type FunctionRecord, normalizeAddress } from '@firmstack/model';
import { findNamedFunctions, getNamedFunction } from '../annotations/named-functions.ts';
import type { Stores } from '../context.ts';
import { getFinishedAnalysis } from './analyses.ts';
import { findFunctions } from './functions.ts';

const MAX_ADDRESS_DIGITS = 16;

/** Returns the function that starts at `address`. Throws `not_found` if there is none. */
export async function locateFunction(db: Database, analysisId: string, address: string) {
  const analysis = await getFinishedAnalysis(db, analysisId);
  // Ghidra pads an address with zeros to a width that depends on the address space.
  const digits = normalizeAddress(address);
  const paddedAddresses = Array.from({ length: MAX_ADDRESS_DIGITS }, (_, index) => digits.padStart(index + 1, '0'));
  const [row] = await findFunctions(db, analysis.inventory_id, [...new Set(paddedAddresses)]);
  if (!row) throw new FirmstackError('not_found', `No function of analysis ${analysisId} starts at ${address}.`);
  return { ...row, analysis, inventory_id: analysis.inventory_id };
}

export type LocatedFunction = Awaited<ReturnType<typeof locateFunction>>;

/** Reads the function records at `locations` from the inventory blob whose hash is `inventoryHash`. */
export async function readFunctionRecords(
  archive: Archive,
  inventoryHash: string,
  locations: { record_offset: number; record_length: number }[],
): Promise<FunctionRecord[]> {
  const ranges = locations.map(({ record_offset: start, record_length }) => ({
    blake3: inventoryHash,
    start,
    end: start + record_length,
  }));
  const recordBytes = await buffer(archive.readConcatenated(ranges));
  let endOffset = 0;
  return locations.map(({ record_length }) => {
    endOffset += record_length;
    return JSON.parse(recordBytes.toString('utf8', endOffset - record_length, endOffset));
  });
}

export async function readFunctionRecord(archive: Archive, locatedFunction: LocatedFunction): Promise<FunctionRecord> {
  return (
    await readFunctionRecords(archive, locatedFunction.analysis.inventory, [locatedFunction])
  )[0] as FunctionRecord;
}

/** Returns a function's record, with the current names of the function, its callers and its callees. */
export async function getFunctionDetail({ archive, db }: Stores, analysisId: string, address: string) {
  const locatedFunction = await locateFunction(db, analysisId, address);
  const record = await readFunctionRecord(archive, locatedFunction);
  const resolveAddresses = async (addresses: string[]) => {
    const references = addresses.map((address) => ({ inventory_id: locatedFunction.inventory_id, address }));
    return (await findNamedFunctions(db, references)).filter((namedFunction) => namedFunction !== null);
  };
  const [callers, callees] = [await resolveAddresses(record.callers), await resolveAddresses(record.callees)];
  return { named: await getNamedFunction(db, locatedFunction), record, callers, callees };
}
