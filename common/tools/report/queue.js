// The review queue. report has written each post as an <li>, and every word that is shown; this
// script chooses which posts to list and keeps the reviewer's marks. It never builds markup.

const POSTS_AT_A_TIME = 100;
const CONTEXT = 150; // characters left in view on each side of a folded passage

const byId = (id) => document.getElementById(id);
const part = (id) => byId(id).content.firstElementChild.cloneNode(true);
const numbers = (text) => (text ? text.split(" ").map(Number) : []);
const setCount = (output, count) => (output.value = count.toLocaleString("en"));

const list = byId("queue");
const form = byId("filters");
const filters = form.elements;

// A head is one question that the model answers. `cells` are its classes, and none if it is yes or
// no. A switch is a head with one button, which is pressed for yes.
const heads = [...part("answers").children].map((group) => ({
  column: decodeURIComponent(group.dataset.column),
  cells: [...group.querySelectorAll("[data-cell]")].map((b) => decodeURIComponent(b.dataset.cell)),
  isSwitch: group.children.length === 1,
  isAbuse: "abuse" in group.dataset,
}));
const hasMainHead = heads[0].column === "label";
const answers = [...part("answers").querySelectorAll("button")].map((b) => numbers(b.value));

// A post's `verdict` has the model's choice for each head. Its `labels` have the reviewer's, with
// null where they have not said.
const posts = [...list.children, ...byId("rest").content.children].map((item) => ({
  item,
  key: item.dataset.key && `bronca ${item.dataset.key}`,
  verdict: numbers(item.dataset.verdict),
  author: item.querySelector(".author")?.textContent,
}));
const postOf = new Map(posts.map((post) => [post.item, post]));
let matches = [];

// Marks

const isDecided = (post) => post.labels?.some((label) => label !== null);
const isChanged = (post) =>
  post.labels?.some((label, h) => label !== null && label !== post.verdict[h]);

function reviewOf(post) {
  if (!post.labels) return "none";
  return isChanged(post) || !isDecided(post) ? "wrong" : "right";
}

// To accept a main verdict says nothing of its categories.
const accepted = (post) => post.verdict.map((choice, h) => (h > 0 && hasMainHead ? null : choice));

// A post is aggressive if it has any kind of abuse, and has none if it is harmless.
function withAnswer(labels, head, choice) {
  const changed = labels.with(head, choice);
  if (heads[head].isAbuse && choice === 1) return changed.with(0, 1);
  if (head === 0 && choice === 0) return changed.map((label, h) => (heads[h].isAbuse ? 0 : label));
  return changed;
}

// With more than two possible verdicts, the reviewer has yet to pick the right one.
function rejected(post) {
  const blank = heads.map(() => null);
  const hasOpposite = (hasMainHead || heads.length === 1) && heads[0].cells.length <= 2;
  return hasOpposite ? withAnswer(blank, 0, 1 - post.verdict[0]) : blank;
}

function pick(post, [head, choice]) {
  const labels = isDecided(post) ? post.labels : accepted(post);
  const turnsOff = heads[head].isSwitch && (labels[head] ?? post.verdict[head]) === 1;
  mark(post, withAnswer(labels, head, turnsOff ? 0 : choice));
}

// A browser may forbid storage, or have no room left.
function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    byId("forgetful").hidden = false;
  }
}

function setLabels(post, labels) {
  post.labels = labels;
  withStorage((storage) => {
    if (labels) storage.setItem(post.key, JSON.stringify(labels));
    else storage.removeItem(post.key);
  });
}

function mark(post, labels) {
  if (!post.key) return;
  setLabels(post, labels);
  drawMark(post);
  drawCounts();
}

function loadMarks() {
  withStorage((storage) => {
    const kept = new Map(Object.entries(storage));
    for (const post of posts) post.labels = JSON.parse(kept.get(post.key) ?? null);
  });
}

// Each post's id and text come as CSV already, guarded against a spreadsheet's formulas.
function correctionsAsCsv() {
  const decided = posts.filter(isDecided);
  const used = [...heads.keys()].filter((h) => decided.some((post) => post.labels[h] !== null));
  const rows = decided.map(({ item, labels }) => [
    decodeURIComponent(item.dataset.row),
    ...used.map((h) => heads[h].cells[labels[h]] ?? labels[h]),
  ]);
  const header = ["id", "raw", ...used.map((h) => heads[h].column)];
  // Without a byte-order mark, Excel garbles accents.
  return "\uFEFF" + [header, ...rows].map((row) => row.join(",") + "\n").join("");
}

function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([correctionsAsCsv()], { type: "text/csv" }));
  link.download = byId("save").value;
  link.click();
}

function forget() {
  if (!confirm(byId("forget").value)) return;
  for (const post of posts) if (post.labels) setLabels(post, null);
  drawAll();
}

// Drawing

function drawCounts() {
  const marked = posts.filter((post) => post.labels);
  const decided = marked.filter(isDecided);
  setCount(byId("reviewed"), marked.length);
  setCount(byId("corrected"), decided.filter(isChanged).length);
  setCount(byId("undecided").lastElementChild, marked.length - decided.length);
  byId("undecided").hidden = marked.length === decided.length;
  byId("save").disabled = decided.length === 0;
  byId("forget").hidden = marked.length === 0;
}

function drawMark(post) {
  const { item, labels, verdict } = post;
  const review = (item.dataset.review = reviewOf(post));
  if (review === "wrong" && !item.querySelector(".answers")) item.append(part("answers"));
  if (review === "none") item.querySelector(".answers")?.remove();
  for (const button of item.querySelectorAll(".judge button"))
    button.setAttribute("aria-pressed", button.name === review);
  for (const button of item.querySelectorAll(".answers button")) {
    const [head, choice] = numbers(button.value);
    button.setAttribute("aria-pressed", (labels[head] ?? verdict[head]) === choice);
  }
}

// Hides the middle of each long unmarked passage, so that the marks stay in view.
function foldPassages(text) {
  for (const node of [...text.childNodes]) {
    if (node.nodeType !== Node.TEXT_NODE || node.length < 4 * CONTEXT) continue;
    const from = node.data.indexOf(" ", CONTEXT);
    const to = node.data.lastIndexOf(" ", node.length - CONTEXT);
    if (from < 0 || to <= from) continue;
    const middle = document.createElement("span");
    middle.hidden = true;
    middle.textContent = node.data.slice(from, to);
    node.replaceWith(node.data.slice(0, from), part("unfold"), middle, node.data.slice(to));
  }
}

// A post of many lines scrolls in its own box, and could hide its first mark below the edge.
function scrollToMark(text) {
  const top = text.querySelector("mark")?.offsetTop;
  if (top > text.clientHeight / 2) text.scrollTop = top - text.clientHeight / 2;
}

function drawMore() {
  const shown = list.children.length;
  const added = matches.slice(shown, shown + POSTS_AT_A_TIME);
  for (const post of added) {
    if (!post.item.hasAttribute("tabindex")) {
      post.item.tabIndex = -1;
      foldPassages(post.item.querySelector(".text"));
      if (post.key) post.item.append(part("judge"));
    }
    drawMark(post);
    list.append(post.item);
  }
  for (const { item } of added) scrollToMark(item.querySelector(".text"));
  byId("more").hidden = list.children.length === matches.length;
}

// Filters

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function wordsOf(post) {
  post.words ??= plain([post.author, post.item.querySelector(".text").textContent].join(" "));
  return post.words;
}

// Each makes a test of posts from the value of the filter of its name.
const TESTS = {
  verdict: (kind) => (post) => post.item.classList.contains(kind),
  author: (author) => (post) => post.author === author,
  day: (day) => (post) => post.item.dataset.day === day,
  review: (review) => (post) => reviewOf(post) === review,
  category(value) {
    const [head, choice] = numbers(value);
    return (post) => post.verdict[head] === choice;
  },
  words(value) {
    const words = plain(value).split(/\s+/);
    return (post) => words.every((word) => wordsOf(post).includes(word));
  },
};

function drawList() {
  const chosen = Object.keys(TESTS).filter((name) => filters[name].value);
  matches = chosen.reduce((left, name) => left.filter(TESTS[name](filters[name].value)), posts);
  for (const name in TESTS) filters[name].classList.toggle("chosen", chosen.includes(name));
  form.querySelector("[type=reset]").hidden = chosen.length === 0;
  setCount(byId("matches"), matches.length);
  list.replaceChildren();
  drawMore();
}

function drawAll() {
  drawList();
  drawCounts();
}

// `source` is a row of totals, or a post's author. Choosing it again lifts the filter.
function filterBy(select, source) {
  const value = source.value || source.textContent;
  const isListed = [...select.options].some((option) => option.value === value);
  if (!isListed) select.add(new Option(source.textContent, value));
  select.value = select.value === value ? "" : value;
  drawList();
  form.scrollIntoView({ block: "nearest" });
}

// Keys and clicks

const current = () => postOf.get(document.activeElement.closest("li"));

function move(step) {
  const next = Math.max(matches.indexOf(current()) + step, 0);
  if (next >= list.children.length) drawMore();
  matches[next]?.item.focus({ preventScroll: true });
  matches[next]?.item.scrollIntoView({ block: "nearest" });
}

// Until a post has been chosen, a key only chooses the first.
function judge(labelsOf) {
  const post = current();
  if (post) mark(post, labelsOf(post));
  if (!post?.key || isDecided(post)) move(1);
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  c: () => judge(accepted),
  x: () => judge(rejected),
  z: () => current() && mark(current(), null),
  "/": () => filters.words.focus(),
};
for (const [i, answer] of answers.slice(0, 9).entries())
  KEYS[i + 1] = () => current() && pick(current(), answer);

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const isOurs = !event.ctrlKey && !event.metaKey && !event.altKey;
  if (!action || !isOurs || event.target === filters.words) return;
  event.preventDefault();
  action();
});

list.addEventListener("click", ({ target }) => {
  const post = postOf.get(target.closest("li"));
  if (target.matches(".author")) {
    filterBy(filters.author, target);
  } else if (target.matches(".answers button")) {
    pick(post, numbers(target.value));
  } else if (target.matches(".judge button")) {
    const labels = target.name === "right" ? accepted(post) : rejected(post);
    mark(post, reviewOf(post) === target.name ? null : labels);
  } else if (target.name === "unfold") {
    target.nextSibling.hidden = false;
    target.remove();
  }
});

filters.words.addEventListener("input", drawList);
for (const select of form.querySelectorAll("select")) select.addEventListener("change", drawList);
// The reset event comes before the fields change, and a timer could fire after the next keys.
form.querySelector("[type=reset]").addEventListener("click", () => {
  form.reset();
  drawList();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  move(1);
});
byId("more").addEventListener("click", drawMore);
byId("save").addEventListener("click", save);
byId("forget").addEventListener("click", forget);

// Start

for (const button of document.querySelectorAll("[data-filter]")) {
  const select = filters[button.dataset.filter];
  select.add(new Option(button.textContent, button.value || button.textContent));
  button.addEventListener("click", () => filterBy(select, button));
}
for (const option of [...filters.verdict.options].slice(1))
  if (!posts.some(TESTS.verdict(option.value))) option.remove();
for (const select of form.querySelectorAll("select")) select.hidden = select.length === 1;
// On a phone the totals stand above the queue, so they start closed.
for (const totals of document.querySelectorAll("aside details"))
  totals.open = matchMedia("(min-width: 60rem)").matches;
form.hidden = byId("bar").hidden = false;
loadMarks();
drawAll();
