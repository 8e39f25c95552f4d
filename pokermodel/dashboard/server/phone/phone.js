// A student's page: joining a room, and following it.

const door = byId("door"), drawn = {};
let watch = null, view = null, draftName = "", known = kept.get("known");

const builder = new Builder((entry) => {
  if (draftName) kept.set("draft", { name: draftName, entry });
  byId("trial").classList.add("stale");
  showHandedIn();
});

const termsOf = ({ terms }) => `${terms.game}, ${terms.big_blinds} bb`;
const entryOf = ({ chart, size, bluff }) => ({ chart, size, bluff });

function follow(code) {
  watch?.close();
  watch = new pm.RoomWatch(code, "student", { every: 1000, onView: show, onTrouble: meet });
}

function show(next) {
  const before = view?.me ? view : null;
  if (view?.locked !== next.locked) say("refusal", "");
  view = next;
  history.replaceState(null, "", `?code=${view.code}`);
  say("code", view.code);
  kept.set("code", view.me ? view.code : "");
  if (!view.me) {
    const notices = [view.removed && "The teacher has removed you from this room.", view.locked && "This room is locked. Ask the teacher to unlock it."];
    return showDoor(notices.filter(Boolean).join(" "));
  }
  door.hidden = true;
  byId("inside").hidden = false;
  say("who", view.me.name);
  if (!before) enter();
  showRenamed();
  if (byId("terms").textContent !== termsOf(view)) say("trial", "");
  say("terms", termsOf(view));
  builder.showSize(["push-fold", "limit"].includes(view.terms.game));
  showHandedIn();
  const { playing, result, history: past, me, generations, strategies, vote } = view;
  redraw("bot", view.bots, () => view.bots.map((bot) => tag("option", bot)));
  redraw("results", [playing, result, past, me.entry, generations], () => resultsOf(view));
  redraw("class", strategies, () => strategiesOf(view));
  redraw("vote", vote && { ...vote, cast: vote.closed && vote.cast }, () =>
    voteOf(view, (button, choice) => pressing(button, () => watch.act("vote", { choice }))));
  tabInput("class").parentNode.hidden = !strategies.length;
  tabInput("vote").parentNode.hidden = !vote;
  if (vote && !vote.closed && (before?.vote?.lesson !== vote.lesson || before.vote.closed)) showTab("vote");
  else if (generations !== (before?.generations ?? 0) && me.entry && (before || playing || result)) showTab("results");
  else if (document.querySelector("[name=tab]:checked").parentNode.hidden) showTab("build");
}

// Work that was not handed in comes back after a reload.
function enter() {
  const draft = kept.get("draft"), name = `${view.code} ${view.me.id}`;
  draftName = name;
  builder.start(draft?.name === name ? draft.entry : view.me.entry);
}

// The notice stays until it is `read`, even if the phone was asleep or the page closed.
function showRenamed(read = false) {
  const { name } = view.me;
  known = !read && known?.student === draftName ? known : { student: draftName, name };
  kept.set("known", known);
  byId("renamed").hidden = known.name === name;
  byId("renamed").firstChild.textContent = `The teacher has changed your nickname to ${name}.`;
}

// Only when it changes, or a finger would lose what it was about to press.
function redraw(id, data, draw) {
  if (drawn[id] !== (drawn[id] = JSON.stringify(data))) byId(id).replaceChildren(...draw());
}

function showDoor(notice) {
  door.hidden = false;
  byId("inside").hidden = true;
  say("who", "pokermodel");
  say("notice", notice);
  door.elements.code.value ||= view?.code ?? "";
}

function meet(error) {
  say("trouble", error && error.status !== 404 ? `${error.message} Trying again…` : "");
  if (error?.status !== 404) return;
  const wasIn = view?.me;
  watch.close();
  view = null;
  say("code", "");
  kept.set("code", "");
  showDoor(wasIn ? "The teacher has closed this room." : door.elements.code.value && error.message);
}

const tabInput = (name) => document.querySelector(`[name=tab][value=${name}]`);

function showTab(name) {
  tabInput(name).checked = true;
  for (const { value } of document.getElementsByName("tab")) byId(value).hidden = value !== name;
  scrollTo(0, 0);
}

function showHandedIn() {
  const handed = view?.me?.entry, isIn = view?.me?.ready && Object.keys(handed).every((key) => handed[key] === builder.entry[key]);
  byId("hand-in").textContent = isIn ? "Handed in ✓" : handed ? "Hand in again" : "Hand in";
  byId("hand-in").classList.toggle("primary", !isIn);
}

function showTrial({ bot, hands, won, margin }, entry) {
  const verdict = Math.abs(won) <= margin ? "About even with" : won > 0 ? "You beat" : "You lose to";
  byId("trial").replaceChildren(tag("b", `${verdict} ${bot}`),
    tag("span", `${words.signed(won, 2)} ± ${margin.toFixed(2)} big blinds a hand, in ${words.count(hands, "hand")}`));
  Object.assign(byId("trial"), { hidden: false, className: `note ${won < -margin ? "error" : ""} ${entry === builder.entry ? "" : "stale"}` });
}

door.onsubmit = (event) => {
  event.preventDefault();
  const code = door.elements.code.value.trim().toUpperCase(), nickname = door.elements.nickname.value;
  watch?.close();
  say("refusal", "");
  pressing(door.querySelector("button"), async () => {
    if (!/^\w+$/.test(code)) throw new Error("A code has only letters. Check it on the projector.");
    show(await words.ask(`/${code}/student`)); // Its answer brings the cookie that an action needs.
    follow(code);
    if (!view.locked) await watch.act("join", { nickname });
  }, (message) => say("refusal", message));
};

for (const input of document.getElementsByName("tab")) input.onchange = () => showTab(input.value);
byId("hand-in").onclick = () => pressing(byId("hand-in"), () => watch.act("hand-in", { entry: entryOf(builder.entry) }));
byId("renamed").lastChild.onclick = () => showRenamed(true);
byId("try").onclick = () => pressing(byId("try"), async () => {
  const { entry } = builder, terms = termsOf(view);
  const trial = await words.ask(`/${view.code}/try`, { entry: entryOf(entry), bot: byId("bot").value });
  if (terms === termsOf(view)) showTrial(trial, entry);
});

document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
door.elements.code.value = new URLSearchParams(location.search).get("code")?.match(/^\w+/)?.[0] ?? "";
door.elements.code.value ? follow(door.elements.code.value) : showDoor("");

// A student who closed the tab and types the address again has no code in it, and may want another room.
if (!door.elements.code.value && kept.get("code")) {
  door.append(tag("a.button", { href: `?code=${encodeURIComponent(kept.get("code"))}` }, `Return to ${kept.get("code")}`));
}
