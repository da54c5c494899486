// Gives the page `settled()`, which waits until the server and the player have nothing left to do,
// and `channel`, its connection to the server.
(() => {
  const BUSY = `[data-drawn-round]:not([data-resting]), [data-testid=stSkeleton], .gb-fitting,
    [data-testid=stBidiComponentRegular]:not(:has([data-loads])), div[aria-busy=true]`;
  // Quiet is counted in ticks, not read off the clock, so a stalled page cannot pass for a finished one.
  const TICK_MS = 20;
  const QUIET_TICKS = 5;
  const FEWEST_TICKS = 13; // Streamlit's sliders wait 200 ms before they send anything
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
    quiet = 0;
    for (let ticks = 0; ticks < FEWEST_TICKS || quiet < QUIET_TICKS; ticks++) {
      if (performance.now() > deadline) throw new Error("never settled");
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
      quiet = isBusy() ? 0 : quiet + 1;
    }
  };
})();
