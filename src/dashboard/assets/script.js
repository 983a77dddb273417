// Every page works without this script. It links a claim's marks to its details, and adds keys and the copy button.

document.documentElement.classList.add("scripted");

// A concern opens and closes as a claim does, but it has no words in the draft.
const claims = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".claim")]);
const faults = claims.filter((claim) => claim.closest(".faults"));
const column = document.querySelector(".claims");

const openClaim = () => claims.find((claim) => claim.open);
const claimAt = (hash) => claims.find((claim) => `#${claim.id}` === hash);
const tagOf = (claim) => document.querySelector(`#draft a.tag[href="#${claim.id}"]`);
const marksOf = (claim) => [...document.querySelectorAll(`mark[data-claims~="${claim.id.replace("claim-", "")}"]`)];
const isSheet = (claim) => getComputedStyle(claim).position === "fixed";
const isBesideDraft = () => getComputedStyle(column).position === "sticky";

function expand(claim) {
  document.getElementById("missing").hidden = true;
  claim.open = true;
  claim.querySelector("summary").focus({ preventScroll: true });
  history.replaceState(null, "", `#${claim.id}`);
}

// Opens a claim with its words in view: beside the draft, or as a sheet over it.
function choose(claim) {
  const previous = openClaim();
  if (previous) previous.open = false;
  // The list keeps the sheet's place, so that the draft below it does not jump.
  if (!isBesideDraft()) claim.parentElement.style.minHeight = `${claim.parentElement.offsetHeight}px`;
  claim.classList.add("sheet");
  expand(claim);
  showWords(claim);
  if (isBesideDraft()) showInColumn(claim);
}

function showWords(claim) {
  const tag = tagOf(claim);
  if (!tag) return;
  const first = marksOf(claim)[0] ?? tag;
  const foot = isSheet(claim) ? claim.getBoundingClientRect().top : innerHeight;
  if (first.getBoundingClientRect().top < 0 || tag.getBoundingClientRect().bottom > foot) {
    first.scrollIntoView({ block: "center" });
    tag.scrollIntoView({ block: "nearest" });
  }
  showInTable(first, tag);
}

// Scrolls a wide table sideways. Where the words and their number do not both fit, the first words are shown.
function showInTable(first, tag) {
  const table = tag.closest(".scroll");
  if (!table) return;
  const frame = table.getBoundingClientRect();
  for (const element of [tag, first]) {
    const box = element.getBoundingClientRect();
    table.scrollLeft += Math.min(box.left - frame.left - 8, Math.max(box.right - frame.right + 8, 0));
  }
}

// The column scrolls before the page does, so that the draft moves as little as it can.
function showInColumn(claim) {
  const [box, frame] = [claim.getBoundingClientRect(), column.getBoundingClientRect()];
  const [top, foot] = [Math.max(frame.top, 0), Math.min(frame.bottom, innerHeight)];
  column.scrollTop += Math.min(box.top - top, Math.max(box.bottom - foot, 0));
  const moved = claim.getBoundingClientRect();
  const overhang = Math.min(moved.bottom, frame.bottom) + 16 - innerHeight;
  scrollBy(0, Math.min(moved.top - 16, Math.max(overhang, 0)));
}

function leave(claim) {
  claim.open = false;
  (tagOf(claim) ?? claim.querySelector("summary")).focus();
}

let lastFault;
function stepThroughFaults(step) {
  const from = faults.includes(lastFault) ? faults.indexOf(lastFault) : Math.min(-step, 0);
  lastFault = faults.at((from + step) % faults.length);
  choose(lastFault);
}

for (const claim of claims) {
  claim.addEventListener("toggle", () => {
    if (!claim.open) {
      claim.classList.remove("sheet");
      claim.parentElement.style.minHeight = "";
      if (claimAt(location.hash) === claim) history.replaceState(null, "", location.pathname);
    } else if (faults.includes(claim)) {
      lastFault = claim;
    }
    for (const mark of document.querySelectorAll("mark.chosen")) mark.classList.remove("chosen");
    for (const mark of openClaim() ? marksOf(openClaim()) : []) mark.classList.add("chosen");
  });
  claim.querySelector("summary").addEventListener("click", (event) => {
    if (claim.open) return;
    event.preventDefault();
    if (isBesideDraft()) return choose(claim);
    expand(claim);
    claim.scrollIntoView({ block: "nearest" });
  });
  claim.querySelector(".back")?.addEventListener("click", (event) => {
    event.preventDefault();
    leave(claim);
  });
}

document.addEventListener("click", (event) => {
  const clicked = /** @type {Element} */ (event.target);
  const link = clicked.closest("a");
  const mark = clicked.closest("mark");
  const linked = claimAt(link?.getAttribute("href"));
  if (linked && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    choose(linked);
  } else if (mark && !link && getSelection().isCollapsed) {
    choose(claimAt(`#claim-${mark.dataset.claims.split(" ")[0]}`));
  }
});

// A sheet would hide whatever else has the focus.
document.addEventListener("focusin", (event) => {
  const claim = openClaim();
  if (claim && isSheet(claim) && !claim.contains(/** @type {Node} */ (event.target))) claim.open = false;
});

function followAddress() {
  const named = claimAt(location.hash);
  if (named) choose(named);
  const notice = document.getElementById("missing");
  const [, noun, number] = location.hash.match(/^#(claim|concern)-(\d+)$/) ?? [];
  if (!notice || named || !noun) return;
  notice.textContent = `This review has no ${noun} ${number}.`;
  notice.hidden = false;
  notice.scrollIntoView({ block: "nearest" });
}
addEventListener("hashchange", followAddress);
addEventListener("pageshow", () => {
  // After Back, a browser may put in the fields what was typed there last, which is not what the page shows.
  for (const form of document.forms) form.reset();
  // The browser makes its own jump to the claim first.
  requestAnimationFrame(followAddress);
});

document.addEventListener("keydown", (event) => {
  const isTyping = document.activeElement?.matches("input, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const search = /** @type {HTMLInputElement} */ (document.querySelector("input[type=search]"));
  if (event.key === "Escape" && openClaim()) {
    leave(openClaim());
  } else if (event.key === "/" && search) {
    event.preventDefault();
    search.select();
  } else if (["n", "p"].includes(event.key) && faults.length) {
    stepThroughFaults(event.key === "n" ? 1 : -1);
  }
});
document.querySelector(".keys")?.removeAttribute("hidden");

const copy = document.getElementById("copy");
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    const corrected = document.querySelector("textarea").value;
    document.getElementById("copied").textContent = await navigator.clipboard.writeText(corrected).then(
      () => "Copied",
      () => "The browser did not allow copying",
    );
  });
}
