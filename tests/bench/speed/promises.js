// Node's side of promises.c. Each case is warmed up first, so that the compiler has seen it.
"use strict";

const COUNT = 1_000_000;
const WARM_UP = 100_000;

// Each case resolves with the number of callbacks or resumptions that it counted.
const cases = {
  "microtask-chain": {
    name: "A microtask that queues the next",
    run: (count) =>
      new Promise((finish) => {
        let done = 0;
        const link = () => (++done < count ? queueMicrotask(link) : finish(done));
        queueMicrotask(link);
      }),
  },
  "then-batch": {
    name: "Resolve and then, a million at once",
    run: async (count) => {
      let done = 0;
      const react = (value) => {
        done += value;
      };
      for (let i = 0; i < count; i++) Promise.resolve(1).then(react);
      await null;
      return done;
    },
  },
  "then-chain": {
    name: "Resolve and then, one at a time",
    run: (count) =>
      new Promise((finish) => {
        let done = 0;
        const link = (value) => {
          done += value;
          if (done < count) Promise.resolve(1).then(link);
          else finish(done);
        };
        Promise.resolve(1).then(link);
      }),
  },
  "await-pending": {
    name: "Await a pending promise",
    run: async (count) => {
      const settled = Promise.resolve(1);
      let isAwaiting = false;
      const giveOneIfAwaited = () => (isAwaiting ? 1 : 0);
      let done = 0;
      for (let i = 0; i < count; i++) {
        isAwaiting = false;
        const pending = settled.then(giveOneIfAwaited);
        isAwaiting = true;
        done += await pending;
      }
      return done;
    },
  },
  "await-settled": {
    name: "Await a settled promise",
    run: async (count) => {
      const settled = Promise.resolve(1);
      let done = 0;
      for (let i = 0; i < count; i++) done += await settled;
      return done;
    },
  },
};

function report(name, value) {
  const table = "Microtasks and promises";
  console.log(JSON.stringify({ table, name, subject: "Node.js", value }));
}

async function measureTime({ name, run }) {
  await run(WARM_UP);
  const start = process.hrtime.bigint();
  const done = await run(COUNT);
  const value = Number(process.hrtime.bigint() - start) / COUNT;
  if (done !== COUNT) throw new Error(`${done} of ${COUNT} callbacks ran`);
  report(name, value);
}

function liveBytes() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

function measureMemory() {
  const promises = new Array(COUNT).fill(null);
  const before = liveBytes();
  for (let i = 0; i < COUNT; i++) promises[i] = new Promise(() => {});
  const taken = liveBytes() - before;
  // Reading the array here keeps the collector from freeing it before the count.
  if (promises.includes(null)) throw new Error("a promise is missing");
  report("Memory per pending promise", Math.round(taken / COUNT));
}

if (process.argv[2] === "promise-memory") measureMemory();
else measureTime(cases[process.argv[2]]);
