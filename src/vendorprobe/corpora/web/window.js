// Runs in each rendered page before its own scripts. window.py calls what it defines.
(() => {
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  window.open = () => null;

  // Closed shadow roots can be reached only as they are made.
  const shadows = [];
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attach.call(this, options);
    shadows.push(root);
    return root;
  };
  const roots = () => [document, ...shadows];
  const all = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]);

  const texts = () =>
    roots().flatMap((root) => {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      const found = [];
      while (walker.nextNode()) found.push(walker.currentNode.data);
      return found;
    });

  const clicked = new WeakSet();
  const seen = new Set();
  let lastText = null;

  const isWorthOpening = (element) => {
    const link = element.closest("a[href]")?.getAttribute("href") ?? "#";
    const leaves = !link.startsWith("#") || /^#!?\//.test(link);
    const submits = element.form && element.type === "submit";
    const isMenu = (element.getAttribute("aria-haspopup") ?? "false") !== "false";
    return !clicked.has(element) && !leaves && !submits && !isMenu;
  };
  // A framework may draw a control anew after each click, so it is also known by its label and place.
  const opened = new Set();
  const placeOf = (element) =>
    element ? `${placeOf(element.parentElement)}/${[...(element.parentNode?.children ?? [])].indexOf(element)}` : "";

  window.vendorprobe = {
    hasChanged() {
      window.scrollTo(0, document.documentElement.scrollHeight);
      const before = lastText;
      lastText = texts().join("");
      return before !== lastText;
    },

    // The page's HTML, unless all of its text, links and frames have been in an earlier snapshot.
    snapshot() {
      for (const frame of all("iframe:not([src]):not([srcdoc])")) {
        const body = frame.contentDocument?.body;
        if (body?.textContent.trim()) frame.setAttribute("data-vendorprobe-text", body.outerHTML);
      }
      const known = seen.size;
      seen.add("");
      for (const text of texts()) seen.add(text);
      for (const element of all("a[href], iframe[src]")) seen.add(element.href ?? element.src);
      if (seen.size === known) return "";
      const html = document.documentElement.getHTML({ shadowRoots: shadows });
      return `<!doctype html><html>${html}</html>`.replaceAll(" data-vendorprobe-text=", " srcdoc=").toWellFormed();
    },

    // What a click has just shown comes first, so that nested tabs are opened before their parent is left.
    openNext() {
      const sections = all('[aria-expanded="false"]:not(input), details:not([open]) > summary');
      const tabs = all('[role="tab"]:not([aria-selected="true"]), [role="tablist"] > button:not([role]), button[data-tab]');
      const depth = (element) => placeOf(element).split("/").length;
      const next = [...sections, ...tabs.sort((a, b) => depth(b) - depth(a))].find(
        (element) => isWorthOpening(element) && !opened.has(placeOf(element) + element.textContent),
      );
      if (!next) return false;
      clicked.add(next);
      opened.add(placeOf(next) + next.textContent);
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
        next.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true }));
      }
      return true;
    },
  };
})();
