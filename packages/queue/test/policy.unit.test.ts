import { GiB, MiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createInitialDecision, decideSlots, findShortage, getScratchReservation } from '../src/governor/policy.ts';

const TICK_MS = 250;

const HOST = {
  cores: 8,
  idleCores: 8,
  memoryBytes: 16 * GiB,
  availableMemoryBytes: 14 * GiB,
  workspaceBytes: 64 * GiB,
  freeScratchBytes: 200 * GiB,
  isScratchInMemory: false,
  freeArchiveBytes: 200 * GiB,
  archiveReserveBytes: GiB,
  ioPressure: 0,
};

const createRequest = (overrides = {}) => ({
  cpus: 1,
  memoryBytes: 256 * MiB,
  scratchBytes: GiB,
  archiveBytes: GiB,
  ...overrides,
});

/**
 * Simulates a lane whose tasks each use one core for `taskMs`, and returns the decision of every tick.
 * `getConditions(second, runningCount)` returns `otherCpus`, the cores of another lane, and overrides of `HOST`.
 */
function simulateLane({
  tasks = 10_000,
  taskMs = 2000,
  seconds = 120,
  baseSlots = 1,
  maxSlots = 8,
  getConditions = () => ({}),
}) {
  const decisions = [];
  let [decision, queued, endTimesMs] = [createInitialDecision(baseSlots), tasks, []];
  for (let nowMs = 0; nowMs < seconds * 1000; nowMs += TICK_MS) {
    endTimesMs = endTimesMs.filter((endMs) => endMs > nowMs);
    for (; queued > 0 && endTimesMs.length < decision.slots; queued--) endTimesMs.push(nowMs + taskMs);
    const { otherCpus = 0, ...hostOverrides } = getConditions(nowMs / 1000, endTimesMs.length);
    const reservedCpus = endTimesMs.length + otherCpus;
    const host = { ...HOST, idleCores: Math.max(0, HOST.cores - reservedCpus), ...hostOverrides };
    decision = decideSlots(
      decision,
      { baseSlots, maxSlots, occupied: endTimesMs.length, queued, waitingFor: null, reservedCpus },
      host,
      nowMs,
    );
    decisions.push(decision);
  }
  return {
    getDecisionAt: (second) => decisions[(second * 1000) / TICK_MS - 1],
    slots: decisions.map(({ slots }) => slots),
  };
}

/** Counts how often the slot count changes from rising to falling or back. */
function countReversals(slots) {
  const steps = slots
    .slice(1)
    .map((count, index) => Math.sign(count - slots[index]))
    .filter(Boolean);
  return steps.slice(1).filter((step, index) => step !== steps[index]).length;
}

test('a lane scales up into the cores that another lane leaves idle, scales down, and scales up again', () => {
  const simulation = simulateLane({ getConditions: (second) => ({ otherCpus: second < 30 || second > 70 ? 2 : 7 }) });
  expect(simulation.getDecisionAt(3)).toMatchObject({ slots: 6, limitedBy: 'cpu' });
  expect(simulation.getDecisionAt(65)).toMatchObject({ slots: 1, limitedBy: 'cpu' });
  expect(simulation.getDecisionAt(90).slots).toBe(6);
  expect(countReversals(simulation.slots)).toBe(2);
});

test('a lane does not scale up into cores that another process uses', () => {
  const simulation = simulateLane({ getConditions: (_second, running) => ({ idleCores: Math.max(0, 3 - running) }) });
  expect(simulation.getDecisionAt(120)).toMatchObject({ slots: 3, limitedBy: 'cpu' });
  expect(countReversals(simulation.slots)).toBe(0);
});

test('the slot limit is enforced and reported, and idle slots are removed', () => {
  const simulation = simulateLane({ maxSlots: 3, tasks: 30 });
  expect(simulation.getDecisionAt(5)).toMatchObject({ slots: 3, limitedBy: 'workers' });
  expect(Math.max(...simulation.slots)).toBe(3);
  expect(simulation.getDecisionAt(120)).toMatchObject({ slots: 1, limitedBy: null });
});

test.each([
  ['io', (running) => ({ ioPressure: running * 0.11 })],
  ['memory', (running) => ({ availableMemoryBytes: 2 * GiB - running * 400 * MiB })],
])('the slot count is stable when %s is the limit, despite noisy readings', (resource, getPressure) => {
  const noiseFactors = Array.from({ length: 480 }, (_, tick) => 1 + 0.2 * Math.sin(tick * tick));
  const getConditions = (second, running) =>
    Object.fromEntries(
      Object.entries(getPressure(running)).map(([name, value]) => [name, value * noiseFactors[second * 4]]),
    );
  const simulation = simulateLane({ getConditions });
  expect(simulation.getDecisionAt(120).limitedBy).toBe(resource);
  expect(simulation.getDecisionAt(120).slots).toBeLessThanOrEqual(4);
  expect(countReversals(simulation.slots)).toBe(0);
});

test('a short pressure spike removes no slot, and sustained pressure scales down to the base slots', () => {
  const simulation = simulateLane({
    baseSlots: 2,
    getConditions: (second) => ({ ioPressure: (second > 10 && second < 12) || second > 30 ? 0.9 : 0 }),
  });
  expect(simulation.getDecisionAt(29).slots).toBe(8);
  expect(simulation.getDecisionAt(120)).toMatchObject({ slots: 2, limitedBy: 'io' });
});

test('a lane pauses before the archive is full, and resumes only well above the reserve', () => {
  const getFreeBytes = (second) => (second < 10 ? 5 : second < 20 ? 0.9 : second < 30 ? 1.2 : 2) * GiB;
  const simulation = simulateLane({
    maxSlots: 1,
    getConditions: (second) => ({ freeArchiveBytes: getFreeBytes(second) }),
  });
  expect([9, 11, 29, 31].map((second) => simulation.getDecisionAt(second).slots)).toEqual([1, 0, 0, 1]);
  expect(simulation.getDecisionAt(29).limitedBy).toBe('archive');
});

test('for any readings, the slot count stays within its bounds, changes by one, and rarely reverses', async () => {
  const reading = fc.record({
    otherCpus: fc.integer({ min: 0, max: 12 }),
    ioPressure: fc.double({ min: 0, max: 1, noNaN: true }),
    availableMemoryBytes: fc.integer({ min: 0, max: 4096 }).map((count) => count * MiB),
  });
  const readings = fc.array(reading, { minLength: 120, maxLength: 120 });
  const checkProperty = (readingsBySecond, baseSlots, extraSlots) => {
    const { slots } = simulateLane({
      baseSlots,
      maxSlots: baseSlots + extraSlots,
      getConditions: (second) => readingsBySecond[Math.floor(second)],
    });
    expect(slots.filter((count) => count < baseSlots || count > baseSlots + extraSlots)).toEqual([]);
    expect(slots.slice(1).filter((count, index) => Math.abs(count - slots[index]) > 1)).toEqual([]);
    // A scale-down followed by a scale-up takes at least 3 s of overload and 5 s of cooldown.
    expect(countReversals(slots)).toBeLessThanOrEqual(120 / 4);
  };
  await fc.assert(fc.property(readings, fc.integer({ min: 1, max: 3 }), fc.nat(5), checkProperty), {
    seed: 8,
    numRuns: 100,
  });
});

test('a task waits for the resources that earlier tasks have reserved, and the shortage is reported', () => {
  const getShortage = (overrides, host = {}) =>
    findShortage(createRequest(overrides), [createRequest()], { ...HOST, ...host });
  expect(getShortage({})).toBe(null);
  expect(getShortage({ scratchBytes: 63.5 * GiB })).toBe('scratch');
  expect(getShortage({}, { freeScratchBytes: GiB / 2 })).toBe('scratch');
  expect(getShortage({ memoryBytes: 14.3 * GiB })).toBe('memory');
  expect(getShortage({ memoryBytes: 2 * GiB }, { availableMemoryBytes: GiB / 2 })).toBe('memory');
  expect(getShortage({ scratchBytes: 14 * GiB })).toBe(null);
  expect(getShortage({ scratchBytes: 14 * GiB }, { isScratchInMemory: true })).toBe('memory');
  expect(getShortage({}, { freeArchiveBytes: 2.5 * GiB })).toBe('archive');
});

test("for any queue, concurrent tasks never exceed the machine's resources, and every task runs", async () => {
  const createSizeArbitrary = (max) => fc.integer({ min: 1, max }).map((count) => count * GiB);
  const task = fc.record({
    memoryBytes: createSizeArbitrary(20),
    scratchBytes: createSizeArbitrary(64),
    ticks: fc.integer({ min: 1, max: 9 }),
  });
  const checkProperty = (tasks) => {
    const queue = tasks.map((request) => ({ ...createRequest(request) }));
    let reservedRequests = [];
    for (let tick = 0; queue.length + reservedRequests.length > 0; tick++) {
      expect(tick).toBeLessThanOrEqual(tasks.length * 9);
      reservedRequests.push(...queue.splice(0, 4 - reservedRequests.length));
      for (const [index, request] of reservedRequests.entries())
        request.started ||= !findShortage(request, reservedRequests.slice(0, index), HOST);
      const running = reservedRequests.filter(({ started }) => started);
      const sumField = (field) => running.reduce((sum, request) => sum + request[field], 0);
      expect(
        running.length === 1 || (sumField('memoryBytes') <= 16 * GiB && sumField('scratchBytes') <= 64 * GiB),
      ).toBe(true);
      reservedRequests = reservedRequests.filter((request) => !request.started || --request.ticks > 0);
    }
  };
  await fc.assert(fc.property(fc.array(task, { maxLength: 30 }), checkProperty), { seed: 8, numRuns: 200 });
});

test('the scratch reservation is the clamped estimate, or the workspace after a task exceeded its quota', () => {
  const bounds = { minBytes: 6, firstAttemptMaxBytes: 52, workspaceBytes: 64 };
  expect([1, 20, 900].map((estimate) => getScratchReservation(estimate, bounds, false))).toEqual([6, 20, 52]);
  expect(getScratchReservation(1, bounds, true)).toBe(64);
});
