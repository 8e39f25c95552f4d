// What a phone is told: its results, the class's revealed strategies, and a vote.

const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"] };

const panel = (title, ...children) => tag("section.panel", { "aria-label": title }, tag("h2", title), ...children);
const stat = (value, label) => tag("div.stat", tag("strong", value), tag("span", label));
const rateOf = (figure) => words.giveOrTake(figure).slice(0, figure.margin ? 2 : 1).join(" ");
const blinds = (amount) => words.count(+amount.toFixed(1), "big blind");

function cards(faces) {
  return tag("span.cards.small", faces.map((face) => {
    if (face === "??") return tag("span.card.back", { role: "img", "aria-label": "a hidden card" });
    const [sign, suit] = SUITS[face[1]], rank = face[0].replace("T", "10");
    return tag(`span.card.${suit}`, { role: "img", "aria-label": `${rank} of ${suit}` }, tag("b", rank), tag("i", `${sign}\ufe0e`));
  }));
}

function standing(caption, { place, sharing, of }, ...more) {
  return tag("section.standing", tag("p", caption), place && tag("h1", sharing > 0 && tag("small", "joint "), words.ordinal(place), tag("small", ` of ${of}`)), ...more);
}

function resultsOf({ playing, result, history, me, generations }) {
  if (playing) {
    const note = playing.place ? `Your strategy has ${words.percent(playing.share)} of the population in this run. Your place on average comes at the end.`
      : playing.of ? "You are not in this one. Hand in a strategy for the next." : "Dealing…";
    const round = playing.of ? `, round ${playing.round.toLocaleString("en")}` : "";
    return [standing(`Generation ${playing.number}${round}`, playing, tag("p", note))];
  }
  if (!result) {
    const next = me.entry ? `Your strategy is in. It plays in generation ${generations + 1}, and you can change it until then.` : "Hand in a strategy, and it will play in the next generation.";
    return [panel("No results yet", tag("p.muted", next))];
  }
  const { average, sharing } = result;
  const unclear = average ? "Nobody, clearly enough to say." : "Nobody, this time.";
  return [
    average ? standing(`Generation ${result.number}, on average`, result,
      tag("p", tag("b", rateOf(average)), " big blinds a hand against the class"),
      sharing > 0 && tag("p", `You share the place with ${words.count(sharing, "other")}, since there is no clear gap.`))
      : standing(`Generation ${result.number}`, result, tag("p", "An earlier pokermodel took this place and your rivals from one run, so they are largely luck.")),
    panel("The run that you watched", tag("div.figures",
      stat(words.ordinal(result.place_in_run), `${words.percent(result.share)} share`),
      stat(words.winRate(result), "big blinds a hand"),
      stat(String(result.deaths), result.deaths === 1 ? "death" : "deaths")),
      tag("p.muted.aside", "One run is partly luck. A death is one of your agents going broke, which even a winning strategy can do.")),
    rivals("You win from", result.prey, unclear),
    rivals("You lose to", result.predators, unclear),
    average?.too_close > 0 && tag("p.muted.aside", `Against ${words.count(average.too_close, "opponent")}, it is too close to say.`),
    costlyHand(result.costly),
    panel("Your generations",
      tag("div.table", tag("table", tag("thead", tag("tr", tag("th", "Generation"), tag("th", "Place"), tag("th.number", "Exploitability"))),
        tag("tbody", history.map((each) => tag("tr", tag("td", each.number), tag("td", `${words.placeWords(each)} of ${each.of}`),
          tag("td.number", words.exploitability(each))))))),
      tag("p.muted", `Exploitability is the big blinds a hand that a player who knew your strategy could win from you, in ${words.measuredIn(history)}.${history.every((each) => each.exact) ? "" : " ≥ marks a lower bound."}`)),
  ].filter(Boolean);
}

function rivals(title, players, otherwise) {
  const rate = (rival) => (rival.margin === null ? words.signed(rival.rate, 2) : rateOf(rival));
  return panel(title, players.length ? players.map((rival) =>
    tag("p.rival", tag("b.swatch", { "--colour": rival.colour }, rival.name), tag("b", rate(rival)), tag("span.muted", "bb/hand"))) : tag("p.muted", otherwise));
}

function costlyHand(hand) {
  if (!hand) return panel("A costly hand", tag("p.muted", "No starting hand lost you chips overall."));
  const name = (seat) => (seat === hand.seat ? "You" : hand.seats[seat].name);
  const streets = [...new Set(hand.moves.map(([, street]) => street))];
  return panel("A costly hand",
    tag("p", tag("b", hand.name), ` cost you the most: ${blinds(hand.lost)} in ${words.count(hand.deals, "deal")}. In round ${hand.round.toLocaleString("en")} it lost ${blinds(hand.loss)}:`),
    tag("div.seats", hand.seats.map((seat, at) => tag("div", cards(seat.cards), tag("b", name(at))))),
    streets.map((street) => tag("p", streets.length > 1 && tag("b", `${street}: `),
      hand.moves.filter(([, on]) => on === street).map(([seat, , move]) => `${name(seat)} ${move}.`).join(" "))),
    hand.board.length > 0 && tag("div.row", tag("span.muted", "Board"), cards(hand.board)));
}

function strategiesOf({ strategies, generations }) {
  const picture = (each) => {
    const canvas = tag("canvas", { role: "img", "aria-label": `The chart of ${each.name}` });
    words.drawChart(canvas, each.chart);
    return tag("section.panel", tag("h2", tag("span.muted", `${words.rank(each)} `), each.name), canvas,
      tag("p", `${words.sizeWords(each.size)}, bluffs ${Math.round(100 * each.bluff)}%`), tag("p.muted", `exploitability ${words.exploitability(each)}`));
  };
  const key = [...words.paints].reverse().map((paint) => tag("span.swatch", { "--colour": `var(--paint-${paint})` }, paint));
  return [tag("div.row.spread", tag("b", `Generation ${generations}`), key), tag("div.gallery", strategies.map(picture))];
}

function voteOf({ vote }, cast) {
  if (!vote) return [];
  const mine = vote.choices[vote.mine];
  const verdict = vote.answer ? `The answer: ${vote.answer}.${mine === vote.answer ? " You predicted it." : ""}`
    : vote.closed ? "The vote is closed. Watch the projector." : mine ? "Your vote is in. You can change it until the vote closes." : "Tap your prediction.";
  const ballot = (choice, at) => Object.assign(tag(`button.ballot${choice === vote.answer ? ".right" : ""}`,
    { "aria-pressed": choice === mine, "--part": vote.counts ? vote.counts[at] / (vote.cast || 1) : 0, onclick: (event) => cast(event.currentTarget, choice) },
    tag("span", choice), tag("span", vote.counts?.[at])), { disabled: vote.closed });
  return [tag("h1", vote.title), tag("p.question", words.pieces(vote.question).map(([name, text]) => tag(name, text))),
    ...vote.choices.map(ballot), tag("p.note", { role: "status" }, verdict)];
}
