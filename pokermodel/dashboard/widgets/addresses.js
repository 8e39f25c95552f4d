// The one place that knows the path prefix, such as /user/ann/proxy/8765, under which a proxy may show us.
// Everywhere else an address starts at the dashboard's own root, as "/lessons" or "/?seed=1" does.
// In Python, `tag`, `Link`, `CopyBox` and the router take such an address as it is.

if (location.pathname === document.documentElement.dataset.root) {
  history.replaceState(null, "", `${location.pathname}/${location.search}${location.hash}`);
}

// Every page lies directly under the root.
pm.root = location.pathname.slice(0, location.pathname.lastIndexOf("/"));

// The whole URL of an address. A Vue template calls it as `$url`.
pm.url = Vue.prototype.$url = (address) => location.origin + pm.root + address;

// The address of a link or, by default, of this tab.
pm.address = (url = location) => url.pathname.slice(pm.root.length) + url.search;

// Whether this tab shows the page at `path`, such as "/".
pm.isAt = (path) => location.pathname === pm.root + path;

// Whether this tab reached the server by a name that only this computer knows.
pm.isLoopback = () => /^(localhost|.*\.localhost|127\..*|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

// Change what the address bar shows, with or without a step in the history. The page stays as it is.
pm.pushAddress = (address) => history.pushState(null, "", pm.url(address));
pm.replaceAddress = (address) => history.replaceState(history.state, "", pm.url(address));

// Load this page again, without its query.
pm.loadAfresh = () => location.replace(location.pathname);
