// What Streamlit leaves undone in the browser. It is sent with every page, and installs itself once a tab.
window.gaiaExplorer ??= (() => {
  const PANES = '[class*="st-key-pane_"]';
  const CLICKABLE = '[data-testid="stPlotlyChart"], [data-testid="stVegaLiteChart"], [data-testid="stDataFrame"], a, button';
  const HEADER = 56; // pixels that the bar at the top covers
  const ENOUGH = 200; // pixels of a pane that show what it is about
  let acted = false; // whether the reader has done anything since the address last changed
  let click = null;

  const isInSight = (pane) => {
    const { top, height } = pane.getBoundingClientRect();
    return top >= HEADER - 16 && innerHeight >= top + Math.min(height, ENOUGH);
  };

  // Scroll to what a click changed, unless the reader can already see a change.
  const reveal = ({ target, texts, path }) => {
    if (path !== location.pathname) return;
    const panes = [...document.querySelectorAll(PANES)];
    const changed = panes.filter((pane) => pane.textContent !== texts.get(pane.className));
    if (changed.length && !changed.some(isInSight)) changed[0].scrollIntoView({ block: "start" });
    else if (!changed.length && !target.isConnected && !texts.size)
      document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  };

  const whenDrawn = (then) => {
    const isBusy = !document.querySelector('[data-test-script-state="notRunning"]');
    setTimeout(isBusy ? () => whenDrawn(then) : then, 60);
  };

  const remember = (event) => {
    acted = true;
    const target = event.target.closest?.(CLICKABLE);
    const panes = [...document.querySelectorAll(PANES)];
    const texts = new Map(panes.map((pane) => [pane.className, pane.textContent]));
    click = target?.closest('[data-testid="stMain"]') ? { target, texts, path: location.pathname } : null;
  };
  addEventListener("pointerdown", remember, true);
  addEventListener("keydown", remember, true);

  const onlyRemoves = (address) => {
    const next = new URL(address, location.href);
    const now = new URLSearchParams(location.search);
    return next.pathname === location.pathname && [...next.searchParams].every((pair) => now.has(...pair));
  };

  // A page that tidies outdated ids out of the address does so in the step that outdated them, so one Back undoes both.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    if (!acted && onlyRemoves(address)) return history.replaceState(state, title, address);
    push(state, title, address);
    const last = click;
    [acted, click] = [false, null];
    if (last) setTimeout(() => whenDrawn(() => reveal(last)), 60);
  };
  return true;
})();
