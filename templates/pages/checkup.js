// The form works without this. With it, logs can be dropped, and stay for the next diagnosis.
const find = (selector) => document.querySelector(selector);
let logs = [];

function listLogs() {
  const list = find(".files");
  const items = logs.map((log) => {
    const item = document.createElement("li");
    const remove = document.createElement("button");
    Object.assign(remove, { type: "button", textContent: list.dataset.remove });
    remove.ariaLabel = `${list.dataset.remove} ${log.name}`;
    remove.onclick = () => {
      logs = logs.filter((other) => other !== log);
      listLogs();
      find("#logs").focus();
    };
    item.append(log.name, remove);
    return item;
  });
  list.replaceChildren(...items);
  const chosen = new DataTransfer();
  logs.forEach((log) => chosen.items.add(log));
  find("#logs").files = chosen.files;
}

function addLogs(files) {
  const added = [...files];
  logs = [...logs.filter((log) => added.every((one) => one.name !== log.name)), ...added];
  listLogs();
}

function complain(about) {
  find("#answer section")?.remove();
  Object.assign(find("[role=alert]"), { hidden: false, textContent: about.dataset.problem });
  find("#answer").focus();
}

async function send(form, button) {
  const text = find("#text");
  if (new Blob([text.value]).size > text.dataset.limit) return complain(text);
  if (new Blob(logs).size > find("#logs").dataset.limit) return complain(find("#logs"));
  form.ariaBusy = "true";
  try {
    const answer = await fetch("/", { method: "POST", body: new FormData(form, button) });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    page.querySelector("#text").value = text.value;
    document.documentElement.lang = page.documentElement.lang;
    document.title = page.title;
    document.body.replaceWith(page.body);
    history.replaceState(null, "", "/");
    listLogs();
    const next = find(button?.name === "switch" ? `#${button.id}` : "#answer");
    next.focus({ preventScroll: true });
    next.scrollIntoView();
  } catch {
    complain(find("[role=alert]"));
  } finally {
    form.ariaBusy = null;
  }
}

addEventListener("submit", (event) => {
  event.preventDefault();
  if (!event.target.ariaBusy) send(event.target, event.submitter);
});
addEventListener("change", (event) => event.target.files && addLogs(event.target.files));
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form) {
    event.preventDefault();
    find("#diagnose").click();
  }
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    find(".drop").classList.toggle("over", type === "dragover");
    if (type === "drop") addLogs(event.dataTransfer.files);
  });
}
