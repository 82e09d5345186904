import koffi from 'koffi';

// Node has no lseek binding, and reading a hole costs five times as much as hashing its zeros.
const lseek = koffi.load('libc.so.6').func('int64_t lseek(int, int64_t, int)');
const SEEK_DATA = 3;
const SEEK_HOLE = 4;

/** Returns the parts of the file from `start` to `end` that the file system does not report as holes. */
export function listAllocatedRanges(descriptor: number, start: number, end: number): { start: number; end: number }[] {
  const ranges = [];
  for (let position = start; position < end;) {
    const dataOffset = Number(lseek(descriptor, position, SEEK_DATA));
    if (dataOffset >= end || (dataOffset < 0 && koffi.errno() === koffi.os.errno.ENXIO)) break;
    // After any other lseek error, treat the rest as data. Reading it then reports the cause.
    const rangeStart = Math.max(dataOffset, position);
    const holeOffset = Number(lseek(descriptor, rangeStart, SEEK_HOLE));
    position = holeOffset > rangeStart ? Math.min(holeOffset, end) : end;
    ranges.push({ start: rangeStart, end: position });
  }
  return ranges;
}
