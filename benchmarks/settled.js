// Ask `settled()` until it is true. It says when a Streamlit page has nothing left to do, by watching what can
// change it: a run that was asked for, a file on its way, and the short timers with which Streamlit delays a click.
window.settled ??= (() => {
  const [RERUN, NEW_SESSION, FINISHED, FOR_RERUN] = [11, 4, 6, 2]; // from Streamlit's BackMsg and ForwardMsg protos
  const LONGEST_DELAY = 200; // milliseconds; longer timers are for tooltips and reconnecting
  const FRAMES = 4;
  const BUSY = `[data-stale="true"], [data-testid="stSkeleton"], .gx-working,
    [data-testid="stPlotlyChart"]:not(:has(.main-svg)), [data-testid="stVegaLiteChart"]:not(:has(.marks))`;
  const { setTimeout: start, clearTimeout: clear } = window;
  const pending = new Set();
  const sockets = new WeakSet();
  let run = "finished";

  // A protobuf message's fields by number: an integer's value, or the length of anything else.
  const fields = (bytes) => {
    const values = new Map();
    let at = 0;
    const integer = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * integer());
    while (at < bytes.length) {
      const [tag, value] = [integer(), integer()];
      values.set(tag >> 3, value);
      if (tag % 8 === 2) at += value;
    }
    return values;
  };

  const receive = ({ data }) => {
    const message = fields(new Uint8Array(data));
    if (message.has(NEW_SESSION)) run = "started";
    if (run === "started" && message.has(FINISHED) && message.get(FINISHED) !== FOR_RERUN) run = "finished";
  };

  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (bytes) {
    if (!sockets.has(this)) this.addEventListener("message", receive);
    sockets.add(this);
    if (fields(bytes).has(RERUN)) run = "asked";
    send.call(this, bytes);
  };

  const request = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    pending.add(this);
    this.addEventListener("loadend", () => pending.delete(this));
    request.call(this, body);
  };

  window.setTimeout = (then, delay = 0, ...rest) => {
    const id = start(() => (pending.delete(id), then(...rest)), delay);
    if (delay <= LONGEST_DELAY) pending.add(id);
    return id;
  };
  window.clearTimeout = (id) => (pending.delete(id), clear(id));

  const isIdle = () =>
    run === "finished" &&
    !pending.size &&
    document.querySelector('[data-test-script-state="notRunning"] h1') &&
    ![...document.querySelectorAll(BUSY)].some((element) => element.checkVisibility());

  // What one frame draws can start more work, so the page must be idle in several in a row.
  let idleFrames = null; // null while none are being counted
  const count = () => {
    idleFrames = isIdle() ? idleFrames + 1 : null;
    if (idleFrames !== null && idleFrames < FRAMES) requestAnimationFrame(count);
  };
  return () => {
    if (idleFrames === FRAMES) {
      idleFrames = null;
      return Boolean(isIdle());
    }
    if (idleFrames === null) count();
    return false;
  };
})();
