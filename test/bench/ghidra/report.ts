const LABEL_WIDTH = 54;

/** Prints the duration of each run. A Firmstack row also shows its speedup over each of `stockRuns`, in order. */
export function printTimes(title, stockRuns, firmstackRunsByLabel) {
  const formatRow = (label, seconds) => `  ${label.padEnd(LABEL_WIDTH)}${seconds.toFixed(1).padStart(7)} s`;
  console.log(`\n${title}`);
  for (const { label, seconds } of stockRuns) console.log(formatRow(label, seconds));
  for (const [label, { seconds }] of Object.entries(firmstackRunsByLabel)) {
    const speedups = stockRuns.map((stockRun) => `${(stockRun.seconds / seconds).toFixed(2)}x`).join(', ');
    console.log(`${formatRow(`Firmstack, ${label}`, seconds)}   ${speedups}`);
  }
}

/**
 * Prints how Firmstack's functions differ from those of the first run of unmodified Ghidra. The other unmodified runs
 * are compared with it too, to show how much Ghidra's own output varies.
 */
export async function printAgreement(programs, [referenceRun, ...otherStockRuns], firmstackRun) {
  console.log(`  Compared with ${referenceRun.label}:`);
  for (const { label, readFunctions } of [{ ...firmstackRun, label: 'Firmstack' }, ...otherStockRuns]) {
    const counts = { total: 0, missing: 0, extra: 0, differentName: 0, differentCode: 0 };
    for (const { name } of programs) {
      const unmatchedByAddress = new Map((await readFunctions(name)).map((record) => [record.address, record]));
      for (const expected of await referenceRun.readFunctions(name)) {
        const actual = unmatchedByAddress.get(expected.address);
        unmatchedByAddress.delete(expected.address);
        counts.total++;
        if (!actual) counts.missing++;
        if (actual && actual.name !== expected.name) counts.differentName++;
        if (actual && actual.code !== expected.code) counts.differentCode++;
      }
      counts.extra += unmatchedByAddress.size;
    }
    const { total, missing, extra, differentName, differentCode } = counts;
    console.log(
      `    ${label}: of ${total} functions, ${missing} missing, ${extra} extra, ${differentName} with a different name, ${differentCode} with different C`,
    );
  }
}
