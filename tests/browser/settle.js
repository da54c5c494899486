// Gives the page `settled()`, which waits until the server and the player have nothing left to do,
// and `channel`, its connection to the server.
(() => {
  const BUSY = `[data-drawn-round]:not([data-resting]), [data-testid=stSkeleton], .gb-fitting,
    [data-testid=stBidiComponentRegular]:not(:has([data-loads])), div[aria-busy=true]`;
  // Quiet is counted in ticks, not read off the clock, so a stalled page cannot pass for a finished one.
  const TICK_MS = 20;
  const QUIET_TICKS = 4;
  const SLIDER_MS = 200; // that Streamlit's sliders wait before they send anything
  let [unanswered, quiet] = [false, 0];

  function heard() {
    [unanswered, quiet] = [false, 0];
  }

  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    [window.channel, unanswered] = [this, true];
    for (const event of ["message", "close"]) this.addEventListener(event, heard);
    send.call(this, data);
  };

  function isBusy() {
    const has = (selector) => document.querySelector(selector) !== null;
    const isRunning = has("#root") && !has("[data-test-script-state=notRunning]");
    return unanswered || isRunning || has(BUSY) || !has("[data-loads], .gb-text");
  }

  window.settled = async () => {
    const deadline = performance.now() + 90_000;
    await new Promise((resolve) => setTimeout(resolve, SLIDER_MS));
    for (quiet = 0; quiet < QUIET_TICKS; ) {
      if (performance.now() > deadline) throw new Error("never settled");
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
      if (quiet) await new Promise(requestAnimationFrame); // some widgets take their size only in a frame
      quiet = isBusy() ? 0 : quiet + 1;
    }
  };
})();
