// The work of endless.c, with the same figures as its result. With no `post` there are no tasks.
(duration, post) => new Promise(resolve => {
  const stamps = [];
  let worked = 0, hasEnded = false;

  function work() {
    const start = performance.now();
    let spent = 0;
    while (spent < 1)
      spent = performance.now() - start;
    worked += spent;
    if (!hasEnded)
      post(work);
  }

  requestAnimationFrame(function draw(time) {
    if (stamps.push(time) == 1 && post)
      post(work);
    hasEnded = time - stamps[0] >= duration;
    if (hasEnded)
      resolve([...stamps, worked]);
    else
      requestAnimationFrame(draw);
  });
})
