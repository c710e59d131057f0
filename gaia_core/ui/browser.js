// What Streamlit leaves undone in the browser. It is sent with every page, and installs itself once a tab.
window.gaiaExplorer ??= (() => {
  const PANES = '[class*="st-key-pane_"]';
  const CLICKABLE = '[data-testid="stPlotlyChart"], [data-testid="stVegaLiteChart"], [data-testid="stDataFrame"], a, button';
  const HEADER = 56; // pixels that the bar at the top covers
  const ENOUGH = 200; // pixels of a pane that show what it is about
  const PHONE = 768; // pixels of width below which the sidebar covers the page
  let acted = false; // whether the reader has done anything since the address last changed
  let click = null;

  const isInSight = (pane) => {
    const { top, height } = pane.getBoundingClientRect();
    return top >= HEADER - 16 && innerHeight >= top + Math.min(height, ENOUGH);
  };

  // Scroll to what a click changed, unless the reader can already see a change.
  const reveal = ({ target, scope, texts, path }) => {
    if (path !== location.pathname) return;
    const panes = [...scope.querySelectorAll(PANES)];
    const changed = panes.filter((pane) => pane.textContent !== texts.get(pane.className));
    if (changed.length && !changed.some(isInSight)) changed[0].scrollIntoView({ block: scope === document ? "start" : "nearest" });
    else if (!changed.length && !target.isConnected && !texts.size)
      document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  };

  const isBusy = () => !document.querySelector('[data-test-script-state="notRunning"]');
  const whenDrawn = (then) => setTimeout(isBusy() ? () => whenDrawn(then) : then, 60);

  // Scroll to what a link asked for, once the charts above it have their heights.
  const arrive = () => {
    const wanted = document.querySelector(".gx-scroll-here")?.closest('[data-testid="stVerticalBlock"]');
    if (!wanted || acted) return;
    if (document.querySelector('[data-testid="stSkeleton"]')) setTimeout(arrive, 60);
    else if (!isInSight(wanted)) wanted.scrollIntoView({ block: "start" });
  };
  whenDrawn(arrive);

  // A run that has only been asked for has yet to start.
  const afterNextRun = (then) => {
    const watcher = new MutationObserver(() => {
      watcher.disconnect();
      whenDrawn(then);
    });
    watcher.observe(document.querySelector("[data-test-script-state]"), { attributeFilter: ["data-test-script-state"] });
  };

  const remember = (event) => {
    acted = true;
    const target = event.target.closest?.(CLICKABLE);
    const panes = [...document.querySelectorAll(PANES)];
    const texts = new Map(panes.map((pane) => [pane.className, pane.textContent]));
    const scope = target?.closest('[class*="st-key-with_own_pane_"]') ?? document;
    click = target?.closest('[data-testid="stMain"]') ? { target, scope, texts, path: location.pathname } : null;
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
    if (new URL(address, location.href).pathname !== location.pathname) whenDrawn(arrive);
    push(state, title, address);
    const last = click;
    [acted, click] = [false, null];
    if (last) setTimeout(() => whenDrawn(() => reveal(last)), 60);
  };

  // Go to an address of this app as Forward would, with no reload.
  const go = (address) => {
    const last = click;
    const isElsewhere = address.pathname !== location.pathname;
    if (address.href !== location.href) push(null, "", address);
    [acted, click] = [false, null];
    if (isElsewhere) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
    if (isElsewhere || last) afterNextRun(isElsewhere ? arrive : () => reveal(last));
    dispatchEvent(new PopStateEvent("popstate"));
  };

  // The sidebar is not drawn anew when a point is clicked, so its links take the chosen patient from the address.
  const withContext = (link) => {
    const address = new URL(link.href);
    const now = new URLSearchParams(location.search);
    const carried = (window.gaiaContext[address.pathname.split("/").pop()] ?? []).filter((name) => now.has(name));
    for (const name of carried) address.searchParams.set(name, now.get(name));
    return carried.length ? address : null;
  };

  const withChanges = (link) => {
    const address = new URL(link.href);
    if (!link.dataset.changes) return address;
    const next = new URL(location.href);
    for (const name of link.dataset.changes.split(" ")) {
      next.searchParams.delete(name);
      for (const value of address.searchParams.getAll(name)) next.searchParams.append(name, value);
    }
    return next;
  };

  const follow = (event) => {
    const link = event.target.closest?.('a.gx-go, [data-testid="stSidebar"] a[href]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    const address = link.matches(".gx-go") ? withChanges(link) : withContext(link);
    if (!address) return;
    event.preventDefault();
    event.stopPropagation();
    go(address);
    const releases = link.closest(".gx-releases") && document.querySelector(".st-key-release button");
    releases?.click(); // which closes the list
    releases?.focus();
    const sidebar = (releases ?? link).closest('[data-testid="stSidebar"]');
    if (innerWidth < PHONE) sidebar?.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  };
  addEventListener("click", follow, true);

  // Plotly takes two clicks in half a second for a double click, however far apart, and so would lose the second point.
  addEventListener("mousedown", ({ target, detail }) => {
    const plot = target.closest?.(".js-plotly-plot");
    if (plot && detail === 1) plot._mouseDownTime = 0;
  }, true);

  addEventListener("focusin", ({ target }) => {
    if (target.closest?.('[role="listbox"]')) return;
    document.body.classList.toggle("gx-in-long-list", Boolean(target.closest?.('[class*="st-key-long_list_"]')));
  });

  // A saved PNG cannot use the page's font, so Plotly must lay it out in one that it can, or labels would be cut.
  const saveInSystemFont = (event) => {
    const plot = event.target.closest?.('.modebar-btn[data-title^="Download"]')?.closest(".js-plotly-plot");
    if (!plot) return;
    const shown = plot.layout;
    plot.layout = JSON.parse(JSON.stringify(shown), (key, value) => (key === "family" ? "Arial, sans-serif" : value));
    setTimeout(() => (plot.layout = shown));
  };
  addEventListener("click", saveInSystemFont, true);
  return true;
})();
