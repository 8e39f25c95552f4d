// Making and finding the phone page's elements. Whatever is given as text stays text.

const words = pm.rooms;
const byId = (id) => document.getElementById(id);

// `tag("p.muted", { title }, "text", child)`. A child that is null, false or empty is left out.
function tag(selector, ...children) {
  const [name, ...classes] = selector.split("."), element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key.startsWith("--")) element.style.setProperty(key, value);
      else if (key.startsWith("on")) element[key] = value;
      else element.setAttribute(key, value);
    }
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// Shows the text, or hides the element if there is none.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).hidden = !text;
}

function notify(text) {
  const message = tag("p.note.error", { role: "alert", onclick: () => message.remove() }, text);
  byId("messages").replaceChildren(message);
  setTimeout(() => message.remove(), 6000);
}

// Runs a button's work, one press at a time, and shows any error.
async function pressing(button, work, onError = notify) {
  button.disabled = true;
  try {
    await work();
  } catch (error) {
    onError(error.message);
  } finally {
    button.disabled = false;
  }
}

// What outlasts a reload. A browser that refuses storage only forgets.
const kept = {
  get(key) {
    try { return JSON.parse(localStorage.getItem(`pokermodel-${key}`)); } catch { return null; }
  },
  set(key, value) {
    try { localStorage.setItem(`pokermodel-${key}`, JSON.stringify(value)); } catch {}
  },
};
