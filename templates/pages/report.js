const form = document.querySelector(".filters");
const texts = new Map();

// The advice is left out: it is the same in every entry of a pattern.
function textOf(entry) {
  if (!texts.has(entry)) {
    const parts = entry.querySelectorAll("summary, blockquote, .members");
    texts.set(entry, Array.from(parts, (part) => part.textContent).join(" ").toLowerCase());
  }
  return texts.get(entry);
}

function filter() {
  const { text, family, state } = Object.fromEntries(new FormData(form));
  const words = text.toLowerCase().match(/\S+/g) ?? [];
  for (const list of document.querySelectorAll(".list:has(.entry)")) {
    const entries = list.querySelectorAll(".entry");
    let shown = 0;
    for (const entry of entries) {
      const matches =
        (!state || entry.dataset.state === state) &&
        (!family || entry.dataset.family.split(" ").includes(family)) &&
        words.every((word) => textOf(entry).includes(word));
      entry.hidden = !matches;
      shown += matches;
    }
    const counts = [...new Set([shown, entries.length])];
    list.querySelector("output").value = counts.map((n) => n.toLocaleString("en")).join(" / ");
    list.querySelector(".no-match").hidden = shown > 0;
  }
}

function reveal(hash) {
  const entry = document.getElementById(hash.slice(1))?.closest(".entry");
  if (!entry) return;
  if (entry.hidden) {
    form.reset();
    filter();
  }
  entry.open = true;
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("click", (event) => reveal(event.target.closest("a[href^='#']")?.hash ?? ""));
  reveal(location.hash);
}
