// Starts Solara in our own page, and holds what the Vue templates share. The server defines `pm`.

pm.start = () => {
  // Solara's script expects these globals. KaTeX is not among its offline files, and no page needs it.
  const paths = { rootPath: pm.root, jupyterRootPath: `${pm.root}/jupyter` };
  window.solara = { ...solara, ...paths, production: true, renderKatex() {} };
  window.vuetifyThemes = {};
  window.inDarkMode = () => false;
  Vue.use(Vuetify);
  Vue.component("jupyter-widget-mount-point", jupyterWidgetMountPoint);
  window.app = new Vue({
    el: "#app",
    vuetify: new Vuetify({ theme: { disable: true } }),
    data: { loading: true, connectionStatus: null, wasConnected: false, needsRefresh: false },
    template: `
      <div id="app">
        <p v-if="loading" class="splash"><img :src="$url('/static/icon.svg')" alt="">Shuffling…</p>
        <jupyter-widget-mount-point v-else mount-id="solara-main"><span></span></jupyter-widget-mount-point>
        <p v-if="needsRefresh || (wasConnected && connectionStatus !== 'connected')" class="offline" role="alert">
          {{ needsRefresh ? "This tab was away too long." : "The server is not answering. Trying again…" }}
          <a class="button" href="">Reload</a>
        </p>
      </div>`,
  });
  requirejs.config({ baseUrl: pm.url("/static"), waitSeconds: 0 });
  solaraInit("solara-main");
  if (isStorageBlocked) pm.notify("This browser blocks cookies, so a reload will lose your work, and a room will not open.", true);
};

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-route]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  solara.router.push(pm.address(link));
});

// Solara hangs up as the page is left, and nothing may be sent after that.
addEventListener("pagehide", () => (pm.leaving = true));

// A browser that blocks cookies refuses its storage too. What we keep then lasts until the next load.
let tabStorage = {}, siteStorage = {}, isStorageBlocked = false;
try {
  [tabStorage, siteStorage] = [sessionStorage ?? {}, localStorage ?? {}];
} catch {
  isStorageBlocked = true;
}

// The server keeps a tab's state under this name. It is stored only between two loads, because a duplicated tab
// gets a copy of the storage, and must not share the state.
const newTabName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
pm.tabName = tabStorage["pokermodel-tab"] ?? newTabName();
delete tabStorage["pokermodel-tab"];
addEventListener("pagehide", () => (tabStorage["pokermodel-tab"] = pm.tabName));

// A page that the browser brings back from its own cache has lost its connection.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// The second click of a double click. By then something else may be under the pointer.
pm.isRepeat = (event) => event.detail > 1;

// Light and dark

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

pm.theme = () => document.documentElement.dataset.theme;

pm.switchTheme = () => {
  siteStorage["pokermodel-theme"] = pm.theme() === "dark" ? "light" : "dark";
  applyTheme();
};

function applyTheme() {
  const dark = (siteStorage["pokermodel-theme"] ?? (prefersDark.matches && "dark")) === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  dispatchEvent(new Event("pm-theme"));
}

prefersDark.addEventListener("change", applyTheme);
applyTheme();

// Called from Python

pm.notify = (text, isError) => {
  const message = Object.assign(document.createElement("p"), { textContent: text, className: "note" });
  message.classList.add(isError ? "error" : "info");
  message.setAttribute("role", isError ? "alert" : "status");
  message.onclick = () => message.remove();
  document.getElementById("messages").replaceChildren(message);
  setTimeout(() => message.remove(), isError ? 15000 : 4000);
};

// Waits a moment, since browsers refuse to change the address as often as a dragged slider would.
pm.showSearch = (key, path, search) => {
  clearTimeout(pm.searchTimer);
  pm.searchTimer = setTimeout(() => {
    if (pm.leaving || !pm.isAt(path)) return;
    pm.replaceAddress(path + search);
    pm.onSearchShown(key, location.search.slice(1));
  }, 150);
};

pm.startAfresh = () => {
  pm.tabName = newTabName();
  pm.loadAfresh();
};

pm.saveFile = (name, content) => {
  const href = URL.createObjectURL(new Blob([content ?? ""]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};

// Components for any template

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  step: "M6 5.5v13l9-6.5zM18 5v14",
  back: "M18 5.5v13L9 12zM6 5v14",
  reset: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4 4L19 7",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  pin: "M9 4h6l-1 6 4 4H6l4-4zM12 14v7",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  list: "M4 6h16M4 12h16M4 18h10",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5M12 8v.1",
  sliders: "M4 8h9M17 8h3M4 16h3M11 16h9M15 5v6M9 13v6",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
};

Vue.component("pm-icon", {
  props: ["name"],
  computed: { path: (icon) => ICONS[icon.name] },
  template: `<svg class="icon" :class="'icon-' + name" viewBox="0 0 24 24" aria-hidden="true"><path :d="path"/></svg>`,
});

const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"] };
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

Vue.component("pm-card", {
  props: ["face"],
  computed: {
    suit: ({ face }) => SUITS[face[1]] ?? ["", ""],
    words: ({ face, suit }) => [RANKS[face[0]] ?? face[0], suit[1]].filter(Boolean).join(" of "),
  },
  template: `
    <span v-if="face[0] === '?'" class="card back" role="img" aria-label="a hidden card"></span>
    <span v-else class="card" :class="suit[1]" role="img" :aria-label="words">
      <b>{{ face[0] === "T" ? 10 : face[0] }}</b><i v-if="suit[0]">{{ suit[0] }}&#xfe0e;</i>
    </span>`,
});

Vue.component("pm-menu", {
  props: { label: String, icon: String, items: Array, iconOnly: Boolean },
  data: () => ({ open: false }),
  methods: {
    close() {
      this.open = false;
      this.$refs.button.focus();
    },
  },
  template: `
    <div class="menu" @keydown.esc="close" @focusout="open = open && $el.contains($event.relatedTarget)">
      <button ref="button" class="button" :class="{ 'quiet icon-only': iconOnly }" :aria-expanded="String(open)"
              :aria-label="label" :title="iconOnly ? label : null" @click="open = !open">
        <pm-icon v-if="icon" :name="icon"></pm-icon><span v-if="!iconOnly">{{ label }}</span>
      </button>
      <div v-if="open" class="items" @mousedown.prevent>
        <button v-for="item in items" :key="item" @click="close(); $emit('pick', item)">{{ item }}</button>
      </div>
    </div>`,
});

Vue.component("pm-chart-menu", {
  props: { label: String, formats: { default: () => ["PNG", "SVG"] }, recorded: { default: true } },
  methods: {
    pick(item) {
      if (this.formats.includes(item)) this.$emit("pick", item.toLowerCase());
      else this.$emit("record", pm.fileName(this.label, "json"));
    },
  },
  template: `<pm-menu class="chart-menu" icon="download" icon-only :label="'Download ' + label"
                      :items="recorded ? [...formats, 'How it was made'] : formats" @pick="pick"></pm-menu>`,
});
