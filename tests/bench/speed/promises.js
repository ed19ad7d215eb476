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
    name: "Resolve and then",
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
  await: {
    name: "Await a settled promise",
    run: async (count) => {
      const settled = Promise.resolve(1);
      let done = 0;
      for (let i = 0; i < count; i++) done += await settled;
      return done;
    },
  },
};

async function main({ name, run }) {
  await run(WARM_UP);
  const start = process.hrtime.bigint();
  const done = await run(COUNT);
  const value = Number(process.hrtime.bigint() - start) / COUNT;
  if (done !== COUNT) throw new Error(`${done} of ${COUNT} callbacks ran`);
  const table = "Microtasks and promises";
  console.log(JSON.stringify({ table, name, subject: "Node.js", value }));
}

main(cases[process.argv[2]]);
