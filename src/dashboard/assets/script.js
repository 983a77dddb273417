// Every page works without this script. It links a claim's marks to its details, and adds the copy button.

const claims = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".claim")]);
const tagOf = (claim) => document.getElementById(claim.id.replace("claim", "mark"));

function choose(claim) {
  claim.classList.add("sheet");
  claim.open = true;
  claim.querySelector("summary").focus({ preventScroll: true });
  // Only the list scrolls, so that the draft stays where the reader has it.
  const list = claim.parentElement;
  list.scrollTop += claim.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const isSheet = getComputedStyle(claim).position === "fixed";
  (isSheet ? tagOf(claim) : claim.querySelector("summary"))?.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${claim.id}`);
}

function leave(claim) {
  claim.open = false;
  tagOf(claim)?.focus();
}

for (const claim of claims) {
  claim.addEventListener("toggle", () => {
    if (!claim.open) {
      claim.classList.remove("sheet");
      if (location.hash === `#${claim.id}`) history.replaceState(null, "", location.pathname);
    }
    const chosen = claims.find((other) => other.open)?.id.replace("claim-", "");
    for (const mark of document.querySelectorAll("mark")) {
      mark.classList.toggle("chosen", mark.dataset.claims.split(" ").includes(chosen));
    }
  });
  claim.querySelector(".back")?.addEventListener("click", (event) => {
    event.preventDefault();
    leave(claim);
  });
}

document.getElementById("draft")?.addEventListener("click", (event) => {
  const clicked = /** @type {Element} */ (event.target);
  const link = clicked.closest("a");
  const mark = clicked.closest("mark");
  if (link?.matches(".tag")) {
    event.preventDefault();
    choose(document.getElementById(link.hash.slice(1)));
  } else if (mark && !link && getSelection().isCollapsed) {
    choose(document.getElementById(`claim-${mark.dataset.claims.split(" ")[0]}`));
  }
});

function followAddress() {
  const named = claims.find((claim) => `#${claim.id}` === location.hash);
  if (named) choose(named);
}
addEventListener("hashchange", followAddress);
followAddress();

document.addEventListener("keydown", (event) => {
  const open = claims.find((claim) => claim.open);
  const search = /** @type {HTMLInputElement} */ (document.querySelector("input[type=search]"));
  if (event.key === "Escape" && open) {
    leave(open);
  } else if (event.key === "/" && search && !document.activeElement?.matches("input, select")) {
    event.preventDefault();
    search.select();
  }
});

const copy = /** @type {HTMLElement} */ (document.querySelector("[data-copy]"));
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    document.getElementById("copied").textContent = await navigator.clipboard.writeText(copy.dataset.copy).then(
      () => "Copied",
      () => "The browser did not allow copying",
    );
  });
}
